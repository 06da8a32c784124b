/** What a task is given besides its input. Input, progress and result cross threads, so they are plain data. */
export interface TaskContext<Progress = never> {
  /** Fires only for a job that `startsPrograms` or `sharesThread`. Any other is ended with its thread. */
  readonly signal: AbortSignal;
  readonly report: (progress: Progress) => void;
}

export interface TaskTraits<Input> {
  /** A thread that is ended would leave its program running. So such a job is asked to stop, and waited for. */
  startsPrograms?(input: Input): boolean;
  /** The user waits for it again and again, so it gets the thread in which V8 has compiled it before. */
  readonly staysWarm?: boolean;
  /** It mostly waits for programs that its thread keeps, so all such jobs run at once on one. They too are asked to stop. */
  readonly sharesThread?: boolean;
}

/** Work for a thread. A feature lists it, and `Jobs.run` takes it. */
export interface Task<Input = unknown, Progress = unknown, Result = unknown> extends TaskTraits<Input> {
  readonly name: string;
  run(input: Input, context: TaskContext<Progress>): Promise<Result>;
}

type Work = (input: never, context: never) => unknown;
type TaskOf<Of extends Work> = Task<
  Parameters<Of>[0],
  Required<Parameters<Of>> extends [unknown, TaskContext<infer Progress>] ? Progress : never,
  Awaited<ReturnType<Of>>
>;

/** The function `(input, context) => result` that a module exports as `name`. Only the thread that runs it loads that. */
export function task<Name extends string, Module extends Record<Name, Work>>(
  name: Name,
  load: () => Promise<Module>,
  traits?: TaskTraits<Parameters<Module[Name]>[0]>,
): TaskOf<Module[Name]> {
  return {
    ...traits,
    name,
    run: async (input, context) => (await load())[name](input, context as never) as never,
  };
}
