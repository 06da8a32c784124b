// Two entry points, run on the same symbols, and what must be shown of them.
import { describeInstruction, type Shader } from '../../../exec';
import type { Inst } from '../../../ir/handles';
import { BOOL, coneOf, type Expression } from '../model/graph';
import { isCostly, Query } from '../model/query';
import type { Budget } from './budget';
import { createNamer } from './declarations';
import { Declined } from './declined';
import { summaryOf, type LoopMode } from './execution';
import { FoldingGraph } from './folding';
import { pairCarried, Samples } from './samples';
import type { Carried, Hazard, Summary } from './summary';
import { Sweep } from './sweep';

const HAZARD_EFFORT = 2_000_000;
const MAX_RARE_OUTCOMES = 6;

const HAZARDS: Readonly<Record<Hazard['kind'], string>> = {
  fault: 'have undefined behaviour',
  access: 'make an access or take operands',
  branch: 'branch on an undefined value',
  claim: 'promise not to wrap',
};

/** `after` must be able to stand for `before`. */
interface Goal {
  readonly subject: string;
  readonly before: Expression;
  readonly after: Expression;
}

export class Comparison {
  readonly graph = new FoldingGraph();
  readonly a: Summary;
  readonly b: Summary;
  private swept: Sweep | undefined;

  /** Throws `Declined`. */
  constructor(
    readonly shaders: readonly Shader[],
    mode: LoopMode,
  ) {
    const name = createNamer();
    [this.a, this.b] = shaders.map((shader) => summaryOf(shader, this.graph, name, mode));
  }

  /** An expression of the second module, in the first one's terms as far as those were shown to be equal. */
  translated(expression: Expression): Expression {
    return this.swept?.of(expression) ?? expression;
  }

  /** Outcomes that chance seldom gives, of comparisons that only one of the modules makes. Earliest first. */
  rareOutcomes(): Expression[] {
    const [ofA, ofB] = [this.a, this.b].map(({ ends, history }) => new Set(coneOf([ends, history])));
    const samples = new Samples(24);
    const compares = ({ kind, type, operands }: Expression): boolean =>
      kind === 'operation' && type === BOOL && operands[0].type !== BOOL;
    const own = [[...ofB].filter((each) => !ofA.has(each)), [...ofA].filter((each) => !ofB.has(each))];
    return own.flatMap((expressions) =>
      expressions
        .filter(compares)
        .flatMap((condition) => {
          const outcome = samples.unseenOutcomeOf(condition);
          return outcome === undefined ? [] : outcome ? condition : this.graph.not(condition);
        })
        .slice(0, MAX_RARE_OUTCOMES),
    );
  }

  /** Why there is no proof. Undefined if there is one, but for loops that were left incomplete. */
  async objection(budget: Budget): Promise<string | undefined> {
    const { a, b, graph } = this;
    if (a.loops.length !== b.loops.length)
      return `the first module runs ${a.loops.length} loops and the second ${b.loops.length}`;
    const pairs = pairCarried(a.loops, b.loops);
    const goals = this.goalsOf(pairs);
    const oldRoots = [
      ...goals.map(({ before }) => before),
      ...a.hazards.map(({ when }) => when),
      ...[...pairs.values()].map(({ symbol }) => symbol),
    ];
    const sweep = (this.swept = new Sweep(
      graph,
      budget,
      oldRoots,
      [...pairs].map(([own, twin]) => [own.symbol, twin.symbol]),
    ));
    const newRoots = [...goals.map(({ after }) => after), ...b.hazards.map(({ when }) => when)];
    await sweep.rewrite(newRoots);
    for (const { subject, before, after } of goals) {
      const status = await sweep.decide(before, sweep.of(after));
      if (status === 'unsat') continue;
      const event = coneOf([after]).find((each) => b.events.has(each) && !sweep.isOld(sweep.of(each)));
      const what = event ? `the effect of ${this.describe(b.events.get(event)!)}` : subject;
      return status === 'sat' ? `${what} may differ` : `the solver gave up on ${what}`;
    }
    return (await this.newHazard(budget)) ?? this.newLiberty(new Set(coneOf(newRoots)));
  }

