import { useQueries } from '@tanstack/react-query';
import { memo, type ReactNode } from 'react';
import type { StepSummary } from '../../../core/session/models';
import type { ExpressionChange } from '../../../main/sessions/decompiled/models';
import { queryClient } from '../../platform/client';
import { viewQuery, views } from '../../platform/queries';
import { useIsSettled } from '../../session/settled';
import { useSession } from '../../session/store';
import { VirtualList, type ListRow } from '../../ui/VirtualList';
import { formatCount } from '../../ui/format';
import { Reason, RuleName } from '../../widgets/code/Reason';
import { ChangedExpression } from '../../widgets/decompiled/Expression';
import { stepChangesQuery } from '../../widgets/decompiled/queries';
import { indexOf, markedStep, type Player } from './player';

const PAGE_STEPS = 50;

export function StepList({ player }: { player: Player }): ReactNode {
  const { numbers, goToIndex, move } = player;
  const index = indexOf(useSession(markedStep), player);
  return (
    <VirtualList label="Steps" count={numbers.length} current={index} onChoose={goToIndex} onMove={move}>
      {(rows) => <StepRows rows={rows} numbers={numbers} />}
    </VirtualList>
  );
}

function StepRows({ rows, numbers }: { rows: readonly ListRow[]; numbers: readonly number[] }): ReactNode {
  const sessionId = useSession((state) => state.session.id);
  const pass = useSession((state) => state.wanted.pass);
  const pageOf = (index: number): number => Math.floor(index / PAGE_STEPS);
  const pages = [...new Set(rows.map(({ index }) => pageOf(index)))];
  const loaded = useQueries({
    queries: pages.map((page) => {
      const query = { numbers: numbers.slice(page * PAGE_STEPS, (page + 1) * PAGE_STEPS).join() };
      return viewQuery('steps', views.steps, { sessionId, pass }, query);
    }),
  });
  const changes = useChanges(rows.map(({ index }) => numbers[index]));
  return rows.map(({ index, props }, row) => {
    const { data, error } = loaded[pageOf(index) - pages[0]];
    const summary = data?.[index % PAGE_STEPS];
    return (
      <div key={index} {...props} className="step-row" aria-posinset={index + 1} aria-setsize={numbers.length}>
        <span className="figure">{formatCount(numbers[index])}</span>
        {summary ? <Summary summary={summary} change={changes[row]} /> : error?.message}
      </div>
    );
  });
}

/**
 * The host must go through each of those steps, on the thread that serves the keys. So they are asked for one at a
 * time, and only while nothing else is on its way.
 */
function useChanges(steps: readonly number[]): (ExpressionChange | null | undefined)[] {
  const moment = useSession((state) => state.moment);
  const pass = useSession((state) => state.wanted.pass);
  const isThere = useSession(({ wanted }) => wanted.pass === moment.pass && wanted.step === moment.step);
  const isIdle = useIsSettled('step-changes', moment, { waitsAtFirst: true }) && isThere;
  const queries = steps.map((step) => stepChangesQuery({ sessionId: moment.sessionId, pass }, step));
  const next = queries.find(({ queryKey }) => (queryClient.getQueryState(queryKey)?.status ?? 'pending') === 'pending');
  return useQueries({
    queries: queries.map((query) => ({ ...query, enabled: isIdle && query === next })),
  }).map(({ status, data }) => (status === 'success' ? data : undefined));
}

const Summary = memo(function Summary({
  summary,
  change,
}: {
  summary: StepSummary;
  change?: ExpressionChange | null;
}): ReactNode {
  return (
    <>
      <RuleName {...summary} />
      <span className="muted truncate">
        {change && <ChangedExpression change={change} />} <Reason sentence={summary.reason} isInList />
      </span>
    </>
  );
});
