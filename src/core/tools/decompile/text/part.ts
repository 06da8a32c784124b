import { NO_INST, type Func, type Inst } from '../../../ir/handles';
import type { SourceLine, SourcePart, SourceToken } from './model';
import { join, token, type Code } from './code';
import { instructionsIn, tokensOf } from './tokens';

/** Deeper lines are not indented further, or the text would grow with the square of the depth. */
const MAX_DEPTH = 64;
const INDENTS = Array.from({ length: MAX_DEPTH + 1 }, (_, depth) => '    '.repeat(depth));

export class Line implements SourceLine {
  foldLength = 0;
  readonly depth: number;
  private hasFold = false;
  private knownInsts: Inst[] | undefined = undefined;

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

  /** Those that it shows. A bare declaration shows none. */
  get insts(): readonly Inst[] {
    return (this.knownInsts ??= this.code.form === 'declaration' ? [] : instructionsIn(this.code, this.inst));
  }

  /** An earlier listing may hold it with another length. */
  folding(length: number): Line {
    const line = this.hasFold && this.foldLength !== length ? new Line(this.code, this.inst, this.depth) : this;
    line.hasFold = true;
    line.foldLength = length;
    return line;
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

/** Tells for an instruction without a line of its own which other one stands for it, in lists that hold the two by turns. */
export type StandIns = readonly (readonly Inst[])[];

/** By instruction, the number of its line from 1. */
type Places = Int32Array | number[];
/** With fewer instructions, a table for the whole module would be a waste. */
const MIN_DENSE = 2000;

export class Listing implements SourcePart {
  private places: Places | undefined;

  constructor(
    readonly func: Func,
    readonly lines: readonly Line[],
    /** The range of the lines that only ask for an extension or declare an intrinsic. */
    readonly needs: readonly [start: number, end: number],
    /** All that it covers, in the module's order. */
    private readonly insts: readonly Inst[],
    private readonly standIns: StandIns,
    private readonly instLimit: number,
  ) {}

  lineOf(inst: Inst): number {
    return Math.max((this.places ??= this.findPlaces())[inst] ?? 0, 0) - 1;
  }

  /** Numbers are negative until the instruction is known to be of this part. */
  private findPlaces(): Places {
    const { lines, insts } = this;
    const places: Places = insts.length < MIN_DENSE ? [] : new Int32Array(this.instLimit);
    const bare: number[] = [];
    for (let index = 0; index < lines.length; index++) {
      const shown = lines[index].insts;
      for (let i = 0; i < shown.length; i++) places[shown[i]] ||= ~index;
      if (shown.length === 0) bare.push(index);
    }
    // A value is where it is computed, which may be after its bare declaration.
    for (const index of bare) places[lines[index].inst] ||= ~index;
    for (const pairs of this.standIns)
      for (let i = 0; i < pairs.length; i += 2) places[pairs[i]] ||= places[pairs[i + 1]];
    let following = Math.max(lines.length, 1);
    for (let index = insts.length - 1; index >= 0; index--)
      places[insts[index]] = following = -places[insts[index]] || following;
    return places;
  }
}
