import { MAX_INSTRUCTION_WORDS } from '../../base/limits';
import { Definitions, type NumberType } from '../definitions';
import { Kind, Op } from '../generated/enums';
import { INSTRUCTIONS, isIdKind, OPERAND_KINDS, Quantifier, type GrammarEntry, type OperandSpec } from '../grammar';
import { ANY_IDS } from '../operands';
import { encodeString } from '../strings';
import type { IdTable } from './id-table';
import { quoted, type Lexer } from './lexer';
import { describeNumberType, FLOAT32, INT32, parseNumber, UINT32 } from './numbers';

const SMALL_DECIMAL = /^(?:0|[1-9]\d{0,8})$/;

/** Turns the lexer's tokens into the words of instructions, as the grammar directs. */
export class InstructionParser {
  /** The numbers among raw operands, any of which may be an id. */
  readonly rawNumbers = new Set<number>();
  private readonly definitions = new Definitions();
  /** Where the current instruction starts in `words`, and its opcode's name. */
  private at = 0;
  private name = '';
  /** After a `!` immediate the grammar no longer applies to the rest of the instruction. */
  private isRaw = false;

  constructor(
    private readonly lexer: Lexer,
    private readonly ids: IdTable,
    private readonly words: number[],
  ) {}

  /** Appends one instruction, or as many as a run of raw words holds. */
  parse(): void {
    const { lexer, words } = this;
    this.at = words.length;
    this.isRaw = false;
    if (lexer.token === 'OpUnknown' || lexer.token[0] === '!') this.rawInstructions();
    else this.instruction();
  }

  private rawInstructions(): void {
    const { lexer, words } = this;
    const offset = lexer.start;
    this.name = 'raw words';
    if (lexer.token === 'OpUnknown') this.unknownInstruction();
    else while (lexer.atOperand()) this.rawOperand();

    for (let at = this.at; at < words.length; at += words[at] >>> 16) {
      const length = words[at] >>> 16;
      if (length === 0 || at + length > words.length) {
        throw lexer.error(`the instruction's word count is ${length}, but it has ${words.length - at}`, offset);
      }
      const entry = INSTRUCTIONS.get(words[at] & 0xffff);
      if (entry) this.definitions.add(entry, words, at);
    }
  }

  private instruction(): void {
    const { lexer, words } = this;
    const offset = lexer.start;
    const result = lexer.atResult() ? lexer.advance() : '';
    if (result) lexer.advance();
    const entry = this.opcode(result);
    words.push(entry.value);
    if (entry.hasType) this.operand(Kind.IdResultType);
    if (entry.hasResult) words.push(this.ids.define(result, offset));
    this.operands(entry.operands);
    while (this.isRaw && lexer.atOperand()) this.rawOperand();

    const length = words.length - this.at;
    if (length > MAX_INSTRUCTION_WORDS) {
      throw lexer.error(`${this.name} has ${length} words, over the limit of ${MAX_INSTRUCTION_WORDS}`, offset);
    }
    words[this.at] += length * 0x10000;
    this.definitions.add(entry, words, this.at);
  }

  private opcode(result: string): GrammarEntry {
    const { lexer } = this;
    if (!lexer.atOpcode())
      throw lexer.expected(result || !this.name ? 'an opcode' : `an instruction after ${this.name}`);
    this.name = lexer.token;
    if (this.name === 'OpUnknown') throw lexer.error('OpUnknown takes its result id as an operand');
    const entry = INSTRUCTIONS.named(this.name);
    if (!entry) throw lexer.error(`unknown opcode ${quoted(this.name)}`);
    if (entry.hasResult && !result) throw lexer.error(`${this.name} needs a result id: write %name = ${this.name}`);
    if (!entry.hasResult && result) throw lexer.error(`${this.name} has no result to assign to ${quoted(result)}`);
    lexer.advance();
    return entry;
  }

  /** `OpUnknown(opcode, word count) operands` */
  private unknownInstruction(): void {
    this.name = this.lexer.advance();
    const op = this.halfWordAfter('(');
    const length = this.halfWordAfter(',');
    this.skip(')');
    this.words.push(length * 0x10000 + op);
    while (this.words.length < this.at + length && this.lexer.atOperand()) this.rawOperand();
  }

  private halfWordAfter(punctuation: string): number {
    this.skip(punctuation);
    this.number({ kind: 'unsigned', width: 16 });
    return this.words.pop() ?? 0;
  }

  private skip(punctuation: string): void {
    if (this.lexer.token !== punctuation) throw this.lexer.expected(`'${punctuation}' in ${this.name}`);
    this.lexer.advance();
  }

  private rawOperand(): void {
    const { lexer } = this;
    if (lexer.token[0] === '%') {
      // An instruction with a named opcode has its result in front, and only uses among its operands.
      if (!this.isRaw) this.ids.assumeDefined(lexer.token, lexer.start);
      this.id();
    } else if (lexer.token[0] === '"') this.string();
    else this.rawNumber();
  }

  private rawNumber(mayBeId = true): void {
    const { lexer } = this;
    const { token } = lexer;
    const literal =
      token[0] === '!'
        ? parseNumber(token.slice(1), UINT32)
        : (parseNumber(token, UINT32) ?? parseNumber(token, INT32) ?? parseNumber(token, FLOAT32));
    if (!literal) throw lexer.expected('a 32-bit number, a string or an id among raw words');
    this.words.push(literal[0]);
    if (mayBeId) this.rawNumbers.add(literal[0]);
    lexer.advance();
  }

