import type { Expression } from '../model/graph';
import type { Query } from '../model/query';
import { ask, type Answer, type Solver } from '../model/solver';

/** What a query costs besides the steps that z3 counts: in all, and for each character. */
const [QUERY_COST, TEXT_COST] = [30_000, 10];

/** A solver with so much effort to spend, after which every answer is `unknown`. */
export class Budget {
  constructor(
    private readonly solver: Solver,
    private left: number,
  ) {}

  get isSpent(): boolean {
    return this.left <= 0;
  }

  async ask(query: Query, effort: number, shown?: readonly Expression[]): Promise<Answer> {
    if (this.isSpent) return { status: 'unknown', model: new Map(), effort: 0 };
    const answer = await ask(this.solver, query, Math.min(effort, this.left), shown);
    this.left -= answer.effort + QUERY_COST + TEXT_COST * query.text.length;
    return answer;
  }
}
