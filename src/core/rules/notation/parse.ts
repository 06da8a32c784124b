import { FUNCTIONS } from './functions';
import { OPCODES } from './opcodes';
import { FLAGS, isComputed, type Call, type Node, type PatternRule } from './tree';
import { faultAt, typeNamed, typesOf } from './types';

const TOKEN = /:once\b|=>|[()[\]:=]|[^\s()[\]:=]+/g;
const LITERAL = /^(true|false|undef|\+-0|0x[\da-fA-F]+|-?(Infinity|\d+(\.\d+)?(e[-+]?\d+)?))$/;
const NAME = /^([a-z]\w*|[A-Z]\d*)$/;
const PATTERN_ONLY = ['undef', '+-0'];
const MAX_TOKENS = 500;
const MAX_CHOICES = 1000;

/** Reads the tokens of one choice of opcodes. */
class Parser {
  private at = 0;
  private isInPattern = true;
  private readonly names = new Set<string>();

  constructor(
    private readonly tokens: readonly string[],
    private readonly columns: readonly number[],
  ) {}

  rule(reason: string | undefined): PatternRule {
    const name = this.take('a name', (token) => /^\w[\w-]*$/.test(token));
    const types = this.take('int, float, bool, any, or widths such as f16,f32', typeNamed);
    const flags: string[] = [];
    if (this.accept('[')) {
      while (!this.accept(']')) flags.push(this.take(FLAG_WANTED, (token) => FLAGS.has(token)));
    }
    this.expect(':');
    const pattern = this.node();
    if (pattern.kind !== 'operation') throw faultAt(pattern.column, 'a pattern is an operation, such as (IAdd x 0)');
    this.expect('=>');
    this.isInPattern = false;
    const result = this.node();
    const conditions: Call[] = [];
    if (this.at < this.tokens.length) {
      this.take('"if", "for", "--" or the end', (token) => token === 'if');
      do conditions.push(this.condition());
      while (this.at < this.tokens.length);
    }
    return { name, types, flags, pattern, result, conditions, reason };
  }

  private condition(): Call {
    const node = this.node();
    if (node.kind === 'call' && 'holds' in node.callee) return node;
    throw faultAt(node.column, 'a condition is a predicate, such as (below x K)');
  }

  private node(): Node {
    const column = this.columns[this.at];
    let name: string | undefined;
    if (this.isInPattern && this.tokens[this.at + 1] === '=') {
      name = this.take('a new name', (token) => NAME.test(token) && !this.names.has(token));
      this.at++;
    }
    const node = this.accept('(') ? this.application(column, name) : this.leaf(column, name);
    if (name && (this.names.has(name) || name < 'a' !== (node.kind === 'literal')))
      throw faultAt(column, 'name an operation as in r=(IAdd x y), or a number as in K=0');
    if (node.name) this.names.add(node.name);
    return node;
  }

  private leaf(column: number, name: string | undefined): Node {
    const text = this.take('an operand', (token) => LITERAL.test(token) || (!name && NAME.test(token)));
    if (!this.isInPattern && PATTERN_ONLY.includes(text)) throw faultAt(column, `only a pattern may hold ${text}`);
    if (LITERAL.test(text)) return { kind: 'literal', column, name, text };
    if (!this.isInPattern && !this.names.has(text)) throw faultAt(column, `the pattern has no ${text}`);
    return { kind: text < 'a' ? 'constant' : 'variable', column, name: text };
  }

