import type { Finding } from '../../../../core/tools/report/model/types';

/** As SARIF calls them. */
export type BaselineState = 'new' | 'unchanged';

/** What of a finding outlasts an edit elsewhere. A name is absent where the module has none. */
export interface Trace extends Pick<Finding, 'fingerprint' | 'resource'> {
  readonly id: string;
  /** Its entry point; empty for what all of them share. */
  readonly owner: string;
  readonly opcode: string;
  /** Empty for the entry point's own function and for what lies in none. */
  readonly function?: string;
  readonly name?: string;
  /** The binding or the location of the variable that it is about. */
  readonly address?: string;
  /** Without ids. */
  readonly reason: string;
  readonly expression?: string;
  /** The end of its chain. */
  readonly cause?: string;
  /** How many instructions it stands for. */
  readonly count: number;
}

export interface KnownEntry {
  /** Its stage and its name. */
  readonly key: string;
  readonly metrics: Readonly<Partial<Record<string, number>>>;
  readonly cost: { readonly unknownLoops: number; readonly unbounded?: readonly string[] };
  readonly gpu?: { readonly target: string; readonly metrics: Readonly<Partial<Record<string, number>>> };
}

export interface KnownModule {
  readonly file: string;
  /** What `file` is relative to, if the report says. */
  readonly folder?: string;
  /** The places and types of its interface. */
  readonly signature: readonly string[];
  readonly entries: readonly KnownEntry[];
  readonly traces: readonly Trace[];
}

/** All that is needed of an earlier report, as plain data that a run keeps. */
export interface Baseline {
  readonly file: string;
  readonly modules: readonly KnownModule[];
}

export interface BaselineSummary {
  readonly file: string;
  /** How many of the modules it has too. */
  readonly matched: number;
  /** How many of its findings those no longer have. */
  readonly fixed: number;
  /** If the only module on each side has another name, the baseline's. */
  readonly formerName?: string;
}
