import { areIdentical } from '../../../core/diff/diff';
import type { History } from '../../store/history/history';
import type { Session } from '../../store/history/session';
import { pipelineRows, type PipelineRow } from '../../sessions/pipelines';

type Side = 'a' | 'b';

const SIDES = ['a', 'b'] as const;

export interface ComparedPass extends PipelineRow {
  /** Whether the two modules after it are identical. */
  readonly identical: boolean;
  /** The sides whose run had failed by then. With one, there is nothing to compare. */
  readonly failed: readonly Side[];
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
  /** Whether both have a result, and these are identical. They can be, although the runs parted on the way. */
  readonly identical: boolean;
  /** The sides whose run failed, and so has no result. */
  readonly failed: readonly Side[];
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
  const failed = SIDES.filter((side) => !hasResult({ a, b }[side]));
  const passes = pipelineRows(a.passes, b.passes).map((pass, done, { length: total }): ComparedPass => {
    report?.({ done, total });
    const ended = failed.filter((side) => !pass[side] && pass.after[side] === { a, b }[side].passes.length);
    if (ended.length > 0) return { ...pass, identical: false, failed: ended };
    const steps = (pass.a ? a.passes[pass.a - 1].steps : 0) + (pass.b ? b.passes[pass.b - 1].steps : 0);
    if (steps > 0) identical = areSameAfter(pass.after);
    return { ...pass, identical, failed: [] };
  });
  const divergences = divergencesOf(passes.filter((pass) => pass.failed.length === 0));
  const firstDivergence = divergences.at(0)?.from ?? null;
  return {
    a,
    b,
    identical: identical && failed.length === 0,
    failed,
    inputsDiffer,
    passes,
    firstDivergence,
    divergences,
  };
}

/** An optimizer that noticed nothing wrote its output, valid or not. */
function hasResult({ failure }: Session): boolean {
  return !failure || failure.kind === 'invalid-module';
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
