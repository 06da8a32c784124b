import { HEADER_WORDS } from '../binary';
import { Definitions, operandStart, resultId } from '../definitions';
import { Kind } from '../generated/enums';
import { INSTRUCTIONS, isIdKind, OPERAND_KINDS, Quantifier, type GrammarEntry } from '../grammar';
import { declaresNovelty } from '../novelty';
import { CONTINUATION, Layout, LAYOUT_FAULTS, OperandDecoder } from '../operands';
import { decodeString } from '../strings';
import { FriendlyNames } from './friendly-names';
import { FLOAT32, formatNumber } from './numbers';

export interface Token {
  readonly kind: 'result' | 'opcode' | 'id' | 'number' | 'string' | 'enumerant';
  /** As it is printed: an id with its %, a string with its quotes. The = after a result is not a token. */
  readonly text: string;
  readonly id?: number;
}

export interface PrinterOptions {
  /** Numbers instead of friendly names. */
  readonly rawIds?: boolean;
  /** Names, without the %, that go before any other. */
  readonly names?: ReadonlyMap<number, string>;
}

/** Joins tokens into a line whose opcode starts `indent` characters in, if the result leaves room. */
export function joinTokens(tokens: readonly Token[], indent = 0): string {
  const hasResult = tokens[0].kind === 'result';
  let line = (hasResult ? `${tokens[0].text} = ` : '').padStart(indent) + tokens[Number(hasResult)].text;
  for (let i = Number(hasResult) + 1; i < tokens.length; i++) line += ` ${tokens[i].text}`;
  return line;
}

/**
 * Prints single instructions of one module, as spirv-dis does. What has no spelling, such as an enumerant newer than
 * the grammar, comes out as raw words that assemble to the same instruction.
 */
export class Printer {
  /** What is wrong with the instruction that was printed last, if it is malformed. */
  fault: string | undefined;
  /** Every operand so far that came out as a raw word. */
  readonly rawWords = new Set<number>();

  private readonly definitions = new Definitions();
  private readonly decoder = new OperandDecoder(this.definitions);
  private readonly names: FriendlyNames;
  private readonly isNovel: boolean;

