import { MAX_INSTRUCTION_WORDS } from '../base/limits';
import { Kind, Op } from './generated/enums';
import {
  INSTRUCTIONS,
  isIdKind,
  OPERAND_KINDS,
  Quantifier,
  takesOnlyIds,
  type GrammarEntry,
  type GrammarTable,
  type OperandSpec,
} from './grammar';
import { stringEnd } from './strings';

/** Marks the later words of a string or a wide number. */
export const CONTINUATION = 0xffff as Kind;

/** What the rest of the module says about an instruction's layout. */
export interface OperandContext {
  /** The number of words in a literal that is compared with this OpSwitch selector. */
  selectorWords(selector: number): number;
  extendedSet(setId: number): GrammarTable | undefined;
}

export enum Layout {
  Understood,
  /** Words follow the last operand of a core instruction: a fault, unless the module `declaresNovelty`. */
  ExtraOperand,
  /** Something newer than the grammar hides which of the remaining words are ids. */
  Unknown,
  MissingOperand,
  UnterminatedString,
}

export const LAYOUT_FAULTS: Readonly<Partial<Record<Layout, string>>> = {
  [Layout.MissingOperand]: 'ends before its last operand',
  [Layout.ExtraOperand]: 'has more operands than it takes',
  [Layout.UnterminatedString]: 'has a string without a terminator',
};

/**
 * Most instructions are some ids and then some plain numbers, and need no decoding. For such a one with `count` operand
 * words, how many are ids. Otherwise -1, also if the count is wrong.
 */
export function leadingIdCount({ operands, requiredIds }: GrammarEntry, count: number): number {
  if (requiredIds === operands.length) return count === requiredIds ? count : -1;
  const { kind, quantifier } = operands[requiredIds];
  if (count < requiredIds || quantifier === Quantifier.One || operands.length > requiredIds + 1) return -1;
  if (count === requiredIds) return count;
  if (quantifier !== Quantifier.Many) return -1;
  if (kind === Kind.LiteralInteger) return requiredIds;
  return kind === Kind.IdRef || (kind === Kind.PairIdRefIdRef && (count - requiredIds) % 2 === 0) ? count : -1;
}

/** The opcodes from here on belong to extensions, whose revisions add operands without a new name. */
const FIRST_EXTENSION_OPCODE = 4096;
/** Other sets are revised in the same way. */
const SETTLED_SETS: readonly string[] = ['GLSL.std.450', 'OpenCL.std'];

export const ANY_IDS: readonly OperandSpec[] = [{ kind: Kind.IdRef, quantifier: Quantifier.Many }];

/** Finds the kind of each operand word. The one place that knows how the grammar lays out an instruction. */
export class OperandDecoder {
  /** After `decode`, the kind of `words[start + i]` is `kinds[i]`. A pair shows as its two halves. */
  readonly kinds = new Uint16Array(MAX_INSTRUCTION_WORDS);
  /** After `decode`, how many words the grammar explains. The others are marked as literals. */
  knownWords = 0;
  private words: ArrayLike<number> = [];
  private op: Op = Op.Nop;
  private start = 0;
  private end = 0;
  private at = 0;
  private layout = Layout.Understood;
  private mayHaveGrown = false;

  constructor(private readonly context: OperandContext) {}

  /** Decodes `words[start..end)`, the operands after the result type and id. */
  decode(entry: GrammarEntry, words: ArrayLike<number>, start: number, end: number): Layout {
    this.words = words;
    this.op = entry.value;
    this.start = this.at = start;
    this.end = end;
    this.layout = Layout.Understood;
    this.mayHaveGrown = entry.value >= FIRST_EXTENSION_OPCODE;
    this.operands(entry.operands);
    if (this.hasMore()) this.layout = this.mayHaveGrown ? Layout.Unknown : Layout.ExtraOperand;
    this.knownWords = this.at - start;
    this.takeRest(Kind.LiteralInteger);
    return this.layout;
  }

