import type { Call, FunctionFlow } from '../../../analysis/flow/function-flow';
import type { Entry } from '../../../analysis/flow/module-flow';
import type { Value } from '../../../analysis/flow/values';
import { derived } from '../../../ir/module-cache';
import { pressureOf } from './function-pressure';

/** The call around which the callers of a function hold the most. */
interface Holder {
  readonly components: number;
  readonly caller: FunctionFlow;
  readonly call: Call;
}

class EntryPressure {
  peak = -1;
  private top: { readonly flow: FunctionFlow; readonly value: Value } | undefined;
  private readonly holders = new Map<FunctionFlow, Holder>();

  constructor(entry: Entry) {
    for (const flow of entry.functions) {
      const { after } = pressureOf(flow);
      const held = this.heldFor(flow);
      for (const call of flow.calls) {
        const components = held + after[call.value.index];
        if (components > (this.holders.get(call.callee)?.components ?? -1))
          this.holders.set(call.callee, { components, caller: flow, call });
      }
      for (let block = 0; block < flow.graph.exit; block++) {
        for (const value of flow.code[block]) {
          if (held + after[value.index] <= this.peak) continue;
          this.peak = held + after[value.index];
          this.top = { flow, value };
        }
      }
    }
  }

  get peakValue(): Value {
    return this.top!.value;
  }

  heldFor(flow: FunctionFlow): number {
    return this.holders.get(flow)?.components ?? 0;
  }

  liveAtPeak(): { value: Value; components: number }[] {
    const live: { value: Value; components: number }[] = [];
    for (let at = this.top; at;) {
      const pressure = pressureOf(at.flow);
      for (const value of pressure.liveAfter(at.value)) live.push({ value, components: pressure.weightOf(value) });
      const holder = this.holders.get(at.flow);
      at = holder && { flow: holder.caller, value: holder.call.value };
    }
    return live.sort((a, b) => b.components - a.components || a.value.inst - b.value.inst);
  }
}

export const entryPressureOf = derived((entry: Entry) => new EntryPressure(entry));
