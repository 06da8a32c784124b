import { toOutcome, type Order, type Outcome } from '../../platform/jobs/protocol';
import { loadTasks } from '../features';
import type { Task } from '../../platform/jobs/task';

let tasks: Map<string, Task> | undefined;

/** Without an order it does nothing: the pool only wanted a thread. */
export default async function work(order: Order | undefined): Promise<Outcome<unknown>> {
  if (!order) return { value: undefined };
  const { name, input, port } = order;
  const task = (tasks ??= await loadTasks()).get(name);
  if (!task) throw new Error(`no feature lists the task ${name}`);
  const controller = new AbortController();
  port?.once('message', () => controller.abort());
  return toOutcome(() => task.run(input, { signal: controller.signal, report: (update) => port?.postMessage(update) }));
}
