// A solver chokes on two whole shaders. So the second is rewritten in terms of the first from its inputs up, each step
// by a small proof, and what follows a change is then the very same expression in both.
import { append } from '../../../base/maps';
import { Op } from '../../../spirv/generated/enums';
import { coneOf, FAULTS, HISTORY, type Expression } from '../model/graph';
import { isCostly, isOutOfReach, Query, type QueryOptions } from '../model/query';
import { not } from '../model/smt';
import type { Answer } from '../model/solver';
import type { Budget } from './budget';
import { commutes, isOperation, type FoldingGraph } from './folding';
import { Samples } from './samples';

const [SMALL_EFFORT, EFFORT] = [500_000, 4_000_000];
const [MAX_CANDIDATES, MAX_DESCENT, MAX_LOCAL_DEPTH, MAX_COSTLY] = [2, 4, 10, 6];

/** How far past a difference that could not be settled it is still worth asking whether the difference is masked. */
const MAX_MISSES = 3;

/** What lies less than `depth` below the roots, and less than `overlap` inside what both are computed from. */
function regionOf(a: Expression, b: Expression, overlap: number, depth: number): Set<Expression> {
  const near = (roots: readonly Expression[], levels: number, stopsAt?: ReadonlySet<Expression>): Set<Expression> => {
    const found = new Map(roots.map((root) => [root, 0]));
    for (const [each, level] of found)
      if (level < levels && !stopsAt?.has(each))
        for (const operand of each.operands) if (!found.has(operand)) found.set(operand, level + 1);
    return new Set(found.keys());
  };
  const [belowA, belowB] = [near([a], depth), near([b], depth)];
  const shared = new Set([...belowA].filter((each) => belowB.has(each)));
  const upper = [...near([a, b], depth, shared)];
  const open = new Set(upper.filter((each) => !shared.has(each)));
  if (overlap > 0)
    for (const each of near(
      upper.filter((other) => shared.has(other)),
      overlap - 1,
    ))
      open.add(each);
  return open;
}

const headOf = ({ kind, code, name, type, operands }: Expression): string =>
  `${kind} ${code} ${type.domain} ${type.width} ${operands.length} ${name}`;

export class Sweep {
  private readonly samples = new Samples(24);
  private readonly olds: ReadonlySet<Expression>;
  private readonly candidates = new Map<number | string, Expression[]>();
  private readonly rewritten: Map<Expression, Expression>;
  private readonly misses = new Map<Expression, number>();
  private readonly settled = new Map<string, boolean>();

  /** `assumed` says what some inputs of the second module stand for. */
  constructor(
    private readonly graph: FoldingGraph,
    private readonly budget: Budget,
    oldRoots: readonly Expression[],
    assumed: Iterable<readonly [Expression, Expression]>,
  ) {
    this.olds = new Set(coneOf(oldRoots));
    this.rewritten = new Map(assumed);
  }

  /** What an expression of the second module has become. It may be less defined, so a proof for it is one for the original. */
  of(expression: Expression): Expression {
    return this.rewritten.get(expression) ?? expression;
  }

  isOld(expression: Expression): boolean {
    return this.olds.has(expression);
  }

  async rewrite(roots: readonly Expression[]): Promise<void> {
    const rebuilt = (each: Expression): Expression =>
      this.graph.rebuilt(
        each,
        each.operands.map((operand) => this.of(operand)),
      );
    for (const each of coneOf(roots, (other) => this.isOld(other))) {
      if (this.rewritten.has(each) || this.isOld(each)) continue;
      // An operation faults as it is written, whatever its value is equal to.
      if (each.code === FAULTS) this.rewritten.set(each, this.graph.test(FAULTS, rebuilt(each.operands[0])));
      else this.rewritten.set(each, await this.counterpartOf(rebuilt(each)));
    }
  }

  /** Whether `b`, which has been rewritten, may stand for `a`. `sat` is no counterexample, since much is left unknown. */
  async decide(a: Expression, b: Expression): Promise<Answer['status']> {
    if (await this.refines(a, b, 0, true)) return 'unsat';
    if ((await this.ask(a, b, { isAbstract: isCostly }, EFFORT)) === 'unsat') return 'unsat';
    const isApart = this.samples.signatureOf(a) !== this.samples.signatureOf(b);
    const isHopeless = isOutOfReach(coneOf([a, b]));
    const status = isHopeless ? 'unknown' : await this.ask(a, b, {}, isApart ? SMALL_EFFORT : EFFORT);
    return isApart && status === 'unknown' ? 'sat' : status;
  }

