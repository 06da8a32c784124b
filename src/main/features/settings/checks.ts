import type { Activities, ActivityEvent } from '../../platform/api/activities';

export type Checked<Status> = Status & {
  /** The program has been started, and has not answered yet. */
  readonly isWaiting?: true;
};

/** Each event holds the whole list. */
export type CheckEvent<Status> = ActivityEvent<
  | { readonly type: 'progress'; readonly statuses: Checked<Status>[] }
  | { readonly type: 'checked'; readonly statuses: Checked<Status>[] }
>;

/** Lists tools at once, and then each one's answer as it comes, so that one that hangs holds up no other. */
export function checkEach<Status extends object>(
  activities: Activities,
  tools: readonly Status[],
  check: (tool: Status, signal: AbortSignal) => Promise<Status>,
): Response {
  return activities.start<CheckEvent<Status>>(async ({ signal, onProgress }) => {
    const statuses: Checked<Status>[] = tools.map((tool) => ({ ...tool, isWaiting: true }));
    onProgress({ statuses });
    await Promise.all(
      tools.map(async (tool, index) => {
        // One signal warns about more than ten listeners.
        statuses[index] = await check(tool, AbortSignal.any([signal]));
        onProgress({ statuses });
      }),
    );
    return { type: 'checked', statuses };
  });
}