  private describe(inst: Inst): string {
    return `the second module's ${describeInstruction(this.shaders[1].ir, inst)}`;
  }

  /** By induction over the rounds: if what the loops carry is equal so far, both go on alike, and it stays equal. */
  private goalsOf(pairs: ReadonlyMap<Carried, Carried>): Goal[] {
    const { a, b, graph } = this;
    const only = (condition: Expression, value: Expression): Expression =>
      graph.select(condition, value, graph.constant(value.type, 0));
    const goals: Goal[] = [];
    const pending = new Map<Expression, Goal[]>();
    for (const [i, loop] of b.loops.entries()) {
      const [old, place] = [a.loops[i], `the loop at ${this.describe(loop.inst)}`];
      goals.push({ subject: `whether ${place} is entered`, before: old.isEntered, after: loop.isEntered });
      goals.push({ subject: `whether ${place} repeats`, before: old.repeats, after: loop.repeats });
      for (const own of loop.carried) {
        const [twin, subject] = [pairs.get(own), `a value that ${place} carries`];
        if (!twin) continue;
        const ofPair = [
          { subject, before: only(old.isEntered, twin.first), after: only(loop.isEntered, own.first) },
          { subject, before: only(old.repeats, twin.next), after: only(loop.repeats, own.next) },
        ];
        // The history counts even if the loop never ends.
        if (own === loop.carried[0]) goals.push(...ofPair);
        else pending.set(own.symbol, ofPair);
      }
    }
    goals.push({ subject: 'whether the shader ends', before: a.ends, after: b.ends });
    goals.push({ subject: 'what the shader writes', before: only(a.ends, a.history), after: only(b.ends, b.history) });
    // A pair matters only if something that matters is computed from it.
    const needed = new Set([...goals.map(({ after }) => after), ...b.hazards.map(({ when }) => when)]);
    for (const each of needed) {
      for (const operand of each.operands) needed.add(operand);
      for (const goal of pending.get(each) ?? []) needed.add(goal.after);
      goals.push(...(pending.get(each) ?? []));
    }
    return goals;
  }

  private async newHazard(budget: Budget): Promise<string | undefined> {
    const known = new Set(this.a.hazards.map(({ kind, when }) => `${kind} ${when.id}`));
    for (const { kind, inst, when } of this.b.hazards) {
      const own = this.translated(when);
      if (known.has(`${kind} ${own.id}`) || own === this.graph.constant(BOOL, false)) continue;
      const olds = this.a.hazards.filter((old) => old.kind === kind);
      const query = new Query({ isAbstract: isCostly });
      query.assert(query.value(own));
      for (const old of olds) query.assert(`(not ${query.value(old.when)})`);
      if ((await budget.ask(query, HAZARD_EFFORT)).status !== 'unsat')
        return `${this.describe(inst)} may ${HAZARDS[kind]} where the first does not`;
      known.add(`${kind} ${own.id}`);
    }
    return undefined;
  }

  /** Equal in IEEE arithmetic is not enough if a device may take more liberties with the second module. */
  private newLiberty(live: ReadonlySet<Expression>): string | undefined {
    const { liberties } = this.a;
    const everywhere = [...liberties.values()].reduce((mask, { all }) => mask & all, -1);
    const floor = everywhere === -1 ? 0 : everywhere;
    for (const [expression, { inst, some, all }] of this.b.liberties) {
      const translated = this.translated(expression);
      if (!live.has(expression) || translated.kind === 'constant') continue;
      const old = liberties.get(translated) ?? liberties.get(expression);
      const gained = (some & ~(old?.some ?? 0)) | (all === -1 ? 0 : all & ~(old?.all ?? 0));
      if (gained & ~floor) return `${this.describe(inst)} may be computed less precisely than its counterpart`;
    }
    return undefined;
  }
}

/** Or why the modules cannot be run on symbols. */
export function tryComparison(shaders: readonly Shader[], mode: LoopMode): Comparison | string {
  try {
    return new Comparison(shaders, mode);
  } catch (error) {
    if (error instanceof Declined) return error.message;
    throw error;
  }
}
