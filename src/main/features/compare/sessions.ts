import { areIdentical } from '../../../core/diff/diff';
import type { History } from '../../store/history/history';
import type { Session } from '../../store/history/session';
import { pipelineRows, type PipelineRow } from '../../sessions/pipelines';

export interface ComparedPass extends PipelineRow {
  /** Whether the two modules after it are identical. */
  readonly identical: boolean;
}

/** A row of the aligned pipelines. */
export interface PassMark {
  /** The pass's name. */
  readonly pass: string;
  /** An index into `passes`. */
  readonly row: number;
  readonly a: number | undefined;
  readonly b: number | undefined;
}

export interface SessionComparison {
  readonly a: Session;
  readonly b: Session;
  /** Whether the last modules are identical. They can be, although the runs parted on the way. */
  readonly identical: boolean;
  readonly inputsDiffer: boolean;
  readonly passes: readonly ComparedPass[];
  /** The first pass after which the modules differ. */
  readonly firstDivergence: PassMark | null;
  /** Each stretch of passes after which they differ: its first pass, and the one after which they agree again. */
  readonly divergences: readonly { readonly from: PassMark; readonly agreeAgain: PassMark | null }[];
}

export interface CompareProgress {
  readonly done: number;
  readonly total: number;
}

/** It asks for each session's modules in the order of its passes. */
export function compareSessions(
  history: Pick<History, 'session' | 'snapshot'>,
  idA: number,
  idB: number,
  report?: (progress: CompareProgress) => void,
): SessionComparison {
  const a = history.session(idA);
  const b = history.session(idB);
  const areSameAfter = (after: ComparedPass['after']): boolean => {
    const wordCount = ({ passes, inputCounts }: Session, pass: number): number =>
      (pass ? passes[pass - 1].counts : inputCounts).words;
    return (
      wordCount(a, after.a) === wordCount(b, after.b) &&
      areIdentical(history.snapshot(idA, after.a).words, history.snapshot(idB, after.b).words)
    );
  };
  let identical = areSameAfter({ a: 0, b: 0 });
  const inputsDiffer = !identical;
  const passes = pipelineRows(a.passes, b.passes).map((pass, done, { length: total }): ComparedPass => {
    report?.({ done, total });
    const steps = (pass.a ? a.passes[pass.a - 1].steps : 0) + (pass.b ? b.passes[pass.b - 1].steps : 0);
    if (steps > 0) identical = areSameAfter(pass.after);
    return { ...pass, identical };
  });
  const divergences = divergencesOf(passes);
  return { a, b, identical, inputsDiffer, passes, firstDivergence: divergences.at(0)?.from ?? null, divergences };
}

function divergencesOf(passes: readonly ComparedPass[]): SessionComparison['divergences'] {
  const divergences: { from: PassMark; agreeAgain: PassMark | null }[] = [];
  passes.forEach(({ name, a, b, identical }, row) => {
    if (identical === (row === 0 || passes[row - 1].identical)) return;
    const mark = { pass: name, row, a, b };
    if (identical) divergences[divergences.length - 1].agreeAgain = mark;
    else divergences.push({ from: mark, agreeAgain: null });
  });
  return divergences;
}