  private operands(specs: readonly OperandSpec[]): void {
    for (const { kind, quantifier } of specs) {
      if (quantifier === Quantifier.Many) {
        while (!this.isRaw && this.lexer.atOperand()) this.operand(kind);
      } else if (quantifier === Quantifier.One || this.lexer.atOperand()) {
        this.operand(kind);
      }
    }
  }

  private operand(kind: Kind): void {
    const { lexer } = this;
    if (this.isRaw) return;
    if (!lexer.atOperand()) {
      const cause = `${this.name} ends before its ${OPERAND_KINDS[kind].name} operand`;
      throw lexer.error(lexer.token ? cause : `the text is truncated: ${cause}`, lexer.previousEnd);
    }
    if (lexer.token[0] === '!') {
      this.isRaw = true;
      this.rawNumber(isIdKind(OPERAND_KINDS[kind].bases.at(0) ?? kind));
    } else if (isIdKind(kind)) this.id();
    else this.literalOperand(kind);
  }

  private literalOperand(kind: Kind): void {
    switch (kind) {
      case Kind.LiteralInteger:
        this.number(UINT32);
        break;
      case Kind.LiteralFloat:
        this.number(FLOAT32);
        break;
      case Kind.LiteralString:
        this.string();
        break;
      case Kind.LiteralContextDependentNumber:
        this.typedNumber();
        break;
      case Kind.PairLiteralIntegerIdRef:
        this.typedNumber();
        this.operand(Kind.IdRef);
        break;
      case Kind.LiteralExtInstInteger:
        this.extendedInstruction();
        break;
      case Kind.LiteralSpecConstantOpInteger:
        this.namedEntry(INSTRUCTIONS.named(`Op${this.lexer.token}`), 'an opcode without its Op');
        break;
      default:
        this.tableOperand(kind);
    }
  }

  private tableOperand(kind: Kind): void {
    const { name, category, bases, enumerants } = OPERAND_KINDS[kind];
    if (category === 'Composite') for (const base of bases) this.operand(base);
    else if (category === 'BitEnum') this.mask(kind);
    else this.namedEntry(enumerants.named(this.lexer.token), `a name of ${name}`);
  }

  private id(): void {
    const { lexer } = this;
    if (lexer.token[0] !== '%') throw lexer.expected(`an id in ${this.name}`);
    this.words.push(this.ids.use(lexer.token, lexer.start));
    lexer.advance();
  }

  private number(type: NumberType): void {
    const { lexer } = this;
    if (type === UINT32 && SMALL_DECIMAL.test(lexer.token)) {
      this.words.push(Number(lexer.token));
    } else {
      const literal = parseNumber(lexer.token, type);
      if (!literal) throw lexer.expected(`${describeNumberType(type)} in ${this.name}`);
      this.words.push(...literal);
    }
    lexer.advance();
  }

  private typedNumber(): void {
    const op: Op = this.words[this.at];
    const type = this.definitions.literalType(op, this.words[this.at + 1]);
    const needed = op === Op.Switch ? 'its selector to be an integer' : 'its type to be an integer or float type';
    if (!type) throw this.lexer.error(`${this.name} needs ${needed} that is defined earlier`);
    this.number(type);
  }

  private string(): void {
    const { lexer } = this;
    if (lexer.token[0] !== '"') throw lexer.expected(`a quoted string in ${this.name}`);
    if (lexer.token === '"') throw lexer.error('the text is truncated: this string has no closing quote');
    if (lexer.token.includes('\0')) throw lexer.error('a string cannot hold a NUL character');
    if (lexer.token.includes('\ufffd')) {
      throw lexer.error('this string is not valid UTF-8 or holds U+FFFD; save the file as UTF-8');
    }
    for (const word of encodeString(lexer.advance().slice(1, -1).replace(/\\(.)/gs, '$1'))) this.words.push(word);
  }

  private namedEntry(entry: GrammarEntry | undefined, description: string): void {
    if (!entry) throw this.lexer.expected(`${description} in ${this.name}`);
    this.words.push(entry.value);
    this.lexer.advance();
    this.operands(entry.operands);
  }

  private mask(kind: Kind): void {
    const { name, enumerants } = OPERAND_KINDS[kind];
    let mask = 0;
    for (const flag of this.lexer.token.split('|')) {
      const entry = enumerants.named(flag);
      if (!entry) throw this.lexer.error(`expected a flag of ${name} in ${this.name}, found ${quoted(flag)}`);
      mask |= entry.value;
    }
    this.words.push(mask >>> 0);
    this.lexer.advance();
    // Parameters follow in the order of the bits, however the flags were written.
    for (let rest = mask; rest !== 0; rest &= rest - 1)
      this.operands(enumerants.get((rest & -rest) >>> 0)?.operands ?? []);
  }

  private extendedInstruction(): void {
    const { lexer, words } = this;
    const setId = words[words.length - 1];
    if (!this.definitions.isImported(setId)) throw lexer.error(`${this.name} needs a set that is imported earlier`);
    const set = this.definitions.extendedSet(setId);
    if (/^\d/.test(lexer.token)) {
      this.number(UINT32);
      this.operands(set?.get(words[words.length - 1])?.operands ?? ANY_IDS);
    } else this.namedEntry(set?.named(lexer.token), 'an instruction of the imported set');
  }
}
