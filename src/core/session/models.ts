// What the views show. An instruction is named by its uid, a block by its label's, a function by its OpFunction's.
// A uid of 0 means none.
import type { Token } from '../spirv/text/printer';

export type Change = 'same' | 'added' | 'removed' | 'changed' | 'moved';

export interface CodeToken {
  readonly kind: Token['kind'];
  readonly text: string;
  /** For an id, the instruction that defines it. */
  readonly uid?: number;
  /** In a changed instruction, whether the pass took this token out or put it in. */
  readonly edit?: 'old' | 'new';
}

/** A row of the listing: the module after a pass, with what the pass removed left in place. */
export interface Line {
  readonly uid: number;
  /** Its place in the module, from 1; 0 if it was removed. */
  readonly number: number;
  readonly change: Change;
  readonly opens?: 'function' | 'block';
  readonly tokens: readonly CodeToken[];
  /** In a comparison of two sessions, what A has in this row. B has nothing in it if `number` is 0. */
  readonly inA?: Pick<Line, 'number' | 'tokens'>;
}

export interface FunctionSummary {
  readonly uid: number;
  readonly name: string;
  readonly row: number;
  readonly isEntryPoint: boolean;
  readonly blockCount: number;
  /** Also those that were merged into others. */
  readonly removedBlockCount: number;
  readonly instructionCount: number;
  readonly isChanged: boolean;
  /** In a comparison of two sessions. */
  readonly onlyIn?: 'A' | 'B';
}

export interface Overview {
  readonly rowCount: number;
  readonly counts: Readonly<Record<Change, number>>;
  /** Runs of rows that the pass touched. */
  readonly hunkCount: number;
  /** Where those are, as fractions of the listing; at most a few hundred. */
  readonly marks: readonly { readonly from: number; readonly to: number; readonly change: Change }[];
  /** Those that have a body. */
  readonly functions: readonly FunctionSummary[];
}

export interface InstructionDetails {
  readonly line: Line;
  readonly row: number;
  readonly functionUid: number;
  readonly blockUid: number;
  readonly blockName: string;
  /** The block that is left where a removed instruction stood; for any other, its own. */
  readonly keptBlockUid: number;
  /** The terminator of that block: unlike the instruction, it is sure to be in the module. */
  readonly keptBlockEnd: number;
  /** The line of that block's text in which it stands; -1 for the label. */
  readonly keptBlockLine: number;
  /** Undefined for an instruction without a result. */
  readonly userCount: number | undefined;
}

export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface BlockSummary {
  readonly uid: number;
  readonly name: string;
  /** Words such as `entry`, `loop` and `merge`. */
  readonly roles: readonly string[];
  readonly change: Change;
  readonly instructionCount: number;
}

/** What a folded construct holds. The counts include its header. */
export interface Fold {
  /** The blocks that it hides. */
  readonly hidden: readonly number[];
  readonly instructionCount: number;
  readonly loopCount: number;
  readonly added: number;
  /** At a step, and in a comparison of two sessions. */
  readonly removed?: number;
  readonly changed: number;
}

/** A block, or a folded construct under the name of its header. */
export interface FlowBlock extends BlockSummary, Box {
  /** The construct that it is the header of. */
  readonly heads?: 'selection' | 'switch' | 'loop';
  /** The header of the construct around it, and around its own. */
  readonly enclosing: number;
  readonly fold?: Fold;
}

/** The answer to a request that names the revision of a graph that the page has, if only some nodes differ from it. */
export interface Patch<Node> {
  readonly revision: string;
  readonly patch: readonly (readonly [index: number, node: Node])[];
}

export interface FlowEdge {
  readonly from: number;
  readonly to: number;
  /**
   * `added` and `removed` are the branches that only one of two compared sessions has, or that went with a block. The
   * last two are no branches: they lead from a header to what its merge instruction names.
   */
  readonly kind: 'branch' | 'true' | 'false' | 'back' | 'added' | 'removed' | 'merge' | 'continue';
  /** `T`, `F` or the cases of a switch. */
  readonly label?: string;
  /** An orthogonal polyline. */
  readonly points: readonly (readonly [x: number, y: number])[];
}

/** The measures by which blocks were sized. */
export interface BlockMetrics {
  readonly headerHeight: number;
  readonly lineHeight: number;
  readonly padding: number;
}

export interface FlowGraph {
  readonly revision: string;
  /** How many levels of constructs are open, but for those that were chosen one by one. */
  readonly depth: number;
  /** How many levels there are. */
  readonly maxDepth: number;
  readonly functionUid: number;
  readonly width: number;
  readonly height: number;
  readonly metrics: BlockMetrics;
  readonly blocks: readonly FlowBlock[];
  readonly edges: readonly FlowEdge[];
  readonly loops: readonly (Box & { readonly header: number; readonly depth: number })[];
}

/** Stands for the middle of a long block. */
export interface Gap {
  readonly hiddenCount: number;
  /** The first hidden instruction. */
  readonly uid: number;
}

export interface BlockText {
  readonly uid: number;
  readonly lines: readonly (Line | Gap)[];
}

export interface DominatorNode extends BlockSummary {
  /** An index into the same list; -1 for the root. */
  readonly parent: number;
}

export interface DominatorView {
  readonly revision: string;
  readonly functionUid: number;
  readonly isPost: boolean;
  /**
   * Parents come before their children. The root of a post-dominator tree is a virtual exit, with uid 0. A block that the
   * step removed is in no tree; its parent only says where it stood.
   */
  readonly nodes: readonly DominatorNode[];
  /** Blocks that the tree does not reach. */
  readonly omittedCount: number;
}

export type Side = 'operands' | 'users';

export interface Neighbours {
  readonly total: number;
  /** How many of them were asked for. */
  readonly shown: number;
  /** If there are so many that they come in groups. `shown` then counts groups. */
  readonly groupCount?: number;
  /** Whether the graph holds all of them, asked for or not. */
  readonly isComplete: boolean;
}

/** An instruction, or a group of users. A group has a negative uid, and one token that says what they share. */
export interface ValueNode {
  readonly line: Line;
  /** Of a group. */
  readonly firstMember?: number;
  readonly type: string;
  /** The node that brought this one in, and on which side of it; none for the centre. */
  readonly via?: { readonly uid: number; readonly side: Side };
  readonly operands: Neighbours;
  readonly users: Neighbours;
}

export interface Neighbourhood {
  /** The centre comes first. Empty if the module has no values. */
  readonly nodes: readonly ValueNode[];
  readonly edges: readonly { readonly definition: number; readonly user: number }[];
}

/** Plain text, and between it the instructions that it names. */
export type Sentence = readonly (string | CodeToken)[];

export interface StepSummary {
  readonly step: number;
  readonly rule: string;
  readonly isInexact: boolean;
  readonly reason: Sentence;
}

/** What the steps of a pass can be filtered by, the most frequent first. */
export interface StepFacets {
  readonly rules: readonly { readonly name: string; readonly count: number; readonly isInexact: boolean }[];
  /** By result id; 0 for what is outside functions. */
  readonly functions: readonly { readonly id: number; readonly name: string; readonly count: number }[];
}
