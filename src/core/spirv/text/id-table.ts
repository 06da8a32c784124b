import { Lexer, quoted } from './lexer';

const ID = /^%\w+$/;
/** The bound, which is above every id, must fit in a word. */
const MAX_ID = 0xfffffffe;
const PERCENT = 37;
const ZERO = 48;

/** The number that a token such as %12 spells, without leading zeros; otherwise -1. */
function numberOf(token: string): number {
  if (token.length < 2 || token.charCodeAt(0) !== PERCENT) return -1;
  let number = 0;
  for (let i = 1; i < token.length; i++) {
    const digit = token.charCodeAt(i) - ZERO;
    if (digit < 0 || digit > 9 || (i > 1 && number === 0)) return -1;
    number = number * 10 + digit;
  }
  return number;
}

function numericIdsOf(text: string): Set<number> {
  const numbers = new Set<number>();
  for (const lexer = new Lexer(text); lexer.token; lexer.advance()) numbers.add(numberOf(lexer.token));
  return numbers;
}

interface TextId {
  readonly token: string;
  readonly id: number;
  readonly firstMention: number;
  isDefined: boolean;
  isAmongRawWords: boolean;
}

/** Numbers the ids of a text in the order of their first mention, as spirv-as does. */
export class IdTable {
  bound = 1;
  private next = 1;
  private readonly all: TextId[] = [];
  /** Places in `all`, from 1. Most ids in a large text are numbers, and those are found without hashing. */
  private readonly byNumber: Int32Array;
  private readonly byToken = new Map<string, number>();
  /** The numbers that ids such as %12 keep. */
  private readonly preserved: ReadonlySet<number> | undefined;
  private redefinition: { token: string; offset: number } | undefined;

  constructor(
    private readonly lexer: Lexer,
    preserveNumericIds: boolean,
    /** Ids that raw words may define or use by number. No name gets one of them. */
    private readonly rawIds: ReadonlySet<number>,
  ) {
    this.byNumber = new Int32Array(lexer.text.length >> 3);
    this.preserved = preserveNumericIds ? new Set([...numericIdsOf(lexer.text), ...rawIds]) : undefined;
    for (const id of rawIds) this.bound = Math.max(this.bound, id + 1);
  }

  use(token: string, offset: number): number {
    return this.find(token, offset).id;
  }

  define(token: string, offset: number): number {
    const found = this.find(token, offset);
    if (found.isDefined) this.redefinition ??= { token, offset };
    found.isDefined = true;
    return found.id;
  }

  /** For an id among raw words, where a definition looks like a use. */
  assumeDefined(token: string, offset: number): void {
    this.find(token, offset).isAmongRawWords = true;
  }

  checkDefinitions(): void {
    const { lexer, redefinition } = this;
    if (redefinition) throw lexer.error(`${quoted(redefinition.token)} is defined twice`, redefinition.offset);
    const missing = this.all.find(
      ({ id, isDefined, isAmongRawWords }) => !isDefined && !isAmongRawWords && !this.rawIds.has(id),
    );
    if (missing) throw lexer.error(`undefined id ${quoted(missing.token)}`, missing.firstMention);
  }

  /** By name, without the %. */
  toMap(): Map<string, number> {
    return new Map(this.all.map(({ token, id }) => [token.slice(1), id]));
  }

  private find(token: string, offset: number): TextId {
    const number = numberOf(token);
    const isListed = number >= 0 && number < this.byNumber.length;
    const place = isListed ? this.byNumber[number] : this.byToken.get(token);
    if (place) return this.all[place - 1];

    if (number < 0 && !ID.test(token)) {
      throw this.lexer.error(`${quoted(token)} is not an id: only letters, digits and _ may follow the %`, offset);
    }
    while (this.preserved?.has(this.next)) this.next++;
    const id = this.preserved && number >= 0 ? number : this.next++;
    if (id < 1 || id > MAX_ID) throw this.lexer.error(`${quoted(token)} is outside the ids 1 to ${MAX_ID}`, offset);
    this.bound = Math.max(this.bound, id + 1);
    const added: TextId = { token, id, firstMention: offset, isDefined: false, isAmongRawWords: false };
    this.all.push(added);
    if (isListed) this.byNumber[number] = this.all.length;
    else this.byToken.set(token, this.all.length);
    return added;
  }
}
