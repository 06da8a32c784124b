import type { EntryPointReport, Finding, Place, Step } from './types';

/** The gravest first. */
export const SEVERITIES = ['error', 'warning', 'note'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface FindingKind {
  readonly severity: Severity;
  readonly title: string;
  readonly advice: string;
}

export const FINDING_KINDS = {
  'divergent-derivative': {
    severity: 'warning',
    title: 'Derivative or implicit-LOD sample in divergent control flow',
    advice: 'Move it before the branch, or take the gradients there and sample with explicit gradients or LOD.',
  },
  'divergent-barrier': {
    severity: 'error',
    title: 'Barrier in divergent control flow',
    advice: 'Let every invocation reach the barrier: put the condition around the work and not around the barrier.',
  },
  'missing-nonuniform': {
    severity: 'error',
    title: 'Divergent descriptor index without NonUniform',
    advice: 'Wrap the index in nonuniformEXT (GLSL) or NonUniformResourceIndex (HLSL) where it is used.',
  },
  'uninitialized-read': {
    severity: 'warning',
    title: 'Read of a variable that may not have been written',
    advice: 'Give the variable a value where it is declared, or on every path to the read.',
  },
  'unwritten-output': {
    severity: 'warning',
    title: 'Output that is not written on some path',
    advice: 'Write all of the output on every path, or remove it.',
  },
  'index-out-of-range': {
    severity: 'error',
    title: 'Constant index out of range',
    advice: 'Correct the index or the length: the access is undefined.',
  },
  'division-by-zero': {
    severity: 'error',
    title: 'Division by a constant zero',
    advice: 'Correct the divisor. If an infinity or a NaN is meant, make it from its bits.',
  },
  'dynamic-local-array': {
    severity: 'warning',
    title: 'Large local array that is indexed dynamically',
    advice: 'It is likely to live in scratch memory. Shrink it, index it by constants, or move it to a buffer.',
  },
  'unused-binding': {
    severity: 'note',
    title: 'Unused binding',
    advice: 'Remove it, unless the layout is shared with a shader that uses it.',
  },
  'unused-input': {
    severity: 'note',
    title: 'Unused input',
    advice: 'Remove it, and the attribute or output that feeds it.',
  },
  'unused-capability': {
    severity: 'note',
    title: 'Unused capability',
    advice: 'Remove it: a device must support every capability that a module declares.',
  },
  'wasteful-padding': {
    severity: 'note',
    title: 'Wasteful padding in a block',
    advice: 'Order the members from the most aligned to the least, and pack arrays of scalars into vectors.',
  },
  '64-bit-arithmetic': {
    severity: 'note',
    title: '64-bit arithmetic',
    advice:
      'Use 32 bits where they suffice: most GPUs emulate 64-bit integers and run doubles at a fraction of the rate.',
  },
  'loop-invariant-load': {
    severity: 'note',
    title: 'Loop-invariant load inside a loop',
    advice: 'Load it once before the loop.',
  },
  'loop-invariant-sample': {
    severity: 'warning',
    title: 'Loop-invariant sample inside a loop',
    advice: 'Sample once before the loop.',
  },
  'stage-mismatch': {
    severity: 'error',
    title: 'Input that the previous stage does not provide',
    advice: 'Give the output and the input the same location, component and type.',
  },
  'unread-output': {
    severity: 'note',
    title: 'Output that the next stage never reads',
    advice: 'Remove the output and the code that computes it.',
  },
} as const satisfies Record<string, FindingKind>;

export type FindingId = keyof typeof FINDING_KINDS;
export const FINDING_IDS = Object.keys(FINDING_KINDS) as readonly FindingId[];

export function finding(id: FindingId, place: Place, reason: string, chain: readonly Step[] = []): Finding {
  const { severity, advice } = FINDING_KINDS[id];
  return { id, severity, place, reason, advice, chain };
}

/** Adds findings, drops those that are switched off, and puts the gravest first. */
export function withFindings(
  report: EntryPointReport,
  more: readonly Finding[],
  disabled: readonly FindingId[] = [],
): EntryPointReport {
  const rank = ({ severity }: Finding): number => SEVERITIES.indexOf(severity);
  const findings = [...report.findings, ...more].filter(({ id }) => !disabled.includes(id));
  return { ...report, findings: findings.sort((a, b) => rank(a) - rank(b) || a.place.uid - b.place.uid) };
}
