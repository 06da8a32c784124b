export { compareBehaviour, compareRuns, type CompareOptions } from './compare';
export { describeGap, GAP_TITLES, type Gap } from './verdict/gap';
export type { Difference, Verdict } from './verdict/verdict';
