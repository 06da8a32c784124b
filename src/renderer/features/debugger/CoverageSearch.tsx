import { Radar } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { DEFAULT_SEED } from '../../../core/exec/resources/input';
import type { SearchProgress } from '../../../core/tools/debugger/coverage';
import type { SearchEvent } from '../../../main/features/debugger/models';
import { api } from '../../platform/client';
import { follow, useWork } from '../../platform/work';
import { useSession } from '../../session/store';
import { ErrorNotice } from '../../ui/Notice';
import { StartButton } from '../../ui/StartButton';
import { formatCount, plural } from '../../ui/format';
import { STATUS_NAMES } from '../../widgets/run/Results';
import { asBody } from '../../widgets/run/requests';
import { useRun } from '../../widgets/run/run';
import { useDebugging } from './debugging';

function describe({ tried, covered, blocks }: SearchProgress): string {
  return `${plural(tried, 'input')} reached ${formatCount(covered)} of ${plural(blocks, 'block')}`;
}

/** Looks for inputs that reach other blocks, and offers each that did. */
export function CoverageSearch(): ReactNode {
  const { sessionId, pass, step, input } = useRun((state) => state.wanted);
  const retarget = useRun((state) => state.retarget);
  const selectedBlock = useSession((state) => state.details?.blockUid);
  const work = useDebugging().searchAt([pass, step, input.entry].join());
  const { status, progress, result, error, start, cancel } = useWork(work);
  useEffect(() => cancel, [cancel]);
  const search = (): Promise<void> =>
    start(async (task) => {
      const request = api.debugger.searches.$post({ json: asBody({ sessionId, pass, step, input }) });
      return (await follow<SearchEvent>(request, task)).search;
    });
  const isSearching = status === 'running';
  const figures = isSearching ? progress : result;
  return (
    <div className="run-section column">
      <div className="input-actions row">
        <StartButton
          icon={Radar}
          text="Search for more coverage"
          cancelText="Cancel the search"
          isRunning={isSearching}
          onStart={() => void search()}
          onCancel={cancel}
        />
        <span className="muted" role={isSearching ? undefined : 'status'}>
          {figures && describe(figures)}
        </span>
      </div>
      {error && <ErrorNotice title="The search failed" message={error.message} />}
      {result && (
        <ol className="found-inputs" aria-label="Inputs found">
          {result.found.map(({ input: found, status, blockUids, added }, index) => (
            <li key={index}>
              <button
                type="button"
                className="row trail-link"
                aria-current={JSON.stringify(found) === JSON.stringify(input) || undefined}
                onClick={() => retarget({ input: found })}
              >
                <span className="grow truncate">
                  Seed {found.seed ?? DEFAULT_SEED}
                  {found.values?.length ? ` with ${plural(found.values.length, 'value')}` : ''}
                </span>
                {selectedBlock !== undefined && blockUids.includes(selectedBlock) && (
                  <span className="chip">reaches the selection</span>
                )}
                {status !== 'finished' && <span className="chip">{STATUS_NAMES[status].toLowerCase()}</span>}
                <span className="value-note">
                  {plural(blockUids.length, 'block')}
                  {index > 0 && `, ${formatCount(added)} new`}
                </span>
              </button>
            </li>
          ))}
        </ol>
      )}
    </div>
  );
}
