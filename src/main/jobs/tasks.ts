/** What a task is given besides its input. Input, progress and result cross threads, so they are plain data. */
export interface TaskContext<Progress = never> {
  /** Fires only for a job that `startsPrograms`. Any other is ended with its thread. */
  readonly signal: AbortSignal;
  readonly report: (progress: Progress) => void;
}

/** Each export of these modules is a task: `(input, context) => result`. A thread loads only those that it is asked for. */
export const TASK_MODULES = {
  optimizers: () => import('../optimizers/tasks'),
  history: () => import('../history/tasks'),
  replay: () => import('../api/replay/tasks'),
  compare: () => import('../compare/tasks'),
  survey: () => import('../survey/tasks'),
  debugger: () => import('../api/debugger/tasks'),
  bisect: () => import('../bisect/tasks'),
  analysis: () => import('../analysis/tasks'),
  analysisViews: () => import('../api/analysis/tasks'),
};

export type Group = keyof typeof TASK_MODULES;
export type TasksOf<G extends Group> = Awaited<ReturnType<(typeof TASK_MODULES)[G]>>;

export type InputOf<Task> = Task extends (input: infer Input, context: never) => unknown ? Input : never;
export type ResultOf<Task> = Task extends (input: never, context: never) => infer Result ? Awaited<Result> : never;
export type ProgressOf<Task> = Task extends (input: never, context: TaskContext<infer Progress>) => unknown
  ? Progress
  : never;
