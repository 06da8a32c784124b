import { useQuery } from '@tanstack/react-query';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SourcePlace } from '../../../core/analysis/source/source-files';
import { viewQuery, views, type Moment } from '../../platform/queries';
import { IconButton } from '../../ui/IconButton';
import { costsQuery, textQuery } from '../source/queries';
import { Code } from './parts';
import { usePlaceName } from './place-names';
import { useRun } from './run';

export function Breakpoints(): ReactNode {
  const { uids, lines } = useRun((state) => state.breakpoints);
  const { sessionId, pass, step } = useRun((state) => state.wanted);
  const moment = { sessionId, pass, step };
  if (uids.length + lines.length === 0)
    return (
      <p className="muted">
        Press the margin of an instruction or a source line, or F9, to set a breakpoint. It holds in every pass.
      </p>
    );
  return (
    <ul aria-label="Breakpoints">
      {lines.map((line) => (
        <OnLine key={`${line.file} ${line.line}`} moment={moment} place={line} />
      ))}
      {uids.map((uid) => (
        <OnInstruction key={uid} moment={moment} uid={uid} />
      ))}
    </ul>
  );
}

function OnLine({ moment, place }: { moment: Moment; place: SourcePlace }): ReactNode {
  const toggleLine = useRun((state) => state.toggleLine);
  const name = usePlaceName()(place);
  const { data: file } = useQuery(textQuery(moment.sessionId, place.file));
  const { data: costs } = useQuery(costsQuery(moment, place.file));
  return (
    <li className="row">
      <span title={file?.name}>{name}</span>
      <code className="grow truncate">{file?.lines?.at(place.line - 1)?.trim()}</code>
      {costs && !costs.lines.some(({ line, now }) => line === place.line && now > 0) && (
        <span className="chip">no code at this pass</span>
      )}
      <IconButton icon={X} label={`Clear the breakpoint at ${name}`} onClick={() => toggleLine(place)} />
    </li>
  );
}

function OnInstruction({ moment, uid }: { moment: Moment; uid: number }): ReactNode {
  const toggleBreakpoint = useRun((state) => state.toggleBreakpoint);
  const { data: details } = useQuery(viewQuery('instruction', views.instruction, moment, { uid: String(uid) }));
  return (
    <li className="row">
      <code className="grow truncate">
        {details && <Code tokens={details.line.tokens.filter(({ edit }) => edit !== 'old')} />}
      </code>
      {details !== undefined && !details?.line.number && <span className="chip">not in the module at this pass</span>}
      {details?.functionUid === 0 && <span className="chip">never runs</span>}
      <IconButton icon={X} label="Clear the breakpoint" onClick={() => toggleBreakpoint(uid)} />
    </li>
  );
}
