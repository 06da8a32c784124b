import { areIdentical } from '../../core/diff/diff';
import type { History } from '../history/history';
import type { Session } from '../history/session';
import { alignPipelines, type AlignedPass } from './pipelines';

export interface ComparedPass extends AlignedPass {
  /** The last pass that each session has run by this row, or 0: the two modules to show beside each other. */
  readonly after: { readonly a: number; readonly b: number };
  /** Whether those two modules are identical. */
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

export function compareSessions(history: History, idA: number, idB: number): SessionComparison {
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
  let after = { a: 0, b: 0 };
  let identical = areSameAfter(after);
  const inputsDiffer = !identical;
  const passes = alignPipelines(a.passes, b.passes).map((pass): ComparedPass => {
    after = { a: pass.a ?? after.a, b: pass.b ?? after.b };
    const steps = (pass.a ? a.passes[pass.a - 1].steps : 0) + (pass.b ? b.passes[pass.b - 1].steps : 0);
    if (steps > 0) identical = areSameAfter(after);
    return { ...pass, after, identical };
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
