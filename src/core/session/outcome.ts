import type { Sides } from './matched-modules';

interface Outcome {
  readonly identical: boolean;
  readonly failed: readonly (keyof Sides<unknown>)[];
}

/** The last word on two runs. */
export function outcomeText({ identical, failed }: Outcome): string {
  if (failed.length > 1) return 'Both runs failed, so there are no results to compare.';
  if (failed.length > 0) return `The run of ${failed[0].toUpperCase()} failed, so it has no result to compare.`;
  return identical ? 'The results are identical.' : 'The results differ.';
}
