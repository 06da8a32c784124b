import { HEADER_WORDS } from '../spirv/binary';
import { Definitions, operandStart, resultId } from '../spirv/definitions';
import { Op } from '../spirv/generated/enums';
import { INSTRUCTIONS, type GrammarEntry } from '../spirv/grammar';
import { isExtInst } from '../spirv/opcodes';
import { isIdKind, Layout, OperandDecoder } from '../spirv/operands';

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
 */
export class IndexedModule {
  /** The number of instructions. */
  readonly size: number;
  /** By word: the node that it names, 0 for a literal, or OPAQUE. A result id names its own instruction. */
  readonly refs: Int32Array;
  /** In file order. */
  readonly units: Unit[] = [];
  /** By node, an index into `units`. */
  readonly unitIndex: Int32Array;
  private readonly starts: number[] = [0];
  private readonly ids: number[] = [0];
  /** Ids can be sparse, so only the small ones are found without hashing. */
  private readonly bySmallId: Int32Array;
  private readonly byLargeId = new Map<number, number>();
  private readonly definitions = new Definitions();

  /** The words must divide into whole instructions, as those from `loadWords` do. */
  constructor(readonly words: Uint32Array) {
    this.refs = new Int32Array(words.length);
    this.bySmallId = new Int32Array(words.length);
    for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
      const entry = INSTRUCTIONS.get(words[at] & 0xffff);
      if (entry) this.definitions.add(entry, words, at);
      this.addNode(at, entry ? resultId(entry, words, at) : 0);
    }
    this.size = this.ids.length - 1;
    const decoder = new OperandDecoder(this.definitions);
    for (let inst = 1; inst <= this.size; inst++) this.resolve(this.starts[inst], decoder);
    this.starts.push(words.length);
    this.unitIndex = new Int32Array(this.nodeLimit);
    this.findUnits();
  }

  /** Above every node. */
  get nodeLimit(): number {
    return this.ids.length;
  }

  /** Where a node's words start. */
  start(node: number): number {
    return this.starts[node];
  }

  end(node: number): number {
    return this.starts[node + 1];
  }

  op(node: number): Op {
    return node > this.size ? Op.Nop : this.words[this.starts[node]] & 0xffff;
  }

  /** 0 for an instruction without a result. */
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
    return this.definitions.extendedSet(this.words[at + 3])?.get(this.words[at + 4])?.name;
  }

  private addNode(start: number, id: number): number {
    const node = this.ids.push(id) - 1;
    this.starts.push(start);
    if (!id || this.nodeOf(id)) return node;
    if (id < this.bySmallId.length) this.bySmallId[id] = node;
    else this.byLargeId.set(id, node);
    return node;
  }

  private resolve(at: number, decoder: OperandDecoder): void {
    const { words } = this;
    const end = at + (words[at] >>> 16);
    const entry: GrammarEntry | undefined = INSTRUCTIONS.get(words[at] & 0xffff);
    const start = entry ? operandStart(entry, at) : Infinity;
    if (!entry || start > end) {
      this.refs.fill(OPAQUE, at + 1, end);
      return;
    }
    const isUnderstood = decoder.decode(entry, words, start, end) === Layout.Understood;
    for (let word = at + 1; word < end; word++) {
      if (word >= start && !isUnderstood) this.refs[word] = OPAQUE;
      else if (words[word] && (word < start || isIdKind(decoder.kinds[word - start])))
        this.refs[word] = this.nodeOf(words[word]) || this.addNode(words.length, words[word]);
    }
  }

  private findUnits(): void {
    for (let first = 1, end; first < this.nodeLimit; first = end) {
      let head = first;
      while (head < this.size && this.isLine(head)) head++;
      end = head + 1;
      const op = this.op(head);
      if (op === Op.Function || op === Op.GraphARM) {
        const closer = op === Op.Function ? Op.FunctionEnd : Op.GraphEndARM;
        while (end <= this.size && this.op(end - 1) !== closer) end++;
      } else {
        while (end <= this.size && this.operationName(end)?.includes('Continued')) end++;
      }
      this.unitIndex.fill(this.units.length, first, end);
      this.units.push({ first, end, head });
    }
  }

  private isLine(inst: number): boolean {
    return this.op(inst) === Op.Line || this.op(inst) === Op.NoLine;
  }
}