  private hasMore(): boolean {
    return this.at < this.end && this.layout === Layout.Understood;
  }

  private operands(specs: readonly OperandSpec[]): void {
    for (let i = 0; i < specs.length && this.layout === Layout.Understood; i++) {
      const { kind, quantifier } = specs[i];
      if (quantifier === Quantifier.Many) {
        while (this.hasMore()) this.operand(kind);
      } else if (quantifier === Quantifier.One || this.at < this.end) {
        this.operand(kind);
      }
    }
  }

  private operand(kind: Kind): void {
    if (this.at >= this.end) this.layout = Layout.MissingOperand;
    else if (isIdKind(kind)) this.kinds[this.at++ - this.start] = kind;
    else this.literalOperand(kind);
  }

  private literalOperand(kind: Kind): void {
    const word = this.words[this.at];
    switch (kind) {
      case Kind.LiteralString: {
        const end = stringEnd(this.words, this.at, this.end);
        if (end < 0) this.layout = Layout.UnterminatedString;
        else this.take(kind, end - this.at);
        break;
      }
      case Kind.LiteralContextDependentNumber:
        this.take(kind, this.end - this.at);
        break;
      case Kind.PairLiteralIntegerIdRef:
        this.take(Kind.LiteralContextDependentNumber, this.context.selectorWords(this.words[this.start]));
        this.operand(Kind.IdRef);
        break;
      case Kind.LiteralExtInstInteger:
        this.take(kind, 1);
        this.extendedOperands(this.context.extendedSet(this.words[this.start]), word);
        break;
      case Kind.LiteralSpecConstantOpInteger:
        this.take(kind, 1);
        this.parameters(INSTRUCTIONS.get(word));
        break;
      default:
        this.tableOperand(kind);
    }
  }

  private extendedOperands(set: GrammarTable | undefined, number: number): void {
    const entry = set?.get(number);
    if (entry) this.operands(entry.operands);
    if (takesOnlyIds(set)) this.operands(ANY_IDS);
    else if (!set || !entry) this.layout = Layout.Unknown;
    else if (this.hasMore()) this.layout = SETTLED_SETS.includes(set.setName) ? Layout.ExtraOperand : Layout.Unknown;
  }

  private tableOperand(kind: Kind): void {
    const { category, bases, enumerants } = OPERAND_KINDS[kind];
    const word = this.words[this.at];
    if (category === 'Composite') {
      for (const base of bases) this.operand(base);
      return;
    }
    this.take(kind, 1);
    if (category === 'ValueEnum') this.enumerant(kind, enumerants.get(word));
    if (category !== 'BitEnum') return;
    for (let rest = word; rest !== 0; rest &= rest - 1) this.parameters(enumerants.get((rest & -rest) >>> 0));
  }

  private enumerant(kind: Kind, entry: GrammarEntry | undefined): void {
    if (entry) return this.operands(entry.operands);
    this.mayHaveGrown = true;
    // The opcode tells whether the parameters of a decoration or an execution mode are ids.
    if (kind !== Kind.Decoration && kind !== Kind.ExecutionMode) return;
    const areIds = this.op === Op.DecorateId || this.op === Op.ExecutionModeId || this.op === Op.MemberDecorateIdEXT;
    this.takeRest(areIds ? Kind.IdRef : Kind.LiteralInteger);
  }

  private parameters(entry: GrammarEntry | undefined): void {
    if (entry) this.operands(entry.operands);
    else if (this.hasMore()) this.layout = Layout.Unknown;
  }

  private take(kind: Kind, count: number): void {
    const index = this.at - this.start;
    this.kinds[index] = kind;
    if (count > 1) this.kinds.fill(CONTINUATION, index + 1, index + count);
    this.at += count;
  }

  private takeRest(kind: Kind): void {
    while (this.at < this.end) this.take(kind, 1);
  }
}
