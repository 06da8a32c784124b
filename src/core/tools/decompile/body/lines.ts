import { NO_INST, type Inst } from '../../../ir/handles';
import { join, separated, token, visitVariables, type Code, type Part, type Variable } from '../text/code';
import { blankLine, Line } from '../text/part';
import { lineOf, Scopes } from './scopes';
import { BREAK, type If, type IfLines, type Loop, type Simple, type Statement, type Switch } from './statement';

/** Stands for a line that may turn out to declare its variable. */
const PENDING = blankLine();
const CLOSE = join(['}']);
const ELSE = join(['} else {']);

/** Writes statements as lines. What is still to be written waits on a stack, since constructs nest without bound. */
export class LineWriter {
  private readonly scopes = new Scopes();
  private readonly pending: (() => void)[] = [];

  write(statements: readonly Statement[]): Line[] {
    this.scopes.enter(1);
    this.list(statements, 1, 0);
    for (let next = this.pending.pop(); next; next = this.pending.pop()) next();
    return this.scopes.finish();
  }

  private line(parts: readonly Part[], inst: Inst, depth: number): number {
    return this.scopes.lines.push(new Line(join(parts), inst, depth)) - 1;
  }

  private list(statements: readonly Statement[], depth: number, from: number): void {
    const { scopes } = this;
    for (let index = from; index < statements.length; index++) {
      const statement = statements[index];
      scopes.startStatement();
      if (statement.kind === 'simple') this.simple(statement, depth);
      else if (statement.kind === 'mention') scopes.mention(statement.code);
      else if ('code' in statement) {
        scopes.mention(statement.code);
        this.line(statement.kind === 'jump' ? [statement.code, ';'] : [statement.code], statement.inst, depth);
      } else {
        this.pending.push(() => this.list(statements, depth, index + 1));
        if (statement.kind === 'if') this.branch(statement, depth, '');
        else if (statement.kind === 'loop') this.loop(statement, depth);
        else if (statement.kind === 'switch') this.cases(statement, depth);
        else if (statement.kind === 'disabled') this.disabled(statement.statements, depth);
        else this.pending.push(() => this.list(statement.statements, depth, 0));
        return;
      }
    }
  }

  private simple(statement: Simple, depth: number): void {
    const { scopes } = this;
    const variable = statement.target?.variable;
    for (const read of (statement.variables ??= variablesOf(statement))) scopes.note(read);
    if (variable && scopes.declares(variable, statement)) return void scopes.lines.push(PENDING);
    if (variable) scopes.note(variable);
    scopes.lines.push(lineOf(statement, depth));
  }

  /** The statements below line `first`, and then whatever `after` writes. */
  private block(
    first: number,
    statements: readonly Statement[],
    depth: number,
    after: () => void,
    isLoop = false,
  ): void {
    this.pending.push(() => {
      this.scopes.leave();
      this.scopes.foldFrom(first);
      after();
    });
    this.pending.push(() => {
      this.scopes.enter(depth + 1, isLoop);
      this.list(statements, depth + 1, 0);
    });
  }

  private branch(statement: If, depth: number, prefix: string): void {
    const { scopes } = this;
    const { then, otherwise, inst, written: known } = statement;
    const written =
      known?.depth === depth && known.prefix === prefix
        ? known
        : (statement.written = headOf(statement, depth, prefix));
    for (const variable of written.variables) scopes.note(variable);
    const first = scopes.lines.push(written.head) - 1;
    if (written.isOneLine) return;
    const close = (): void => void scopes.lines.push((written.end ??= new Line(CLOSE, inst, depth)));
    this.block(first, then, depth, () => {
      const next = otherwise.at(0);
      if (!next) close();
      else if (otherwise.length === 1 && next.kind === 'if') this.branch(next, depth, '} else ');
      else this.block(scopes.lines.push((written.middle ??= new Line(ELSE, inst, depth))) - 1, otherwise, depth, close);
    });
  }

