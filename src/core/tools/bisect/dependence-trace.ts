import { Machine, Shader, type Input } from '../../exec';
import { IndexedTrace, TraceReader } from '../../exec/traces/reader';
import { MAX_TRACED_INSTRUCTIONS, Recorder } from '../../exec/traces/recorder';
import type { Spot } from '../../exec/traces/trace';
import type { Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';

/** One execution of an instruction. Each has one object. */
export interface TraceEvent extends Spot {
  readonly reader: TraceReader;
  readonly inst: Inst;
}

/** Each invocation that is looked into takes another run. Once those add up to this, the rest stay unknown. */
const MAX_STEPS = 10_000_000;

/** A run whose invocations are recorded as they are asked for. The module's handles are its session's uids. */
export class DependenceTrace {
  /** Of invocation 0. It knows the effects and the last writes of all. */
  readonly recorder: Recorder;
  private readonly threads = new Map<number, readonly TraceEvent[]>();
  private readonly shader: Shader;
  private steps = 0;

  constructor(
    readonly ir: Module,
    private readonly input: Input,
  ) {
    this.shader = new Shader(ir, input.entry);
    this.recorder = this.record(0);
  }

  eventsOf(invocation: number): readonly TraceEvent[] {
    const mayRecord = this.steps < MAX_STEPS && invocation < this.recorder.counts.length;
    if (mayRecord && !this.threads.has(invocation)) this.record(invocation);
    return this.threads.get(invocation) ?? [];
  }

  eventAt(spot: Spot | undefined): TraceEvent | undefined {
    return spot && this.eventsOf(spot.invocation).at(spot.position);
  }

  sourcesOf({ reader, position }: TraceEvent): TraceEvent[] {
    return reader.sourcesAt(position).flatMap((spot) => this.eventAt(spot) ?? []);
  }

  /** The same execution of the same instruction as an event of another run. */
  twinOf({ invocation, position, inst, reader }: TraceEvent): TraceEvent | undefined {
    const events = this.eventsOf(invocation);
    const twin = events[0]?.reader.executionsOf(inst).at(reader.executionsOf(inst, position).length - 1);
    return twin === undefined ? undefined : events[twin];
  }

  private record(invocation: number): Recorder {
    const machine = new Machine(this.shader, this.input, { observer: (executed) => recorder.observe(executed) });
    const recorder: Recorder = new Recorder(machine, invocation, MAX_TRACED_INSTRUCTIONS);
    machine.advance(MAX_TRACED_INSTRUCTIONS);
    this.steps += machine.steps;
    const reader = new TraceReader(this.ir, new IndexedTrace(recorder.finish()));
    const insts = reader.length < reader.trace.executed ? [] : ([...reader.trace.insts] as Inst[]);
    const events = insts.map((inst, position) => ({ reader, invocation, position, inst }));
    this.threads.set(invocation, events);
    return recorder;
  }
}
