import type { Input, InputSource } from '../../../exec';
import { Machine, type MachineOptions } from '../../../exec/interpreter/machine';
import { Conduct, type Disturbance } from '../../../exec/interpreter/state/conduct';
import { ErrorEstimator } from '../rounding/estimator';
import { Match, matchOf, observablesOf } from '../verdict/outputs';
import type { Difference, Side } from '../verdict/verdict';

/** What the further runs for one pair of entry points may take together, in steps. First attempts get more. */
const BUDGET = 2_000_000;
/** A further run may take so many times the steps of the one that it follows, and some to spare. */
const [SLOWDOWN, SPARE_STEPS] = [8, 5_000];

/** A difference that is not in the outputs, and the run whose input shows it. */
export interface Breach {
  readonly difference: Difference;
  readonly shownBy: Machine;
}

export function breach(
  kind: Difference['kind'],
  output: string,
  [a, b]: readonly [Side, Side],
  shownBy: Machine,
  invocation: number,
): Breach {
  return { difference: { kind, output, invocation, a, b }, shownBy };
}

export function showsOtherwise(run: Machine, other: Machine): boolean {
  if (other.status !== 'finished') return true;
  const { pairs, parting } = observablesOf(run, other);
  return parting !== undefined || pairs.some((pair) => matchOf(pair) === Match.Different);
}

/** Makes further runs to settle a suspicion, and sees to it that they stay few. */
export class Inquiry {
  /** How often a check has not looked at all, for want of steps. */
  omissions = 0;
  private steps = 0;
  private readonly attempts = new Map<unknown, number>();
  private readonly hasLooked = new Map<string, boolean>();

  /** Counts an attempt at something, unless there have been enough. */
  mayTry(subject: unknown, times: number): boolean {
    const attempts = this.attempts.get(subject) ?? 0;
    const isAllowed = attempts < times && this.steps < (attempts === 0 ? 4 * BUDGET : BUDGET);
    if (isAllowed) this.attempts.set(subject, attempts + 1);
    else if (attempts === 0) this.omissions++;
    return isAllowed;
  }

  /** Whether the runs that a check needs have ended. */
  haveEnded(check: string, ...runs: Machine[]): boolean {
    const haveEnded = runs.every(({ status }) => status === 'finished');
    if (!this.hasLooked.get(check)) this.hasLooked.set(check, haveEnded);
    return haveEnded;
  }

  /** A check that was due, and whose runs ended on no input. */
  get blindCheck(): string | undefined {
    return [...this.hasLooked].find(([, hasLooked]) => !hasLooked)?.[0];
  }

  charge(steps: number): void {
    this.steps += steps;
  }

  rerun(like: Machine, options: MachineOptions = {}, input: Input | InputSource = like.inputs): Machine {
    const { invocations = 1 } = 'input' in input ? input.input : input;
    const maxSteps = SPARE_STEPS + SLOWDOWN * like.steps * Math.ceil(invocations / like.launch.count);
    const machine = new Machine(like.shader, input, { maxSteps, ...options }).run();
    this.charge(machine.steps);
    return machine;
  }

  /** Whether a disturbance changes the outputs by more than rounding can, as it does not in `x - (x + y)`. */
  matters(like: Machine, disturbance: Disturbance): boolean {
    if (!showsOtherwise(like, this.recorded(like, like.inputs, disturbance))) return false;
    const both = (trustsCloseCalls: boolean): { differ: boolean; agree: boolean } => {
      const estimators = [0, 1].map(() => new ErrorEstimator({ trustsCloseCalls, assumesFinite: true }));
      const [calm, disturbed] = [undefined, disturbance].map((each, i) =>
        this.rerun(like, { conduct: new Conduct(like.shader.ir, each), estimator: estimators[i] }),
      );
      return { differ: showsOtherwise(calm, disturbed), agree: estimators[0].agreesWith(estimators[1]) };
    };
    const { differ, agree } = both(true);
    return differ && (agree || both(false).differ);
  }

  recorded(like: Machine, input: Input | InputSource, disturbance?: Disturbance): Machine {
    return this.rerun(like, { conduct: new Conduct(like.shader.ir, disturbance) }, input);
  }
}