  constructor(words: Uint32Array, { rawIds = false, names }: PrinterOptions = {}) {
    this.isNovel = declaresNovelty(words);
    this.names = new FriendlyNames(this.definitions);
    names?.forEach((name, id) => this.names.suggest(id, name));
    for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16 || 1) this.add(words, at, rawIds);
  }

  /** Takes note of one more instruction, as if it stood at the end of the module. */
  add(words: Uint32Array, at: number, rawIds = false): void {
    const entry = INSTRUCTIONS.get(words[at] & 0xffff);
    if (!entry) return;
    this.definitions.add(entry, words, at);
    if (!rawIds) this.names.add(entry, words, at);
    else if (entry.hasResult) this.names.keepNumber(resultId(entry, words, at));
  }

  /** Without the %. */
  name(id: number): string {
    return this.names.get(id);
  }

  /** The instruction that starts at `words[at]`, without indentation. */
  line(words: ArrayLike<number>, at = 0): string {
    return joinTokens(this.tokens(words, at));
  }

  tokens(words: ArrayLike<number>, at = 0): Token[] {
    const end = at + (words[at] >>> 16);
    const entry = INSTRUCTIONS.get(words[at] & 0xffff);
    this.fault = undefined;
    if (!entry) return this.unknownTokens(words, at, end);
    const start = operandStart(entry, at);
    const layout = start > end ? Layout.MissingOperand : this.decoder.decode(entry, words, start, end);
    const fault = layout === Layout.ExtraOperand && this.isNovel ? undefined : LAYOUT_FAULTS[layout];
    if (fault) this.fault = `${entry.name} ${fault}`;
    const rawStart = start + this.spelledWords(entry, end - start);
    if (fault || rawStart < start) return this.unknownTokens(words, at, end);

    const tokens: Token[] = [];
    if (entry.hasResult) tokens.push(this.idToken('result', words[start - 1]));
    tokens.push({ kind: 'opcode', text: entry.name });
    if (entry.hasType) tokens.push(this.idToken('id', words[at + 1]));
    const { kinds } = this.decoder;
    let isRaw = false;
    for (let from = start, to = start + 1; from < end; from = to++) {
      const kind: Kind = kinds[from - start];
      if (isIdKind(kind) && from < rawStart) {
        tokens.push(this.idToken('id', words[from]));
        continue;
      }
      while (to < end && kinds[to - start] === (CONTINUATION as number)) to++;
      // The assembler stops reading by the grammar at the first raw word, so all later literals are raw too.
      const token: Token | undefined =
        isRaw || from >= rawStart ? undefined : this.literalToken(kind, words, at, from, to);
      isRaw = !token;
      if (token) tokens.push(token);
      else for (let i = from; i < to; i++) tokens.push(this.rawToken('!', words[i]));
    }
    return tokens;
  }

  /**
   * How many of the operand words just decoded may be spelled out. A raw word after a whole instruction would begin
   * the next, so the last operand that the grammar explains is raw too; -1 if there is none.
   */
  private spelledWords({ operands }: GrammarEntry, count: number): number {
    const { kinds, knownWords } = this.decoder;
    if (knownWords === count || operands.at(-1)?.quantifier === Quantifier.Many) return knownWords;
    let last = knownWords - 1;
    while (kinds[last] === (CONTINUATION as number)) last--;
    return last;
  }

  private unknownTokens(words: ArrayLike<number>, at: number, end: number): Token[] {
    const tokens: Token[] = [{ kind: 'opcode', text: `OpUnknown(${words[at] & 0xffff}, ${end - at})` }];
    for (let i = at + 1; i < end; i++) tokens.push(this.rawToken('', words[i]));
    return tokens;
  }

  private rawToken(prefix: string, word: number): Token {
    this.rawWords.add(word);
    return { kind: 'number', text: `${prefix}${word}` };
  }

  private idToken(kind: 'result' | 'id', id: number): Token {
    return { kind, text: `%${this.names.get(id)}`, id };
  }

  /** The operand in `words[from..to)` of the instruction at `at`; undefined if it has no spelling. */
  private literalToken(kind: Kind, words: ArrayLike<number>, at: number, from: number, to: number): Token | undefined {
    const word = words[from];
    switch (kind) {
      case Kind.LiteralInteger:
        return tokenOf('number', String(word));
      case Kind.LiteralFloat:
        return tokenOf('number', formatNumber(words, from, to, FLOAT32));
      case Kind.LiteralContextDependentNumber: {
        const type = this.definitions.literalType(words[at] & 0xffff, words[at + 1]);
        return tokenOf('number', type && formatNumber(words, from, to, type));
      }
      case Kind.LiteralString: {
        const text = decodeString(words, from, to);
        return text.includes('\ufffd') ? undefined : tokenOf('string', `"${text.replace(/["\\]/g, '\\$&')}"`);
      }
      case Kind.LiteralExtInstInteger: {
        const name = this.definitions.extendedSet(words[from - 1])?.get(word)?.name;
        return tokenOf('enumerant', name) ?? tokenOf('number', String(word));
      }
      case Kind.LiteralSpecConstantOpInteger:
        return tokenOf('enumerant', INSTRUCTIONS.get(word)?.name.slice('Op'.length));
      default:
        return tokenOf('enumerant', enumerantText(kind, word));
    }
  }
}

function tokenOf(kind: Token['kind'], text: string | undefined): Token | undefined {
  return text === undefined ? undefined : { kind, text };
}

function enumerantText(kind: Kind, word: number): string | undefined {
  const { category, enumerants } = OPERAND_KINDS[kind];
  if (category !== 'BitEnum' || word === 0) return enumerants.get(word)?.name;
  const flags: (string | undefined)[] = [];
  for (let rest = word; rest !== 0; rest &= rest - 1) flags.push(enumerants.get((rest & -rest) >>> 0)?.name);
  return flags.includes(undefined) ? undefined : flags.join('|');
}
