import { HEADER_WORDS } from '../spirv/binary';
import { operandStart } from '../spirv/definitions';
import { Op } from '../spirv/generated/enums';
import { extendedSet, INSTRUCTIONS, isIdKind, type GrammarTable } from '../spirv/grammar';
import { isExtInst } from '../spirv/opcodes';
import { Layout, OperandDecoder, type OperandContext } from '../spirv/operands';
import { decodeString, stringEnd } from '../spirv/strings';
import { MUST_DECODE, wordPlans } from './word-plans';

/** In `refs`, a word of an instruction that the grammar does not explain. It may or may not be an id. */
export const OPAQUE = -1;

/** Instructions whose order among themselves has a meaning: a function, or a global with its lines and continuations. */
export interface Unit {
  readonly first: number;
  /** Just past the last. */
  readonly end: number;
  /** The OpFunction, or the global itself. */
  readonly head: number;
}

/**
 * A module as a graph without id numbers. It need not be valid. Its nodes are its instructions, from 1 in file order as
 * in `parseModule`, and after them a node without words for each id that nothing defines.
 *
 * A `diff` is over before V8 has optimized much. So the loops over all words, here and in the matcher, read the columns
 * and call nothing.
 */
export class IndexedModule implements OperandContext {
  /** The number of instructions. */
  readonly size: number;
  /** Above every node. */
  nodeLimit = 1;
  /** By word: the node that it names, 0 for a literal, or OPAQUE. A result id names its own instruction. */
  readonly refs: Int32Array;
  /** By node, where its words start. They end where those of the next do. */
  readonly starts: Int32Array;
  readonly ops: Uint16Array;
  /** By node; 0 for an instruction without a result. */
  readonly ids: Uint32Array;
  /** In file order. */
  readonly units: Unit[] = [];
  /** By node, an index into `units`. */
  readonly unitIndex: Int32Array;
  /** Ids can be sparse, so only the small ones are found without hashing. */
  private readonly bySmallId: Int32Array;
  private readonly byLargeId = new Map<number, number>();
  private readonly sets = new Map<number, GrammarTable | undefined>();

  /** The words must divide into whole instructions, as those from `loadWords` do. */
  constructor(readonly words: Uint32Array) {
    this.refs = new Int32Array(words.length);
    this.bySmallId = new Int32Array(words.length);
    // There are fewer nodes than words, and memory that is never written costs nothing.
    this.starts = new Int32Array(words.length);
    this.ops = new Uint16Array(words.length);
    this.ids = new Uint32Array(words.length);
    const firstWords = new Uint32Array(words.length);
    this.size = this.findInstructions(firstWords);
    this.nodeLimit = this.size + 1;
    this.starts[this.nodeLimit] = words.length;
    this.ops.set(firstWords.subarray(0, this.nodeLimit));
    const undecoded = this.resolveIds(this.defineIds(firstWords.subarray(0, this.nodeLimit)));
    const decoder = new OperandDecoder(this);
    for (const inst of undecoded) this.decode(this.start(inst), this.end(inst), decoder);
    this.starts.fill(words.length, this.size + 1, this.nodeLimit + 1);
    this.unitIndex = new Int32Array(this.nodeLimit);
    this.findUnits();
  }

  start(node: number): number {
    return this.starts[node];
  }

  end(node: number): number {
    return this.starts[node + 1];
  }

  op(node: number): Op {
    return this.ops[node];
  }

  id(node: number): number {
    return this.ids[node];
  }

  /** 0 for an id that the module does not mention. */
  nodeOf(id: number): number {
    return id < this.bySmallId.length ? this.bySmallId[id] : (this.byLargeId.get(id) ?? 0);
  }

  unitOf(node: number): Unit {
    return this.units[this.unitIndex[node]];
  }

  /** The OpFunction that holds a node, or 0. */
  functionOf(node: number): number {
    const { head } = this.unitOf(node);
    return this.op(head) === Op.Function ? head : 0;
  }

  /** The grammar's name for an instruction, or for the extended instruction that it holds. */
  operationName(inst: number): string | undefined {
    const at = this.starts[inst];
    const op = this.op(inst);
    if (!isExtInst(op)) return INSTRUCTIONS.get(op)?.name;
    return this.extendedSet(this.words[at + 3])?.get(this.words[at + 4])?.name;
  }

  selectorWords(selector: number): number {
    const type = this.nodeOf(this.operand(this.nodeOf(selector), 1));
    return this.op(type) === Op.TypeInt && this.operand(type, 2) > 32 ? 2 : 1;
  }

