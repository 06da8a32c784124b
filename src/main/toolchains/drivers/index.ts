// Real GPU figures, for any thread: the drivers run in child processes, which need no closing.
// The types and the table of metrics are in core/tools/gpu, where the page can import them.
export { targetOfCommand } from './command-target';
export { measure, type MeasureOptions } from './measure';
export { measurePass } from './sessions';
export { listTargets, resolveTarget, WHAT_TO_INSTALL } from './targets';
