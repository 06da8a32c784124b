import type { Feature } from '../features/feature';
import { task, type Task } from '../platform/jobs/task';

/** In the order of `--help`. Routes are tried in this order too. */
export const FEATURES = [
  () => import('../features/optimize'),
  () => import('../features/modules'),
  () => import('../features/record'),
  () => import('../features/history'),
  () => import('../features/replay'),
  () => import('../features/compare'),
  () => import('../features/survey'),
  () => import('../features/running'),
  () => import('../features/render'),
  () => import('../features/bisect'),
  () => import('../features/reduce'),
  () => import('../features/analysis'),
  () => import('../features/gpu'),
  () => import('../features/folder-runs'),
  () => import('../features/code'),
  () => import('../features/graphs'),
  () => import('../features/source'),
  () => import('../features/decompile'),
  () => import('../features/debugger'),
  () => import('../features/scene'),
  () => import('../features/picture'),
  () => import('../features/proof'),
  () => import('../features/editing'),
  () => import('../features/files'),
  () => import('../features/settings'),
] as const;

export const serveViews = task('serveViews', () => import('./api'));

export async function loadFeatures(): Promise<Feature[]> {
  return (await Promise.all(FEATURES.map((load) => load()))).map((module) => module.default);
}

/** By name, which is how a job tells a thread what to run. */
export async function loadTasks(): Promise<Map<string, Task>> {
  const byName = new Map<string, Task>([[serveViews.name, serveViews]]);
  for (const task of (await loadFeatures()).flatMap(({ tasks = {} }) => Object.values(tasks))) {
    if (byName.has(task.name)) throw new Error(`two tasks are named ${task.name}`);
    byName.set(task.name, task);
  }
  return byName;
}