  extendedSet(setId: number): GrammarTable | undefined {
    const { sets, words } = this;
    if (!sets.has(setId)) {
      const inst = this.nodeOf(setId);
      const isImport = this.op(inst) === Op.ExtInstImport;
      sets.set(setId, isImport ? extendedSet(decodeString(words, this.start(inst) + 2, this.end(inst))) : undefined);
    }
    return sets.get(setId);
  }

  private operand(node: number, index: number): number {
    return node > 0 && node <= this.size && this.start(node) + index < this.end(node)
      ? this.words[this.start(node) + index]
      : 0;
  }

  /** Returns their number. */
  private findInstructions(firstWords: Uint32Array): number {
    const { words, starts } = this;
    let count = 0;
    for (let at = HEADER_WORDS, { length } = words; at < length; at += (firstWords[count] = words[at]) >>> 16) {
      starts[++count] = at;
    }
    return count;
  }

  /** Notes the results, and returns by instruction how many of its words are ids. */
  private defineIds(firstWords: Uint32Array): Uint16Array {
    const { words, starts, ids, bySmallId, size } = this;
    const plans = wordPlans(firstWords.subarray(1));
    const idCounts = new Uint16Array(size + 1);
    for (let inst = 1, { length } = words; inst <= size; inst++) {
      const { result, idCount } = plans.get(firstWords[inst])!;
      idCounts[inst] = idCount;
      const id = result && (ids[inst] = words[starts[inst] + result]);
      if (id >= length) this.define(id, inst);
      else if (id) bySmallId[id] ||= inst;
    }
    return idCounts;
  }

  private define(id: number, node: number): void {
    if (id < this.bySmallId.length) this.bySmallId[id] = node;
    else if (!this.byLargeId.has(id)) this.byLargeId.set(id, node);
  }

  /** Returns the instructions that are left to the decoder. */
  private resolveIds(idCounts: Uint16Array): number[] {
    const { words, starts, refs, bySmallId, size } = this;
    const { length } = words;
    const rest: number[] = [];
    for (let inst = 1; inst <= size; inst++) {
      const count = idCounts[inst];
      if (count === MUST_DECODE) {
        rest.push(inst);
        continue;
      }
      for (let at = starts[inst] + 1, end = at + count; at < end; at++) {
        const id = words[at];
        refs[at] = (id < length && bySmallId[id]) || this.mention(id);
      }
    }
    return rest;
  }

  /** The node of an id, which is a new one if nothing defines it. */
  private mention(id: number): number {
    const known = this.nodeOf(id);
    if (known || !id) return known;
    this.ids[this.nodeLimit] = id;
    this.define(id, this.nodeLimit);
    return this.nodeLimit++;
  }

  private decode(at: number, end: number, decoder: OperandDecoder): void {
    const { words, refs } = this;
    // Names are the most frequent of these by far.
    if (this.isName(at, end)) {
      refs[at + 1] = this.mention(words[at + 1]);
      return;
    }
    const entry = INSTRUCTIONS.get(words[at] & 0xffff);
    const start = entry ? operandStart(entry, at) : Infinity;
    if (!entry || start > end) {
      refs.fill(OPAQUE, at + 1, end);
      return;
    }
    const isUnderstood = decoder.decode(entry, words, start, end) === Layout.Understood;
    for (let word = at + 1; word < end; word++) {
      if (word >= start && !isUnderstood) refs[word] = OPAQUE;
      else if (word < start || isIdKind(decoder.kinds[word - start])) refs[word] = this.mention(words[word]);
    }
  }

  private isName(at: number, end: number): boolean {
    const op: Op = this.words[at] & 0xffff;
    return op === Op.Name && stringEnd(this.words, at + 2, end) === end;
  }

  private findUnits(): void {
    const { size, nodeLimit, units, unitIndex } = this;
    const ops = this.ops.subarray(0, size + 1) as ArrayLike<Op> & Pick<Uint16Array, 'indexOf'>;
    for (let first = 1, end; first < nodeLimit; first = end) {
      let head = first;
      while (head < size && (ops[head] === Op.Line || ops[head] === Op.NoLine)) head++;
      end = head + 1;
      const op = this.op(head);
      if (op === Op.Function || op === Op.GraphARM) {
        end = ops.indexOf(op === Op.Function ? Op.FunctionEnd : Op.GraphEndARM, head) + 1 || size + 1;
      } else {
        while (end <= size && mayContinue(ops[end]) && this.operationName(end)?.includes('Continued')) end++;
      }
      if (end === first + 1) unitIndex[first] = units.length;
      else unitIndex.fill(units.length, first, end);
      units.push({ first, end, head });
    }
  }
}

/** Apart from these two, continuations come from extensions. */
function mayContinue(op: Op): boolean {
  return op === Op.SourceContinued || op === Op.ExtInst || op >= Op.TerminateInvocation;
}
