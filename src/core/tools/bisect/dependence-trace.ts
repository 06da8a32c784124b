import { Machine, Shader, type Input } from '../../exec';
import { IndexedTrace, TraceReader } from '../../exec/traces/reader';
import { MAX_TRACED_INSTRUCTIONS, Recorder } from '../../exec/traces/recorder';
import type { Spot } from '../../exec/traces/trace';
import type { Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import type { IndexedSnapshot } from '../../session/indexed-snapshot';

/** A module of a session, parsed from its snapshot. */
export interface Version {
  readonly ir: Module;
  readonly snapshot: IndexedSnapshot;
}

/** One execution of an instruction. Each has one object. */
export interface TraceEvent extends Spot {
  readonly reader: TraceReader;
  readonly inst: Inst;
  readonly uid: number;
}

/** Each invocation that is looked into takes another run. Once those add up to this, the rest stay unknown. */
const MAX_STEPS = 10_000_000;

/** A run whose invocations are recorded as they are asked for. */
export class DependenceTrace {
  /** Of invocation 0. It knows the effects and the last writes of all. */
  readonly recorder: Recorder;
  private readonly threads = new Map<number, readonly TraceEvent[]>();
  private readonly shader: Shader;
  private steps = 0;

  constructor(
    readonly version: Version,
    private readonly input: Input,
  ) {
    this.shader = new Shader(version.ir, input.entry);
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
  twinOf({ invocation, position, inst, uid, reader }: TraceEvent): TraceEvent | undefined {
    const [events, own] = [this.eventsOf(invocation), this.version.snapshot.inst(uid)];
    const twin = events[0]?.reader.executionsOf(own).at(reader.executionsOf(inst, position).length - 1);
    return twin === undefined ? undefined : events[twin];
  }

  private record(invocation: number): Recorder {
    const machine = new Machine(this.shader, this.input, { observer: (executed) => recorder.observe(executed) });
    const recorder: Recorder = new Recorder(machine, invocation, MAX_TRACED_INSTRUCTIONS);
    machine.advance(MAX_TRACED_INSTRUCTIONS);
    this.steps += machine.steps;
    const { ir, snapshot } = this.version;
    const reader = new TraceReader(ir, new IndexedTrace(recorder.finish()));
    const insts = reader.length < reader.trace.executed ? [] : ([...reader.trace.insts] as Inst[]);
    const events = insts.map((inst, position) => ({ reader, invocation, position, inst, uid: snapshot.uid(inst) }));
    this.threads.set(invocation, events);
    return recorder;
  }
}
