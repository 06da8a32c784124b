import { countBelow } from '../../../ir/order';
import { join, Level, visitVariables, type Code, type Variable } from '../text/code';
import { Line } from '../text/part';
import type { Simple } from './statement';

interface Scope {
  readonly outer: Scope | undefined;
  readonly level: number;
  readonly depth: number;
  /** The first line of each of its statements. */
  readonly starts: number[];
  readonly firstLine: number;
  /** The scope that holds the outermost loop around this one, if there is one. */
  readonly outsideLoops: Scope | undefined;
}

interface Mentions {
  readonly variable: Variable;
  readonly firstLine: number;
  /** The innermost that holds them all. */
  scope: Scope;
  /** The first, if that is an assignment, and the scope that it stands in. */
  readonly first: Simple | undefined;
  readonly firstScope: Scope;
  /** Makes the line of that assignment, unless it is a statement of its own. */
  readonly around: ((code: Code) => Code) | undefined;
}

/** Collects the lines of a function, and declares each variable in the innermost scope that holds all its mentions. */
export class Scopes {
  readonly lines: Line[] = [];
  private readonly open: Scope[] = [];
  private readonly mentions: Mentions[] = [];
  /** For each range that can be folded, its first line and the line that ends it. */
  private readonly folds: [number, number][] = [];
  /** The first lines of the loop bodies that `carryOver` was told of. */
  private readonly carrying = new Set<number>();

  get current(): Scope {
    return this.open[this.open.length - 1];
  }

  enter(depth: number, isLoop = false): void {
    const outer = this.open.at(-1);
    const outsideLoops = outer?.outsideLoops ?? (isLoop ? outer : undefined);
    this.open.push({ outer, level: this.open.length, depth, starts: [], firstLine: this.lines.length, outsideLoops });
  }

  leave(): void {
    this.open.pop();
  }

  startStatement(): void {
    this.current.starts.push(this.lines.length);
  }

  /** Notes the variables of code that will be on the next line. */
  mention(code: Code): void {
    visitVariables(code, this.note);
  }

  /** The next line assigns to a variable. True if that is its first mention: then `finish` gives the line its code. */
  declares(variable: Variable, first?: Simple, around?: (code: Code) => Code): boolean {
    if (this.mentionsOf(variable)) return false;
    const scope = this.current;
    variable.number = this.mentions.length;
    this.mentions.push({ variable, firstLine: this.lines.length, scope, first, firstScope: scope, around });
    return true;
  }

  /** The first statement of the loop that is entered next reads what the round before it has computed. */
  carryOver(): void {
    this.carrying.add(this.lines.length);
  }

  foldFrom(first: number): void {
    this.folds.push([first, this.lines.length]);
  }

  finish(): Line[] {
    const inserted = new Array<Line[] | undefined>(this.lines.length);
    for (const { variable, firstLine, scope, first, firstScope, around } of this.mentions) {
      const isHome = firstScope === scope;
      if (first && around)
        this.lines[firstLine].code = around(
          join(isHome ? [variable.declaration(), ' = ', first.value!] : [first.code]),
        );
      else if (first) this.lines[firstLine] = (isHome ? declaringLineOf : lineOf)(first, firstScope.depth);
      if (first && isHome) continue;
      const isSetFirst = around !== undefined && firstScope.outer === scope;
      const carries = (variable.persists && !isSetFirst) || this.carrying.has(scope.firstLine);
      const home = (carries && scope.outsideLoops) || scope;
      // The head of a loop is a scope without statements.
      const { starts, depth } = home.starts.length > 0 ? home : home.outer!;
      const at = starts[countBelow(starts.length, (index) => starts[index], firstLine + 1) - 1];
      (inserted[at] ??= []).push(bareLineOf(variable, depth));
    }
    const all: Line[] = [];
    const places = new Int32Array(this.lines.length + 1);
    for (let index = 0; index < this.lines.length; index++) {
      inserted[index]?.forEach((declaration) => all.push(declaration));
      places[index] = all.push(this.lines[index]) - 1;
    }
    for (const [first, end] of this.folds)
      all[places[first]] = this.lines[first].folding(places[end - 1] - places[first]);
    return all;
  }

  private mentionsOf(variable: Variable): Mentions | undefined {
    const known = variable.number < this.mentions.length ? this.mentions[variable.number] : undefined;
    return known?.variable === variable ? known : undefined;
  }

  readonly note = (variable: Variable): void => {
    const { open } = this;
    const known = this.mentionsOf(variable);
    if (!known) this.declares(variable);
    else if (open[known.scope.level] !== known.scope) {
      const levels = Math.min(known.scope.level, open.length);
      known.scope = open[countBelow(levels, (level) => open[level].firstLine, known.firstLine + 1) - 1];
    }
  };
}

export function lineOf(statement: Simple, depth: number): Line {
  const { line, inst } = statement;
  return line?.depth === depth ? line : (statement.line = new Line(join([statement.code, ';']), inst, depth));
}

function declaringLineOf(statement: Simple, depth: number): Line {
  const { declaringLine, target, value, inst } = statement;
  if (declaringLine?.depth === depth) return declaringLine;
  return (statement.declaringLine = new Line(join([target!.variable!.declaration(), ' = ', value!, ';']), inst, depth));
}

const bareLines = new WeakMap<Variable, Line>();

function bareLineOf(variable: Variable, depth: number): Line {
  const known = bareLines.get(variable);
  if (known?.depth === depth) return known;
  const line = new Line(join([variable.declaration(), ';'], Level.Assignment), variable.inst, depth);
  line.code.form = 'declaration';
  bareLines.set(variable, line);
  return line;
}
