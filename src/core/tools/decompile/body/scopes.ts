import { append } from '../../../base/maps';
import { countBelow } from '../../../ir/order';
import { join, Level, visitVariables, type Code, type Variable } from '../text/code';
import { Line } from '../text/part';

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
  readonly firstLine: number;
  /** The innermost that holds them all. */
  scope: Scope;
  /** If the first is an assignment in this scope, the line's code with the declaration in it. */
  readonly declaring?: { readonly scope: Scope; readonly code: (declaration: Code) => Code };
}

/** Collects the lines of a function, and declares each variable in the innermost scope that holds all its mentions. */
export class Scopes {
  readonly lines: Line[] = [];
  private readonly open: Scope[] = [];
  private readonly mentions = new Map<Variable, Mentions>();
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

  /** The next line assigns to a variable. If that is its first mention, it may declare it. */
  assigns(variable: Variable, code: (declaration: Code) => Code): void {
    const scope = this.current;
    if (this.mentions.has(variable)) this.note(variable);
    else this.mentions.set(variable, { firstLine: this.lines.length, scope, declaring: { scope, code } });
  }

  /** The first statement of the loop that is entered next reads what the round before it has computed. */
  carryOver(): void {
    this.carrying.add(this.lines.length);
  }

  foldFrom(first: number): void {
    this.folds.push([first, this.lines.length]);
  }

  finish(): Line[] {
    const inserted = new Map<number, Line[]>();
    for (const [variable, { firstLine, scope, declaring }] of this.mentions) {
      if (declaring?.scope === scope) {
        this.lines[firstLine].code = declaring.code(variable.declaration);
        continue;
      }
      const home = ((variable.persists || this.carrying.has(scope.firstLine)) && scope.outsideLoops) || scope;
      // The head of a loop is a scope without statements.
      const { starts, depth } = home.starts.length > 0 ? home : home.outer!;
      const at = starts[countBelow(starts.length, (index) => starts[index], firstLine + 1) - 1];
      const code = join([variable.declaration, ';'], Level.Assignment);
      code.form = 'declaration';
      append(inserted, at, new Line(code, variable.inst, depth));
    }
    const all: Line[] = [];
    const places = new Int32Array(this.lines.length + 1);
    for (const [index, line] of this.lines.entries()) {
      for (const declaration of inserted.get(index) ?? []) all.push(declaration);
      places[index] = all.push(line) - 1;
    }
    for (const [first, end] of this.folds) this.lines[first].foldLength = places[end - 1] - places[first];
    return all;
  }

  private readonly note = (variable: Variable): void => {
    const { open } = this;
    const known = this.mentions.get(variable);
    if (!known) this.mentions.set(variable, { firstLine: this.lines.length, scope: this.current });
    else if (open[known.scope.level] !== known.scope) {
      const levels = Math.min(known.scope.level, open.length);
      known.scope = open[countBelow(levels, (level) => open[level].firstLine, known.firstLine + 1) - 1];
    }
  };
}
