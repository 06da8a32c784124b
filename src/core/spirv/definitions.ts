import { Op } from './generated/enums';
import { extendedSet, type GrammarEntry, type GrammarTable } from './grammar';
import type { OperandContext } from './operands';
import { decodeString } from './strings';

export interface NumberType {
  readonly kind: 'signed' | 'unsigned' | 'float';
  readonly width: number;
  /** The FPEncoding of a float that is not IEEE 754's. */
  readonly encoding?: number;
}

export function literalWordCount({ width }: NumberType): number {
  return Math.ceil(width / 32);
}

/** Where the operands after the result type and id begin, for the instruction that starts at `at`. */
export function operandStart(entry: GrammarEntry, at: number): number {
  return at + 1 + Number(entry.hasType) + Number(entry.hasResult);
}

/** The result id of the instruction that starts at `at`, or 0. */
export function resultId(entry: GrammarEntry, words: ArrayLike<number>, at: number): number {
  const index = entry.hasType ? 2 : 1;
  return entry.hasResult && index < words[at] >>> 16 ? words[at + index] : 0;
}

/** What must be known of earlier instructions to read a later one, for code that works on words and not on the IR. */
export class Definitions implements OperandContext {
  private readonly numberTypes = new Map<number, NumberType>();
  private readonly integerValues = new Map<number, NumberType>();
  private readonly sets = new Map<number, GrammarTable | undefined>();

  /** Takes note of the instruction that starts at `at`. */
  add(entry: GrammarEntry, words: ArrayLike<number>, at: number): void {
    const id = resultId(entry, words, at);
    if (!id) return;
    const op: Op = entry.value;
    const length = words[at] >>> 16;
    if (entry.hasType) {
      const type = this.numberTypes.get(words[at + 1]);
      if (type && type.kind !== 'float') this.integerValues.set(id, type);
    } else if (op === Op.TypeInt && length > 3) {
      this.numberTypes.set(id, { kind: words[at + 3] ? 'signed' : 'unsigned', width: words[at + 2] });
    } else if (op === Op.TypeFloat && length > 2) {
      this.numberTypes.set(id, {
        kind: 'float',
        width: words[at + 2],
        encoding: length > 3 ? words[at + 3] : undefined,
      });
    } else if (op === Op.ExtInstImport) {
      this.sets.set(id, extendedSet(decodeString(words, at + 2, at + length)));
    }
  }

  /** The type of the numbers in an OpConstant, OpSpecConstant or OpSwitch, which the word after the opcode decides. */
  literalType(op: Op, firstWord: number): NumberType | undefined {
    return (op === Op.Switch ? this.integerValues : this.numberTypes).get(firstWord);
  }

  selectorWords(selector: number): number {
    return (this.integerValues.get(selector)?.width ?? 32) > 32 ? 2 : 1;
  }

  isImported(setId: number): boolean {
    return this.sets.has(setId);
  }

  extendedSet(setId: number): GrammarTable | undefined {
    return this.sets.get(setId);
  }
}
