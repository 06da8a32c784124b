import { diffArrays } from 'diff';
import type { PassSummary } from '../store/history/session';

/** A pass of either pipeline or of both. Passes count from 1. */
export interface AlignedPass {
  /** The flag, without the dashes and the argument. */
  readonly name: string;
  /** Its place in the first pipeline, unless only the second has it. */
  readonly a: number | undefined;
  readonly b: number | undefined;
  /** Both have it, with different arguments. */
  readonly argumentsDiffer: boolean;
}

/** An aligned pass, and the last pass that each session has run by then, or 0: the two modules to set side by side. */
export interface PipelineRow extends AlignedPass {
  readonly after: { readonly a: number; readonly b: number };
}

type Named = Pick<PassSummary, 'name' | 'argument'>;

/** Keeps the order of both, and pairs as many passes of the same name as that allows. */
export function alignPipelines(a: readonly Named[], b: readonly Named[]): AlignedPass[] {
  const namesOf = (passes: readonly Named[]): string[] => passes.map(({ name }) => name);
  let inA = 0;
  let inB = 0;
  return diffArrays(namesOf(a), namesOf(b)).flatMap(({ value, added, removed }) =>
    value.map((name) => ({
      name,
      argumentsDiffer: !added && !removed && a[inA].argument !== b[inB].argument,
      a: added ? undefined : ++inA,
      b: removed ? undefined : ++inB,
    })),
  );
}

export function pipelineRows(a: readonly Named[], b: readonly Named[]): PipelineRow[] {
  let after = { a: 0, b: 0 };
  return alignPipelines(a, b).map((pass) => {
    after = { a: pass.a ?? after.a, b: pass.b ?? after.b };
    return { ...pass, after };
  });
}
