import { toOutcome, type Order, type Outcome } from '../../platform/jobs/protocol';
import { TASK_MODULES, type TaskContext } from '../../platform/jobs/tasks';

type Task = (input: unknown, context: TaskContext<unknown>) => unknown;

/** Without an order it does nothing: the pool only wanted a thread. */
export default async function work(order: Order | undefined): Promise<Outcome<unknown>> {
  if (!order) return { value: undefined };
  const { group, name, input, port } = order;
  const controller = new AbortController();
  port?.once('message', () => controller.abort());
  const tasks = (await TASK_MODULES[group]()) as Record<string, Task>;
  return toOutcome(() =>
    tasks[name](input, { signal: controller.signal, report: (update) => port?.postMessage(update) }),
  );
}
