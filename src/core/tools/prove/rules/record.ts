// What is kept of the proofs of a rule, and how that is put in words. The page imports it.

export type Status = 'proved' | 'refuted' | 'unknown';

export interface WidthProof {
  readonly status: Status;
  /** Of the rule's lines and of all that was put to the solver. */
  readonly hash: string;
  /** For `unknown`: why, and on how many concrete cases it was tested instead. */
  readonly reason?: string;
  readonly tested?: number;
  /** For `refuted`: a module, as assembly. */
  readonly counterexample?: string;
}

export interface RuleProof {
  readonly name: string;
  /** `proved` only if it is at every width. */
  readonly status: Status;
  /** By the type that the rule's head speaks of, such as `i8` or `f32`. */
  readonly widths: Readonly<Record<string, WidthProof>>;
  readonly overReals: boolean;
  readonly assumes: readonly string[];
  /** What became of each line with one flag or condition taken away. */
  readonly premises: Readonly<Record<string, 'needed' | 'not needed' | 'unknown'>>;
}

function widthsWith({ widths }: RuleProof, status: Status): string[] {
  return Object.keys(widths).filter((width) => widths[width].status === status);
}

/** In full sentences. */
export function describeProof(proof: RuleProof): string {
  const [proved, refuted, unknown] = (['proved', 'refuted', 'unknown'] as const).map((status) =>
    widthsWith(proof, status),
  );
  const assuming = proof.assumes.length > 0 ? `, assuming ${proof.assumes.join(', ')}` : '';
  const isTested = unknown.every((width) => proof.widths[width].tested);
  const reasons = new Set(unknown.map((width) => proof.widths[width].reason));
  return [
    refuted.length > 0 && `Refuted at ${refuted.join(', ')}.`,
    proved.length > 0 &&
      (proof.overReals
        ? `Proved over the reals${assuming}; floats may round differently.`
        : `Proved for ${proved.join(', ')}${assuming}.`),
    unknown.length > 0 &&
      `${isTested ? 'Only tested' : 'Not proved'} at ${unknown.join(', ')}: ${[...reasons].join('; ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