  private loop({ attribute, condition, isTestedLast, start, steps, between, body, inst }: Loop, depth: number): void {
    const { scopes } = this;
    if (isTestedLast) {
      const close = (): void => {
        scopes.mention(condition!);
        this.line(['} while (', condition!, ');'], inst, depth);
      };
      return this.block(this.line([attribute, 'do {'], inst, depth), body, depth, close, true);
    }
    const stepCodes = steps.map((step) => ownedLine(step));
    const head = (first: Part): Code => {
      if (between) return join([attribute, 'for (bool ', between.flag, ' = false;; ', between.flag, ' = true) {']);
      if (steps.length === 0) return join([attribute, 'while (', condition ?? 'true', ') {']);
      return join([
        attribute,
        'for (',
        first,
        ...(condition ? ['; ', condition] : [';']),
        '; ',
        ...separated(stepCodes),
        ') {',
      ]);
    };
    if (start) scopes.mention(start.value!);
    scopes.enter(depth);
    if (
      start &&
      !scopes.declares(start.target!.variable!, start, (code) => head(ownedLine({ code, inst: start.inst })))
    )
      scopes.mention(start.target!);
    for (const code of condition ? [condition, ...stepCodes] : stepCodes) scopes.mention(code);
    const first = this.line([head(start ? ownedLine(start) : '')], inst, depth);
    const close = (): void => {
      scopes.leave();
      this.line(['}'], inst, depth);
    };
    if (!between) return this.block(first, body, depth, close, true);
    const flag = token('name', between.flag.text, between.flag.def);
    const again: If = { kind: 'if', inst, attribute: '', condition: flag, then: between.statements, otherwise: [] };
    scopes.carryOver();
    this.block(first, [again, ...body], depth, close, true);
  }

  private cases({ selector, cases, inst }: Switch, depth: number): void {
    this.scopes.mention(selector);
    const first = this.line(['switch (', selector, ') {'], inst, depth);
    const from = (index: number): void => {
      if (index === cases.length) {
        this.scopes.foldFrom(first);
        this.line(['}'], inst, depth);
        return;
      }
      const { labels, body } = cases[index];
      const last = labels.map((label) => this.line([label], inst, depth)).at(-1)!;
      // GLSL wants a statement after the last label.
      const isBare = index === cases.length - 1 && body.every(({ kind }) => kind === 'note' || kind === 'mention');
      this.block(last, isBare ? [...body, { kind: 'jump', inst, code: BREAK }] : body, depth, () => from(index + 1));
    };
    from(0);
  }

  private disabled(statements: readonly Statement[], depth: number): void {
    const first = this.line([token('directive', '#if 0 // no branch leads here')], NO_INST, 0);
    this.block(first, statements, depth - 1, () => void this.line([token('directive', '#endif')], NO_INST, 0));
  }
}

/** A statement's code, for a line that it shares with others. */
function ownedLine({ code, inst }: Pick<Simple, 'code' | 'inst'>): Code {
  const own = join([code]);
  own.inst = inst;
  return own;
}

/** But for the one that it assigns to as a whole. */
function variablesOf(statement: Simple): Variable[] {
  const { target, value } = statement;
  const variables: Variable[] = [];
  const add = (variable: Variable): void => void variables.push(variable);
  if (value) visitVariables(value, add);
  if (!target?.variable) visitVariables(target ?? statement.code, add);
  return variables;
}

function headOf({ attribute, condition, then, otherwise, inst }: If, depth: number, prefix: string): IfLines {
  const variables: Variable[] = [];
  visitVariables(condition, (variable) => void variables.push(variable));
  const only = then.at(0);
  const mayBeOneLine = !prefix && otherwise.length === 0 && then.length <= 1;
  const rest = !only ? ['{}'] : only.kind === 'jump' && !only.code.hasVariables ? [only.code, ';'] : undefined;
  const code = join([prefix, attribute, 'if (', condition, ') ', ...((mayBeOneLine && rest) || ['{'])]);
  const isOneLine = mayBeOneLine && rest !== undefined;
  return { prefix, depth, variables, head: new Line(code, inst, depth), isOneLine, middle: undefined, end: undefined };
}
