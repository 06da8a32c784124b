import type { QueryFunctionContext } from '@tanstack/react-query';
import type { Checked, CheckEvent } from '../../main/features/settings/checks';
import { follow } from './work';

/** For a query of tools. Its data fills in as they answer, and cancelling it ends those that have not. */
export async function followChecks<Status>(
  request: Parameters<typeof follow>[0],
  { client, queryKey, signal }: QueryFunctionContext,
  idOf: (status: Status) => string,
): Promise<Checked<Status>[]> {
  // A tool keeps its last answer until it gives another, so that a list of its passes does not blink.
  const report = ({ statuses }: { statuses: Checked<Status>[] }): void => {
    if (signal.aborted) return;
    client.setQueryData<Checked<Status>[]>(queryKey, (earlier) =>
      statuses.map((status) =>
        status.isWaiting ? { ...earlier?.find((old) => idOf(old) === idOf(status)), ...status } : status,
      ),
    );
  };
  return (await follow<CheckEvent<Status>>(request, { signal, report })).statuses;
}
