import { LocateFixed } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Input } from '../../../core/exec';
import type { Destination } from '../../../main/features/debugger/models';
import type { Culprit, Place } from '../../../main/bisection/models';
import { TracedRun } from '../../widgets/run/TracedRun';
import { CommandButton } from '../../ui/command-controls';
import { useCommands } from '../../ui/commands';
import { formatCount } from '../../ui/format';
import { Note } from '../../ui/Notice';

const SIDES = [
  { side: 'before', label: 'Before' },
  { side: 'after', label: 'After' },
] as const;

interface Props {
  readonly sessionId: number;
  readonly culprit: Culprit;
  readonly input: Input;
}

function describe({ pass, step }: Place): string {
  if (pass === 0) return 'the input';
  return step === undefined ? `as pass ${pass} left it` : `as step ${formatCount(step)} of pass ${pass} left it`;
}

/** The two modules in the debugger, each at the first value that differs. */
export function SideBySide({ sessionId, culprit: { passNumber, firstValue, difference }, input }: Props): ReactNode {
  const [visit, setVisit] = useState(0);
  const goBack = {
    title: 'Go to the first value that differs',
    isDisabled: !firstValue,
    run: () => setVisit(visit + 1),
  };
  useCommands('Bisection', [goBack]);
  return (
    <>
      {!firstValue && <Note>The first value that differs was not found, so both runs stand at their end.</Note>}
      <div className="bisection-runs">
        {SIDES.map(({ side, label }) => {
          const sighting = firstValue?.[side];
          const { pass, step }: Place = sighting ?? { pass: side === 'before' ? passNumber - 1 : passNumber };
          const invocation = sighting?.invocation ?? difference?.invocation ?? 0;
          const start: Destination = sighting ? { to: 'position', position: sighting.position } : { to: 'end' };
          return (
            <div key={side} className="bisection-run fill column">
              <div className="row bisection-run-heading">
                <h3>{label}</h3>
                <span className="muted">
                  {describe({ pass, step })}
                  {input.invocations !== 1 && `, invocation ${invocation}`}
                </span>
                <span className="grow" />
                {sighting && (
                  <>
                    <span className="muted">First value that differs:</span>
                    <code className="truncate" data-side={side} title={sighting.value}>
                      {sighting.value}
                    </code>
                    <CommandButton icon={LocateFixed} command={goBack} />
                  </>
                )}
              </div>
              <TracedRun
                key={visit}
                label={label}
                target={{ sessionId, pass, step, input, invocation, isStrict: true }}
                start={start}
              />
            </div>
          );
        })}
      </div>
    </>
  );
}
