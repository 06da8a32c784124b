import { branchTargets } from '../../analysis/cfg';
import { memoized } from '../../base/maps';
import type { Block, Inst } from '../../ir/handles';
import type { Machine } from '../interpreter/machine';
import { Dice } from '../resources/generate';
import type { Input } from '../resources/input';
import type { Shader } from '../shader/shader';
import { Solver, type Wish } from './solver';

/** For one way out of a branch, each from another run. */
const MAX_ATTEMPTS = 6;
/** Of a longer run, only the start is traced. */
const MAX_TRACED_STEPS = 60_000;

interface Goal {
  readonly inst: Inst;
  readonly wish: Wish;
  attempts: number;
}

/** A run that passed a branch which has not yet gone every way. */
interface Lead {
  readonly input: Input;
  readonly covered: ReadonlySet<Block>;
}

/** Offers inputs that take the branches which no run has taken, each made from a run that came by. */
export class Explorer {
  private readonly covered = new Set<Block>();
  /** Also by runs that are no evidence. */
  private readonly reached = new Set<Block>();
  private readonly goalsOf = memoized((block: Block) => this.branchGoalsOf(block));
  private readonly leads: Lead[] = [];
  private readonly dice: Dice;
  private readonly solver: Solver;
  private following: Iterator<Input | undefined, undefined> | undefined;

  /** `specializations` are the places of the constants that it may set. */
  constructor(
    private readonly shader: Shader,
    private readonly wanted: ReadonlySet<Block>,
    specializations: ReadonlySet<string>,
    seed: number,
  ) {
    this.dice = new Dice(seed);
    this.solver = new Solver(shader, specializations, this.dice);
  }

  /** In steps. */
  get work(): number {
    return this.solver.work;
  }

  get hasLeads(): boolean {
    return this.following !== undefined || this.leads.length > 0;
  }

  /** Also looks for inputs on which a comparison has equal operands, or the other result than it had. */
  seek(comparison: Inst, wish: Extract<Wish, string>): void {
    const attempts = wish === 'tie' ? 0 : MAX_ATTEMPTS / 2;
    this.goalsOf(this.shader.ir.blockOf(comparison)).push({ inst: comparison, wish, attempts });
  }

  learn({ covered, inputs }: Machine, isEvidence: boolean): void {
    const progress = (): number => this.reached.size + this.covered.size;
    const before = progress();
    for (const block of covered) this.reached.add(block);
    if (isEvidence) for (const block of covered) this.covered.add(block);
    const lead = { input: inputs.input, covered };
    if (progress() > before || (isEvidence && !this.hasLeads && this.openGoalsOf(lead).length > 0))
      this.leads.push(lead);
  }

  /** Undefined if none is found in about so many steps. */
  next(steps: number): Input | undefined {
    for (const limit = this.work + steps; this.work < limit && this.hasLeads;) {
      const { done, value } = (this.following ??= this.follow(this.leads.pop()!)).next();
      if (done) this.following = undefined;
      if (value) return value;
    }
    return undefined;
  }

  /** Yields after each attempt. */
  private *follow(lead: Lead): Generator<Input | undefined, undefined> {
    const open = this.openGoalsOf(lead).sort((a, b) => a.attempts - b.attempts);
    if (open.length === 0) return;
    const traced = this.solver.trace(lead.input, MAX_TRACED_STEPS);
    // What has failed before waits while there are other leads.
    const isFresh = (goal: Goal): boolean => goal.attempts === 0 || this.leads.length === 0;
    for (const goal of open) {
      if (!this.isOpen(goal) || !isFresh(goal)) continue;
      const decisions = traced.decisions.get(goal.inst);
      goal.attempts++;
      if (decisions) yield this.solver.solve(traced, this.dice.pick(decisions), goal.wish);
    }
  }

  private openGoalsOf({ covered }: Lead): Goal[] {
    return [...covered].flatMap((block) => this.goalsOf(block)).filter((goal) => this.isOpen(goal));
  }

  private isOpen({ wish, attempts }: Goal): boolean {
    return attempts < MAX_ATTEMPTS && (typeof wish === 'string' || !this.covered.has(wish.target));
  }

  private branchGoalsOf(block: Block): Goal[] {
    const { ir } = this.shader;
    const inst = ir.terminator(block);
    const targets = [...new Set(branchTargets(ir, inst))];
    const choices = targets.length > 1 ? targets.filter((target) => this.wanted.has(target)) : [];
    return choices.map((target) => ({ inst, wish: { target }, attempts: 0 }));
  }
}