  private async counterpartOf(b: Expression): Promise<Expression> {
    if (this.isOld(b) || b.operands.length === 0) return b;
    const misses = Math.max(...b.operands.map((operand) => this.misses.get(operand) ?? 0));
    const candidates = this.candidatesFor(b);
    for (const a of candidates) if (await this.refines(a, b, 0, misses < MAX_MISSES || b.type === HISTORY)) return a;
    this.misses.set(b, misses + Number(candidates.length > 0 || misses > 0));
    return b;
  }

  private candidatesFor(b: Expression): Expression[] {
    const { samples, candidates } = this;
    const placeOf = (each: Expression): string => `${headOf(each)} ${each.operands.at(0)?.id}`;
    if (candidates.size === 0) {
      for (const old of this.olds) {
        append(candidates, samples.signatureOf(old), old);
        if (old.type === HISTORY && old.kind === 'unknown') append(candidates, placeOf(old), old);
      }
    }
    // What is the same in all samples would match too much. Its users find its counterpart.
    const alike = samples.varies(b) ? (candidates.get(samples.signatureOf(b)) ?? []) : [];
    const likeness = (a: Expression): number =>
      2 * Number(headOf(a) === headOf(b)) + a.operands.filter((operand) => b.operands.includes(operand)).length;
    const found = alike.length > 0 ? alike : (candidates.get(placeOf(b)) ?? []);
    return found.toSorted((x, y) => likeness(y) - likeness(x)).slice(0, MAX_CANDIDATES);
  }

  private async refines(a: Expression, b: Expression, depth: number, mayAsk: boolean): Promise<boolean> {
    if (a === b || a.kind === 'undefined') return true;
    if (a.type !== b.type) return false;
    const key = `${a.id} ${b.id}`;
    if (this.settled.has(key)) return this.settled.get(key)!;
    const holds =
      (depth < MAX_DESCENT && (await this.refinesInParts(a, b, depth + 1, mayAsk))) ||
      (mayAsk && (await this.refinesNearby(a, b)));
    if (holds || mayAsk) this.settled.set(key, holds);
    return holds;
  }

  private async refinesInParts(a: Expression, b: Expression, depth: number, mayAsk: boolean): Promise<boolean> {
    const idle = isOperation(a, Op.Select) ? a.operands.findIndex(({ kind }, i) => i > 0 && kind === 'undefined') : -1;
    if (idle > 0 && (await this.refines(a.operands[3 - idle], b, depth, mayAsk))) return true;
    if (headOf(a) !== headOf(b) || a.operands.length === 0 || a.code === FAULTS) return false;
    const isAlike = (x: Expression, i: number): boolean =>
      this.samples.signatureOf(x) === this.samples.signatureOf(b.operands[i]);
    const isSwapped = commutes(a) && !a.operands.every(isAlike);
    const operands = isSwapped ? a.operands.toReversed() : a.operands;
    if (a.kind === 'operation' && !operands.every(isAlike)) return false;
    for (const [i, operand] of operands.entries())
      if (!(await this.refines(operand, b.operands[i], depth, mayAsk))) return false;
    return true;
  }

  private async refinesNearby(a: Expression, b: Expression): Promise<boolean> {
    if (a.kind === 'unknown' && b.kind === 'unknown') return false;
    const isAlike = this.samples.signatureOf(a) === this.samples.signatureOf(b);
    for (const overlap of isAlike || a.isPartial ? [0, 2] : []) {
      const region = regionOf(a, b, overlap, MAX_LOCAL_DEPTH);
      const isTooCostly = a.type === HISTORY || [...region].filter(isCostly).length > MAX_COSTLY;
      const options = {
        isFree: (each: Expression) => !region.has(each),
        isAbstract: isTooCostly ? isCostly : undefined,
      };
      const status = await this.ask(a, b, options, isAlike && overlap === 0 ? EFFORT : SMALL_EFFORT);
      if (status !== 'sat') return status === 'unsat';
    }
    return false;
  }

  private async ask(a: Expression, b: Expression, options: QueryOptions, effort: number): Promise<Answer['status']> {
    if (this.budget.isSpent) return 'unknown';
    const query = new Query(options);
    return (await this.budget.ask(query.assert(not(query.refines(a, b))), effort)).status;
  }
}
