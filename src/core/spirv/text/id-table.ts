import { Lexer, quoted } from './lexer';

const ID = /^%\w+$/;
const NUMERIC_ID = /^%(?:0|[1-9]\d*)$/;
/** The bound, which is above every id, must fit in a word. */
const MAX_ID = 0xfffffffe;

/** Numbers the ids of a text in the order of their first mention, as spirv-as does. */
export class IdTable {
  /** By name, without the %. */
  readonly ids = new Map<string, number>();
  bound = 1;
  private next = 1;
  /** The offset of each id's first mention, in the order of `ids`. */
  private readonly firstMentions: number[] = [];
  private readonly defined = new Set<number>();
  private redefinition: { token: string; offset: number } | undefined;

  /** `preserved` holds the numbers that ids such as %12 keep. */
  constructor(
    private readonly lexer: Lexer,
    private readonly preserved?: ReadonlySet<number>,
  ) {}

  use(token: string, offset: number): number {
    const name = token.slice(1);
    return this.ids.get(name) ?? this.add(token, name, offset);
  }

  define(token: string, offset: number): number {
    const id = this.use(token, offset);
    if (this.defined.has(id)) this.redefinition ??= { token, offset };
    this.defined.add(id);
    return id;
  }

  /** For an id among raw words, where a definition looks like a use. */
  assumeDefined(id: number): void {
    this.defined.add(id);
  }

  checkDefinitions(): void {
    if (this.redefinition) {
      throw this.lexer.error(`${quoted(this.redefinition.token)} is defined twice`, this.redefinition.offset);
    }
    let index = 0;
    for (const [name, id] of this.ids) {
      if (!this.defined.has(id))
        throw this.lexer.error(`undefined id ${quoted(`%${name}`)}`, this.firstMentions[index]);
      index++;
    }
  }

  private add(token: string, name: string, offset: number): number {
    if (!ID.test(token)) {
      throw this.lexer.error(`${quoted(token)} is not an id: letters, digits and _ must follow the %`, offset);
    }
    while (this.preserved?.has(this.next)) this.next++;
    const id = this.preserved && NUMERIC_ID.test(token) ? Number(name) : this.next++;
    if (id < 1 || id > MAX_ID) throw this.lexer.error(`${quoted(token)} is outside the ids 1 to ${MAX_ID}`, offset);
    this.ids.set(name, id);
    this.firstMentions.push(offset);
    this.bound = Math.max(this.bound, id + 1);
    return id;
  }
}

export function numericIdsOf(text: string): Set<number> {
  const numbers = new Set<number>();
  for (const lexer = new Lexer(text); lexer.token; lexer.advance()) {
    if (NUMERIC_ID.test(lexer.token)) numbers.add(Number(lexer.token.slice(1)));
  }
  return numbers;
}
