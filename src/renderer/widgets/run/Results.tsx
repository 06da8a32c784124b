import { CircleCheck, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SourcePlace } from '../../../core/analysis/source/source-files';
import type { Spot } from '../../../core/exec/traces/trace';
import type { Finding, Status } from '../../../core/exec';
import type { TraceSummary } from '../../../main/features/debugger/models';
import { bodyOf } from '../../platform/client';
import { formatCount, plural } from '../../ui/format';
import { Paged } from './Paged';
import { ValueTable } from './parts';
import { usePlaceName } from './place-names';
import { traces } from './requests';
import { useRun } from './run';

export const STATUS_NAMES: Readonly<Record<Status, string>> = {
  finished: 'Finished',
  'out-of-steps': 'Out of steps',
  'undefined-behaviour': 'Undefined behaviour',
  unsupported: 'Not supported',
};

const FINDING_NAMES: Readonly<Record<Finding['kind'], string>> = {
  'out-of-range-read': 'Bad read',
  'out-of-range-write': 'Bad write',
  race: 'Race',
  'undefined-result': 'Undefined result',
  approximate: 'Approximate',
  'divergent-barrier': 'Divergent barrier',
  unsupported: 'Not supported',
};

export function problemCount({ stop, findings, flawedOutputCount, firstNaN }: TraceSummary): number {
  return findings.length + [stop, flawedOutputCount, firstNaN].filter(Boolean).length;
}

function SpotLink({ spot, children }: { spot: Spot & { source?: SourcePlace }; children: ReactNode }): ReactNode {
  const goToSpot = useRun((state) => state.goToSpot);
  const placeName = usePlaceName();
  const isOneOfMany = useRun(({ summary }) => summary?.invocations !== 1);
  return (
    <button type="button" className="run-link" onClick={() => goToSpot(spot)}>
      {children}
      {spot.source && `, at ${placeName(spot.source)}`}
      {isOneOfMany && `, in invocation ${spot.invocation}`}
    </button>
  );
}

function Problem({ children }: { children: ReactNode }): ReactNode {
  return (
    <li data-problem>
      <TriangleAlert size={14} />
      <span>{children}</span>
    </li>
  );
}

/** How the whole run ended, wherever the debugger stands in it. */
export function Results({ summary }: { summary: TraceSummary }): ReactNode {
  const { traceId, status, stop, findings, coverage, invocations, firstNaN, flawedOutputCount, omitted } = summary;
  const follow = useRun((state) => state.follow);
  const param = { traceId };
  const reach = `${plural(invocations, 'invocation')} reached ${formatCount(coverage.covered)} of ${plural(coverage.blocks, 'block')}.`;
  return (
    <>
      <ul className="run-ending" aria-label="How the run ended">
        {stop ? (
          <Problem>
            {STATUS_NAMES[status]}: <SpotLink spot={stop}>{stop.message}</SpotLink>. {reach}
          </Problem>
        ) : (
          <li>
            <CircleCheck size={14} />
            <span>Finished. {reach}</span>
          </li>
        )}
        {findings.map((finding, index) => (
          <Problem key={index}>
            {FINDING_NAMES[finding.kind]}: <SpotLink spot={finding}>{finding.message}</SpotLink>
            {finding.count > 1 && ` (${plural(finding.count, 'time')})`}
          </Problem>
        ))}
        {flawedOutputCount > 0 && (
          <Problem>NaN, infinite or undefined in {plural(flawedOutputCount, 'output')}.</Problem>
        )}
        {firstNaN && (
          <Problem>
            <button type="button" className="run-link" onClick={() => follow(firstNaN)}>
              Go to the first NaN of this invocation
            </button>
          </Problem>
        )}
      </ul>
      <Paged
        title="Outputs"
        source={[traceId]}
        load={(query) => bodyOf(traces.outputs.$get({ param, query }))}
        whenEmpty="The run left none."
      >
        {(rows) => <ValueTable label="Outputs" rows={rows} />}
      </Paged>
      {omitted.outputs > 0 && <p className="muted">{plural(omitted.outputs, 'later value')} cannot be listed.</p>}
      {summary.effectCount > 0 && (
        <Paged
          title="Effects"
          source={[traceId]}
          load={(query) => bodyOf(traces.effects.$get({ param, query }))}
          whenEmpty=""
        >
          {(rows) => (
            <ol aria-label="Effects">
              {rows.map((effect, index) => (
                <li key={index}>
                  <SpotLink spot={effect}>{effect.name}</SpotLink>
                  <ValueTable label={`Operands of ${effect.name}`} rows={effect.operands} />
                </li>
              ))}
            </ol>
          )}
        </Paged>
      )}
      {omitted.effects > 0 && <p className="muted">{plural(omitted.effects, 'later effect')} cannot be listed.</p>}
    </>
  );
}
