import type { Printer } from '../spirv/text/printer';
import { alignByUid } from './alignment';
import { Comparison } from './comparison';
import type { PassSteps } from './pass-steps';
import type { Edits } from '../ir/replay';
import { NEAR_WORDS, Stage, type Names } from './stage';

/**
 * The modules before and after one step of a session. Both stay in memory, and another step costs what lies between.
 * A comparison that it gives holds until it is asked for the next. After an error it is spoilt.
 */
export class LiveCursor {
  private readonly after: Stage;
  /** How many steps of `steps` each has behind it. */
  private readonly done = new Map<Stage, number>();
  private comparison: Comparison | undefined;

  /** It takes over `before`, the module as the pass finds it, and starts out just before a step. */
  constructor(
    public pass: number,
    private steps: PassSteps,
    private readonly before: Stage,
    step: number,
    inputNames: Names,
  ) {
    before.inputNames = inputNames;
    this.done.set(before, 0);
    this.seek(before, step - 1);
    this.after = new Stage(before.snapshot(), inputNames);
    this.done.set(this.after, step - 1);
  }

  get byteSize(): number {
    return this.before.byteSize + this.after.byteSize + this.steps.byteSize;
  }

  /** Goes over into the next or the previous pass that changed anything, unless a step of it is far from here. */
  enter(pass: number, steps: PassSteps, step: number): boolean {
    const [exit, entry] = pass > this.pass ? [this.steps.count, 0] : [0, steps.count];
    const toExit = this.steps.endOf(exit) - this.steps.endOf(this.done.get(this.after)!);
    if (Math.abs(toExit + steps.endOf(step) - steps.endOf(entry)) > NEAR_WORDS) return false;
    for (const stage of this.done.keys()) {
      this.seek(stage, exit);
      this.done.set(stage, entry);
    }
    this.pass = pass;
    this.steps = steps;
    this.comparison = undefined;
    return true;
  }

  /** `printer` knows every id of the pass. There is none for a pass that renumbers them. */
  at(step: number, printer: Printer | undefined): Comparison {
    const { before, after, done } = this;
    if (this.comparison && done.get(after) === step) return this.comparison;
    before.printWith(printer);
    after.printWith(printer);
    // The stage that has to cross the step tells what it edits.
    const isForward = done.get(after)! < step;
    for (const stage of done.keys()) this.seek(stage, isForward ? step - 1 : step);
    const edits = isForward ? this.seek(after, step) : this.seek(before, step - 1);
    return (this.comparison = new Comparison(before, after, alignByUid(before, after, edits)));
  }

  private seek(stage: Stage, done: number): Edits | undefined {
    const { steps } = this;
    const from = steps.endOf(this.done.get(stage)!);
    this.done.set(stage, done);
    return stage.seek(steps.entries, from, steps.endOf(done));
  }
}
