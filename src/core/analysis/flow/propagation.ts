import type { Context, Contexts } from './contexts';
import type { Lanes } from './shapes';
import { Role, type Link, type Value } from './values';

export const NO_CAUSE = -1;

/** Spreads a property of lanes along links and across calls. Breadth first, so that chains of causes are short. */
export abstract class Propagation {
  /** By state: a value's index plus its context's `firstValue`. */
  readonly lanes: Lanes[];
  /** The state from which each first got the property, and the one at the end of that chain. */
  readonly causes: Int32Array;
  readonly sources: Int32Array;
  private pendingContexts: Context[] = [];
  private pendingValues: Value[] = [];
  private readonly isPending: Uint8Array;

  constructor(readonly contexts: Contexts) {
    this.lanes = new Array<Lanes>(contexts.valueCount).fill(0n);
    this.causes = new Int32Array(contexts.valueCount);
    this.sources = new Int32Array(contexts.valueCount);
    this.isPending = new Uint8Array(contexts.valueCount);
  }

  /** Whether the property crosses a link. `lanes` are those of its `from`. */
  protected abstract crosses(link: Link, lanes: Lanes, context: Context): boolean;

  /** Called once for each state, when it first has the property. */
  protected abstract onReach(context: Context, value: Value): void;

  protected give(context: Context, value: Value, lanes: Lanes, cause: number): void {
    const state = context.firstValue + value.index;
    const old = this.lanes[state];
    // Each operation on lanes allocates, so the usual cases go without one.
    const grown = old === 0n || old === lanes ? lanes : old | lanes;
    if (grown === old) return;
    this.lanes[state] = grown;
    if (!this.isPending[state]) {
      this.isPending[state] = 1;
      this.pendingContexts.push(context);
      this.pendingValues.push(value);
    }
    if (old !== 0n) return;
    this.causes[state] = cause;
    this.sources[state] = cause === NO_CAUSE ? state : this.sources[cause];
    this.onReach(context, value);
  }

  protected get isSettled(): boolean {
    return this.pendingValues.length === 0;
  }

  protected settle(): void {
    while (!this.isSettled) {
      const { pendingContexts, pendingValues } = this;
      this.pendingContexts = [];
      this.pendingValues = [];
      for (let i = 0; i < pendingValues.length; i++) this.passOn(pendingContexts[i], pendingValues[i]);
    }
  }

  private passOn(context: Context, value: Value): void {
    const state = context.firstValue + value.index;
    const lanes = this.lanes[state];
    this.isPending[state] = 0;
    for (let link = value.firstUse; link; link = link.nextUse) {
      if (this.crosses(link, lanes, context)) this.give(context, link.to, link.forward(lanes), state);
    }
    if (value.role === Role.Argument) {
      const callee = context.callees[value.call];
      this.give(callee, callee.flow.incoming[value.slot], lanes, state);
    } else if (value.role === Role.Outgoing && value.slot >= 0) {
      for (const caller of context.callers) this.give(caller.context, caller.call.results[value.slot], lanes, state);
    }
  }
}