  private application(column: number, name: string | undefined): Node {
    const opcode = OPCODES.get(this.tokens[this.at]);
    const callee = this.isInPattern ? undefined : FUNCTIONS.get(this.tokens[this.at]);
    const head = this.take(
      `an opcode${this.isInPattern ? '' : ' or a function'} that rules know`,
      () => opcode ?? callee,
    );
    const isOnce = this.isInPattern && this.accept(':once');
    const operands: Node[] = [];
    while (this.at < this.tokens.length && this.tokens[this.at] !== '=>' && this.tokens[this.at] !== ')')
      operands.push(this.node());
    this.expect(')');
    const count = (opcode ?? callee)!.signature.length - 1;
    if (operands.length !== count)
      throw faultAt(column, `${head} takes ${count} operand${count > 1 ? 's' : ''}, not ${operands.length}`);
    if (opcode) return { kind: 'operation', column, name, opcode, operands, isOnce };
    const unknown = operands.find((operand) => operand.kind === 'operation' && !isComputed(operand));
    if (unknown) throw faultAt(unknown.column, `${head} takes names and constants`);
    return { kind: 'call', column, callee: callee!, operands };
  }

  private accept(token: string): boolean {
    return this.tokens[this.at] === token && ++this.at > 0;
  }

  private expect(token: string): void {
    if (!this.accept(token)) this.take(`"${token}"`, () => false);
  }

  private take(wanted: string, fits: (token: string) => unknown): string {
    const token = this.tokens.at(this.at);
    if (token === undefined || !fits(token))
      throw faultAt(this.columns[this.at], `expected ${wanted}, but found ${token ? `"${token}"` : 'the end'}`);
    this.at++;
    return token;
  }
}

const FLAG_WANTED = `"]" or one of ${[...FLAGS.keys()].join(' ')}`;

/** A line, read only as far as it takes to tell its choices apart: `A|B` is either, and `for a/b in A/B C/D` links them. */
export class Line {
  private readonly tokens: string[];
  private readonly columns: number[] = [];
  private readonly reason: string | undefined;
  private readonly linked: readonly string[] = [];
  private readonly links: readonly (readonly string[])[] = [[]];

  constructor(text: string) {
    const dashes = text.indexOf(' -- ');
    this.reason = dashes < 0 ? undefined : text.slice(dashes + 4).trim();
    const tokens: string[] = (this.tokens = (dashes < 0 ? text : text.slice(0, dashes)).match(TOKEN) ?? []);
    let end = 0;
    for (const token of tokens) this.columns.push((end = text.indexOf(token, end) + token.length) - token.length + 1);
    this.columns.push(end + 1);
    if (tokens.length > MAX_TOKENS) throw faultAt(this.columns[MAX_TOKENS], 'the rule is too long');
    const start = tokens.indexOf('for', 1);
    if (start < 0) return;
    const clause = tokens.splice(start);
    if (clause[2] !== 'in' || clause.length < 4) throw faultAt(this.columns[start], 'expected "for op in A B"');
    this.linked = clause[1].split('/');
    this.links = clause.slice(3).map((link) => link.split('/'));
    const odd = this.links.findIndex((link) => link.length !== this.linked.length);
    if (odd >= 0) throw faultAt(this.columns[start + 3 + odd], `expected one word for each of ${clause[1]}`);
  }

  /** One for each choice, or for those whose pattern starts with `root`. Their types are not checked. */
  rules(root?: string): PatternRule[] {
    const rootAt = this.tokens.indexOf('(') + 1;
    const rules: PatternRule[] = [];
    const choose = (tokens: string[], at: number): void => {
      while (at < tokens.length && !tokens[at].includes('|')) at++;
      if (at < tokens.length) for (const choice of tokens[at].split('|')) choose(tokens.with(at, choice), at + 1);
      else if (rules.push(new Parser(tokens, this.columns).rule(this.reason)) > MAX_CHOICES)
        throw faultAt(this.columns[rootAt], `the line has more than ${MAX_CHOICES} choices`);
    };
    for (const link of this.links) {
      const filled = (token: string): string => link[this.linked.indexOf(token)] ?? token;
      if (root && !filled(this.tokens[rootAt]).split('|').includes(root)) continue;
      const tokens = this.tokens.map(filled);
      if (root) tokens[rootAt] = root;
      choose(tokens, 0);
    }
    return rules;
  }
}

/** The rules that a line stands for. Throws an InputError that names the column. */
export function parseLine(text: string): PatternRule[] {
  const rules = new Line(text).rules();
  for (const rule of rules) typesOf(rule);
  return rules;
}
