/** What a task is given besides its input. Input, progress and result cross threads, so they are plain data. */
export interface TaskContext<Progress = never> {
  /** Fires only for a job that `startsPrograms`. Any other is ended with its thread. */
  readonly signal: AbortSignal;
  readonly report: (progress: Progress) => void;
}

/** Each export of these modules is a task: `(input, context) => result`. A thread loads only those that it is asked for. */
export const TASK_MODULES = {
  optimizers: () => import('../../features/optimize/tasks'),
  history: () => import('../../features/history/tasks'),
  replay: () => import('../../features/replay/tasks'),
  compare: () => import('../../features/compare/tasks'),
  survey: () => import('../../features/survey/tasks'),
  debugger: () => import('../../features/debugger/tasks'),
  bisect: () => import('../../features/bisect/tasks'),
  analysis: () => import('../../features/analysis/tasks'),
  analysisViews: () => import('../../features/analysis/view-tasks'),
};

export type Group = keyof typeof TASK_MODULES;
export type TasksOf<G extends Group> = Awaited<ReturnType<(typeof TASK_MODULES)[G]>>;

export type InputOf<Task> = Task extends (input: infer Input, context: never) => unknown ? Input : never;
export type ResultOf<Task> = Task extends (input: never, context: never) => infer Result ? Awaited<Result> : never;
export type ProgressOf<Task> = Task extends (input: never, context: TaskContext<infer Progress>) => unknown
  ? Progress
  : never;
