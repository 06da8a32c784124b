import { ArrowDown, ArrowUp, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSession } from '../../session/store';
import { CommandButton } from '../../ui/command-controls';
import { useCommands } from '../../ui/commands';
import { plural } from '../../ui/format';
import { Summary } from '../../ui/Summary';
import { ChangeCount } from '../../widgets/code/Tokens';
import { useListingExport } from '../../widgets/export/commands';
import type { Frame } from './follower';

const CHANGES = ['added', 'removed', 'changed', 'moved'] as const;

/** Sums up what the pass did to the listing, and leads from one change to the next. */
export function ChangeBar({
  frame,
  onGo,
}: {
  frame?: Frame;
  onGo: (direction: 'next' | 'previous') => void;
}): ReactNode {
  const exports = useListingExport(useSession((state) => state.moment));
  const isDisabled = !frame?.overview.hunkCount;
  const next = { title: 'Next change', keys: ['N'], run: () => onGo('next') };
  const previous = { title: 'Previous change', keys: ['P'], run: () => onGo('previous') };
  useCommands('Code', [...exports.commands, next, previous]);
  return (
    <>
      <div className="view-toolbar">
        <div className="row grow">{frame && <Counts frame={frame} />}</div>
        <CommandButton icon={ArrowUp} command={{ ...previous, isDisabled }} />
        <CommandButton icon={ArrowDown} command={{ ...next, isDisabled }} />
        <CommandButton icon={Download} command={exports.commands[0]} />
      </div>
      {exports.notice}
    </>
  );
}

function Counts({ frame: { moment, overview } }: { frame: Frame }): ReactNode {
  const { counts, hunkCount, rowCount } = overview;
  if (hunkCount === 0 && moment.against !== undefined) return <span className="figure">No instruction differs</span>;
  if (hunkCount === 0)
    return (
      <span className="figure">
        {moment.pass === 0 ? plural(rowCount, 'instruction') : `This ${moment.step ? 'step' : 'pass'} changed nothing`}
      </span>
    );
  return (
    <>
      {CHANGES.map((change) => (
        <ChangeCount key={change} change={change} count={counts[change]} />
      ))}
      <Summary text={`in ${plural(hunkCount, 'place')}`} />
    </>
  );
}
