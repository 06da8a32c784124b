// What `analyzeModule` gives: plain data, which crosses threads and prints as JSON.
import type { FindingId, Severity } from './finding-kinds';
import type { Capabilities, ShaderInterface } from './interface-types';
import type { MetricName, Metrics } from './metrics';

/** An instruction, in every way that a reader may know it. */
export interface Place {
  readonly uid: number;
  /** Such as `OpLoad`. */
  readonly opcode: string;
  readonly resultId?: number;
  /** Of the result, or of the variable that it reads or writes. */
  readonly name?: string;
  readonly function?: string;
  readonly functionId?: number;
  /** From debug info. The line is from 1. */
  readonly source?: { readonly file: string; readonly line: number };
  /** The line of assembly, if the input was text. */
  readonly line?: number;
}

/** A link in the chain from an effect back to its cause. */
export interface Step {
  readonly place: Place;
  readonly note: string;
}

export interface Finding {
  readonly id: FindingId;
  readonly severity: Severity;
  readonly place: Place;
  /** The instruction in GLSL. The command line gives it for the files that it is given by name. */
  readonly expression?: string;
  readonly reason: string;
  readonly advice: string;
  /** Ends at the cause. Empty where the place says it all. */
  readonly chain: readonly Step[];
  /** A hash of the instruction and its nearest operands, in which ids, lines and names have no part. */
  readonly fingerprint?: string;
  /** The descriptor that the instruction declares or works on. */
  readonly resource?: { readonly name: string; readonly set?: number; readonly binding?: number };
}

export const COST_CLASSES = [
  'arithmetic',
  'transcendental',
  'texture',
  'memory',
  'atomic',
  'barrier',
  'branch',
] as const;
export type CostClass = (typeof COST_CLASSES)[number];

/** Estimated operations of one invocation. `total` is the sum of the classes. */
export type Counts = Readonly<Record<CostClass | 'total', number>>;

/** A piece of code's share of the entry point's cost. It leaves out what the code calls. */
export interface Costs {
  /** Each instruction counted once. */
  readonly once: Counts;
  readonly shortest: Counts;
  readonly longest: Counts;
}

export interface FunctionCost extends Costs {
  readonly place: Place;
  readonly name: string;
  /** How often the longest path calls it. */
  readonly calls: number;
  /** One call, with all that it calls. */
  readonly perCall: { readonly shortest: Counts; readonly longest: Counts };
}

/** Inner loops are included. */
export interface LoopCost extends Costs {
  /** The label of its header. */
  readonly place: Place;
  /** The uid of the header of the loop around it. */
  readonly parent?: number;
  /** 1 for an outermost loop of its function. */
  readonly depth: number;
  /** How often its body runs; absent if unknown. */
  readonly trips?: number;
  /** Whether another exit can end it before that. */
  readonly canLeaveEarly: boolean;
}

export interface BlockCost extends Costs {
  /** Its label. */
  readonly place: Place;
  /** The uid of the header of the innermost loop that holds it. */
  readonly loop?: number;
  /** How often the longest path runs it. */
  readonly runs: number;
  /** The highest among its instructions. */
  readonly pressure: number;
  /** Among which invocations control is known to reach it together. */
  readonly flow: Uniformity;
}

export interface LineCost extends Costs {
  readonly file: string;
  readonly line: number;
  /** Its first instruction that costs something. */
  readonly uid: number;
}

export interface CostReport extends Costs {
  /** Loops that count as one trip since their trip count is unknown. With any, the longest path is no upper bound. */
  readonly unknownLoops: number;
  /** The metrics that grow with the trips of those loops. Absent if there are no such loops. */
  readonly unbounded?: readonly MetricName[];
  /** Callers before callees. */
  readonly functions: readonly FunctionCost[];
  /** Outer before inner. */
  readonly loops: readonly LoopCost[];
  /** The dearest on the longest path first. Empty without debug info. */
  readonly lines: readonly LineCost[];
}

export interface PressureReport {
  /** Live 32-bit components, with those that callers hold. */
  readonly peak: number;
  readonly place: Place;
  /** What is live just after `place`, largest first. */
  readonly live: readonly { readonly place: Place; readonly components: number }[];
}

/**
 * The widest group of invocations in which a value is known to be the same, widest first: the whole draw or dispatch;
 * a workgroup; a workgroup unless its invocations race on memory; a subgroup; a quad; none.
 */
export const UNIFORMITIES = ['uniform', 'workgroup', 'memory', 'subgroup', 'quad', 'divergent'] as const;
export type Uniformity = (typeof UNIFORMITIES)[number];

export interface DivergentBranch {
  readonly place: Place;
  readonly uniformity: Uniformity;
  /** Its condition and the cause. `explainUniformity` gives what lies between. */
  readonly chain: readonly Step[];
}

/** What can differ within a subgroup, that is `quad` or `divergent`, counts as divergent here. */
export interface UniformityReport {
  readonly values: number;
  readonly divergentValues: number;
  readonly branches: number;
  readonly divergentBranches: readonly DivergentBranch[];
}

export interface InstructionFigures {
  readonly uid: number;
  /** The uid of its block's label. */
  readonly block: number;
  /** Operations for one run, and the class of most of them. A call has those of its callee's longest path, and no class. */
  readonly cost: number;
  readonly costClass?: CostClass;
  /** Live just after it. */
  readonly pressure: number;
  /** Of its result or its condition, in the worst call of its function. Absent if it has neither. */
  readonly uniformity?: Uniformity;
}

/** For overlays and charts. Functions come as in `CostReport`, and their reachable code in file order. */
export interface Detail {
  readonly blocks: readonly BlockCost[];
  readonly instructions: readonly InstructionFigures[];
}

export const DECISIONS = ['loops', 'branches', 'sizes'] as const;
export type Decision = (typeof DECISIONS)[number];

/** A specialization constant on which figures depend. */
export interface Dependence {
  readonly name: string;
  readonly specId: number;
  /** The one that it was given, or else its default. */
  readonly value: string;
  readonly decides: readonly Decision[];
}

export interface EntryPointReport {
  readonly name: string;
  /** The execution model, such as `Fragment`. A library's exported functions have `Exported`. */
  readonly stage: string;
  readonly place: Place;
  readonly metrics: Metrics;
  readonly interface: ShaderInterface;
  readonly cost: CostReport;
  readonly pressure: PressureReport;
  readonly uniformity: UniformityReport;
  /** The gravest first. Those about the whole module stand with its first entry point. */
  readonly findings: readonly Finding[];
  /** Where the analysis had to be coarser than usual. */
  readonly notes: readonly string[];
  /** Whether its specialization constants were fixed. */
  readonly isSpecialized?: boolean;
  /** Absent if there is none. */
  readonly dependsOn?: readonly Dependence[];
  /** Only on request. */
  readonly detail?: Detail;
}

export interface ModuleReport extends Capabilities {
  /** Such as `1.3`. */
  readonly version: string;
  /** For each, the highest among the entry points. */
  readonly metrics: Metrics;
  readonly entryPoints: readonly EntryPointReport[];
}

export interface AnalyzeOptions {
  /** Adds the figures of every block and instruction. */
  readonly detail?: boolean;
  /** Findings to leave out. */
  readonly disable?: readonly FindingId[];
  /** Values for specialization constants, by name or id. With this, all others have their defaults, as in a driver. */
  readonly spec?: Readonly<Record<string, string>>;
}

/** One row of a folder's results. A file that could not be analysed has an error and no entry points. */
export type FileReport = { readonly file: string } & (
  (ModuleReport & { readonly error?: undefined }) | { readonly error: string; readonly entryPoints: readonly [] }
);
