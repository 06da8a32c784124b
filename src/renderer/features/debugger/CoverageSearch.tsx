import { useQuery } from '@tanstack/react-query';
import { Radar } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { SearchProgress } from '../../../core/tools/debugger/coverage';
import { DEFAULT_SEED } from '../../../core/exec/resources/input';
import type { SearchEvent, SearchView } from '../../../main/features/debugger/models';
import { ownEventsOf } from '../../platform/activities';
import { api, eventsOf, queryClient } from '../../platform/client';
import { useSession } from '../../session/store';
import { formatCount, plural } from '../../ui/format';
import { ErrorNotice } from '../../ui/Notice';
import { asBody } from '../../widgets/run/requests';
import { STATUS_NAMES } from '../../widgets/run/Results';
import { useRun } from '../../widgets/run/run';

/** What was found is still there after a look at another tab. */
const KEPT_MILLISECONDS = 600_000;

function describe({ tried, covered, blocks }: SearchProgress): string {
  return `${plural(tried, 'input')} reached ${formatCount(covered)} of ${plural(blocks, 'block')}`;
}

/** Looks for inputs that reach other blocks, and offers each that did. */
export function CoverageSearch(): ReactNode {
  const { sessionId, pass, step, input } = useRun((state) => state.wanted);
  const retarget = useRun((state) => state.retarget);
  const selectedBlock = useSession((state) => state.details?.blockUid);
  const [progress, setProgress] = useState<SearchProgress>();
  const queryKey = ['debugger', 'search', sessionId, pass, step, input.entry];
  const { data, error, isFetching, refetch } = useQuery({
    queryKey,
    enabled: false,
    gcTime: KEPT_MILLISECONDS,
    async queryFn({ signal }): Promise<SearchView> {
      setProgress(undefined);
      const events = eventsOf<SearchEvent>(
        api.debugger.searches.$post({ json: asBody({ sessionId, pass, step, input }) }),
      );
      for await (const event of ownEventsOf(events, signal)) {
        if (event.type === 'found') return event.search;
        setProgress(event);
      }
      throw new Error('SpirScope stopped before the search ended.');
    },
  });
  const figures = isFetching ? progress : data;
  return (
    <div className="run-section">
      <div className="input-actions row">
        <button
          type="button"
          className="button"
          onClick={() => void (isFetching ? queryClient.cancelQueries({ queryKey }) : refetch())}
        >
          <Radar size={13} />
          {isFetching ? 'Cancel the search' : 'Search for more coverage'}
        </button>
        <span className="muted" role={isFetching ? undefined : 'status'}>
          {figures && describe(figures)}
        </span>
      </div>
      {error && <ErrorNotice title="The search failed" message={error.message} />}
      {data && !isFetching && (
        <ol className="found-inputs" aria-label="Inputs found">
          {data.found.map(({ input: found, status, blockUids, added }, index) => (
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
