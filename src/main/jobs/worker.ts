import { toOutcome, type Order, type Outcome } from './protocol';
import { TASK_MODULES, type TaskContext } from './tasks';

type Task = (input: unknown, context: TaskContext<unknown>) => unknown;

export default async function work({ group, name, input, port }: Order): Promise<Outcome<unknown>> {
  const controller = new AbortController();
  port?.once('message', () => controller.abort());
  const tasks = (await TASK_MODULES[group]()) as Record<string, Task>;
  return toOutcome(() =>
    tasks[name](input, { signal: controller.signal, report: (update) => port?.postMessage(update) }),
  );
}
