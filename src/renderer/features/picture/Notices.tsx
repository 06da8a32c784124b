import { Info, TriangleAlert } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { Coverage } from '../../../core/tools/picture/picture';
import { useArrangement } from '../../session/arrangement';
import { useIsPair, useSession } from '../../session/store';
import { Button } from '../../ui/Button';
import { ErrorNotice, Note } from '../../ui/Notice';
import type { Pictures } from './pictures';
import { useChoices } from './state';
import { capitalized } from './texts';

function SceneButton(): ReactNode {
  const isOpen = useArrangement(({ sidePanel }) => sidePanel === 'scene');
  return (
    !useIsPair() &&
    !isOpen && <Button text="Edit the scene" onClick={() => useArrangement.setState({ sidePanel: 'scene' })} />
  );
}

/** Why the moment on screen has no picture. */
export function Refusal({ error, onRetry }: { error: Error; onRetry: () => void }): ReactNode {
  const { pass, step } = useSession((state) => state.moment);
  const goToPass = useSession((state) => state.goToPass);
  const title = step
    ? 'This step cannot be drawn. A pass may leave the module invalid until it ends.'
    : 'There is no picture';
  return (
    <>
      <ErrorNotice title={title} message={capitalized(error.message)} />
      <div className="row picture-actions">
        {step ? <Button text="Go to the end of the pass" onClick={() => goToPass(pass)} /> : <SceneButton />}
        <Button text="Try again" onClick={onRetry} />
      </div>
    </>
  );
}

/** What to do about a whole picture in which nothing can be seen. */
function adviceFor({ set, shown: { frame, drawn } }: Pictures): string | undefined {
  if (!drawn || drawn.fault || frame.coverage.includes(Coverage.Shaded)) return undefined;
  if (frame.coverage.includes(Coverage.Discarded))
    return 'Every pixel is discarded. Click one to see what decides that, and give that texture or value in the scene.';
  if (set.subject.kind === 'value') return `No pixel computed ${set.value!.name}.`;
  return 'No primitive reaches the picture. Check the matrices, the mesh and the culling in the scene.';
}

export function Notices({ pictures }: { pictures: Pictures }): ReactNode {
  const { kind } = useChoices();
  const { set, shown, other, otherFailure } = pictures;
  const advice = useMemo(() => adviceFor(pictures), [pictures]);
  const fault = shown.drawn?.fault ?? (other?.drawn?.fault && `in ${set.other!.title}, ${other.drawn.fault}`);
  const warnings = [
    otherFailure && `${set.other!.title} cannot be drawn: ${otherFailure}`,
    fault && `some pixels failed: ${fault}`,
  ];
  const valueHint = set.whyNoValue ? `${set.whyNoValue}, so the output is shown` : 'select a value in any view';
  const notes = [
    kind === 'value' && !set.value && valueHint,
    ...set.notes,
    ...new Set([...(shown.drawn?.notes ?? []), ...(other?.drawn?.notes ?? [])]),
  ].filter((note) => note !== false);
  const lead = advice ?? (!set.hasScene && 'This session has no scene, so textures and uniforms come from a seed.');
  return (
    <div
      className="picture-notices"
      role="group"
      aria-label="About the picture"
      tabIndex={notes.length > 0 ? 0 : undefined}
    >
      {warnings.map(
        (warning) =>
          warning && (
            <div key={warning} className="notice picture-warning" role="alert">
              <TriangleAlert size={14} />
              {capitalized(warning)}.
            </div>
          ),
      )}
      {lead && (
        <div className="notice" role="note">
          <Info size={14} />
          <div className="grow">{lead}</div>
          <SceneButton />
        </div>
      )}
      {notes.length > 0 && <Note>{notes.map((note) => `${capitalized(note)}.`).join(' ')}</Note>}
    </div>
  );
}
