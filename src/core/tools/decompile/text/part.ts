import { NO_INST, type Func, type Inst } from '../../../ir/handles';
import type { SourceLine, SourcePart, SourceToken } from './model';
import { join, token, type Code } from './code';
import { tokensOf, visitInstructions } from './tokens';

/** Deeper lines are not indented further, or the text would grow with the square of the depth. */
const MAX_DEPTH = 64;
const INDENTS = Array.from({ length: MAX_DEPTH + 1 }, (_, depth) => '    '.repeat(depth));

export class Line implements SourceLine {
  foldLength = 0;
  readonly depth: number;

  constructor(
    public code: Code,
    readonly inst = NO_INST,
    depth = 0,
  ) {
    this.depth = Math.min(depth, MAX_DEPTH);
  }

  get text(): string {
    return this.code.text;
  }

  tokens(): SourceToken[] {
    return tokensOf(this.code, this.inst);
  }
}

export function blankLine(): Line {
  return new Line(join([]));
}

export function directive(text: string, inst = NO_INST): Line {
  return new Line(token('directive', text), inst);
}

/** Lines that the compiler is to skip. */
export function disabled(lines: readonly Line[], reason: string): Line[] {
  const first = directive(`#if 0 // ${reason}`);
  first.foldLength = lines.length;
  return [first, ...lines, directive('#endif')];
}

export function indented({ depth, text }: SourceLine): string {
  return INDENTS[depth] + text;
}

/** Tells for an instruction without a line of its own which other one stands for it, if any does. */
export type StandIns = ReadonlyMap<Inst, Inst>;

export class Listing implements SourcePart {
  private places: Map<Inst, number> | undefined;

  constructor(
    readonly func: Func,
    readonly lines: readonly Line[],
    /** The range of the lines that only ask for an extension or declare an intrinsic. */
    readonly needs: readonly [start: number, end: number],
    /** All that it covers, in the module's order. */
    private readonly insts: readonly Inst[],
    private readonly standIns: StandIns,
  ) {}

  lineOf(inst: Inst): number {
    return (this.places ??= this.findPlaces()).get(inst) ?? -1;
  }

  private findPlaces(): Map<Inst, number> {
    const shown = new Map<Inst, number>();
    const declared = new Map<Inst, number>();
    for (const [index, line] of this.lines.entries()) {
      visitInstructions(line.code, (inst) => shown.has(inst) || shown.set(inst, index));
      // A value is where it is computed, which may be after its bare declaration.
      const places = line.code.form === 'declaration' ? declared : shown;
      if (!places.has(line.inst)) places.set(line.inst, index);
    }
    const own = (inst: Inst): number | undefined => shown.get(inst) ?? declared.get(inst);
    const places = new Map<Inst, number>();
    let following = Math.max(this.lines.length - 1, 0);
    for (const inst of this.insts.toReversed()) {
      const standIn = this.standIns.get(inst);
      places.set(inst, (following = own(inst) ?? (standIn && own(standIn)) ?? following));
    }
    return places;
  }
}
