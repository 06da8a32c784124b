import { Machine, Shader, type Cell, type Executed, type Input } from '../../exec';
import { NO_ID, type Block, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { entriesOf } from '../../ir/phis';
import { Op } from '../../spirv/generated/enums';
import type { IndexedSnapshot } from '../../session/indexed-snapshot';

/** A module of a session, parsed from its snapshot. */
export interface Version {
  readonly ir: Module;
  readonly snapshot: IndexedSnapshot;
}

export interface TraceEvent extends Executed {
  /** How many came before it, in all invocations. */
  readonly time: number;
  /** How many came before it in its own. */
  readonly position: number;
  readonly uid: number;
  /** How often its invocation had run the instruction before. */
  readonly occurrence: number;
  /** Those that made its operands, and wrote what it read. */
  readonly sources: readonly TraceEvent[];
  /** For a branch: where it went. */
  target?: Block;
}

/** A run keeps all its events, so a longer one is given up. */
const MAX_EVENTS = 1_000_000;

class Thread {
  readonly events: TraceEvent[] = [];
  readonly byUid = new Map<number, TraceEvent[]>();
  readonly latest = new Map<Id, TraceEvent>();
  /** What the phis or parameters that come next will take. */
  readonly incoming = new Map<Id, TraceEvent | undefined>();
}

/** One run, in which each executed instruction knows those that it depends on. */
export class DependenceTrace {
  readonly machine: Machine;
  readonly isComplete: boolean;
  /** By the index into `machine.effects`. */
  readonly effects: TraceEvent[] = [];
  private readonly threads: Thread[];
  private readonly writers = new Map<number, Map<number, TraceEvent>>();
  private count = 0;

  constructor(
    readonly version: Version,
    input: Input,
  ) {
    const observer = (executed: Executed): void => this.add(executed);
    this.machine = new Machine(new Shader(version.ir, input.entry), input, { observer });
    this.threads = this.machine.invocations.map(() => new Thread());
    this.isComplete = !this.machine.advance(MAX_EVENTS);
  }

  eventsOf(invocation: number): readonly TraceEvent[] {
    return this.threads.at(invocation)?.events ?? [];
  }

  lastWriterOf({ space, offset }: Cell): TraceEvent | undefined {
    return this.writers.get(space)?.get(offset);
  }

  /** The same execution of the same instruction as an event of another run. */
  twinOf({ invocation, uid, occurrence }: TraceEvent): TraceEvent | undefined {
    return this.threads.at(invocation)?.byUid.get(uid)?.at(occurrence);
  }

  private add(executed: Executed): void {
    const { ir, snapshot } = this.version;
    const { inst, invocation, result, accesses } = executed;
    const thread = this.threads[invocation];
    if (ir.op(inst) === Op.Label) this.enter(thread, ir.id(inst));
    const uid = snapshot.uid(inst);
    const earlier = thread.byUid.get(uid) ?? [];
    const sources = new Set(this.operandsOf(thread, inst));
    for (const access of accesses) if (!access.isWrite) sources.add(this.lastWriterOf(access));
    const known = [...sources].filter((source) => source !== undefined);
    const position = thread.events.length;
    const event = { ...executed, time: this.count++, position, uid, occurrence: earlier.length, sources: known };

    thread.events.push(event);
    if (earlier.push(event) === 1) thread.byUid.set(uid, earlier);
    if (result) thread.latest.set(result, event);
    for (const { isWrite, space, offset } of accesses) {
      if (isWrite)
        this.writers.set(space, (this.writers.get(space) ?? new Map<number, TraceEvent>()).set(offset, event));
    }
    while (this.effects.length < this.machine.effects.length) this.effects.push(event);
  }

  private operandsOf({ latest, incoming }: Thread, inst: Inst): (TraceEvent | undefined)[] {
    const { ir } = this.version;
    if (ir.op(inst) === Op.Phi || ir.op(inst) === Op.FunctionParameter) return [incoming.get(ir.id(inst))];
    if (ir.op(inst) === Op.FunctionCall)
      ir.parameters(ir.arg(inst, 0)).forEach((id, index) => incoming.set(id, latest.get(ir.arg(inst, index + 1))));
    return ir.idArgs(inst).map((id) => latest.get(id));
  }

  /** All phis read before any of them changes. */
  private enter({ events, latest, incoming }: Thread, block: Block): void {
    const { ir } = this.version;
    const branch = events.at(-1);
    if (!branch) return;
    branch.target = block;
    const from = ir.blockOf(branch.inst);
    for (const phi of ir.body(block).filter((inst) => ir.op(inst) === Op.Phi))
      incoming.set(ir.id(phi), latest.get(entriesOf(ir, phi).find((entry) => entry.from === from)?.value ?? NO_ID));
  }
}
