import type { Id, Inst } from '../../ir/handles';
import { isVariable } from '../../spirv/opcodes';
import type { Machine } from '../interpreter/machine';
import { formatValue } from '../interpreter/state/format';
import type { Executed } from '../interpreter/state/results';
import { isComposite, typedLeavesOf, type Datum } from '../interpreter/state/values';
import { partOf, type DataType } from '../shader/types';
import { isExecutable } from './executable';
import { AccessLog, Writers } from './memory-log';
import { flawOf, ScalarWriter, showScalar } from './scalars';
import type { Constant, FollowedScalar, Spot, Trace } from './trace';

/** With the limits that follow from it, a trace takes about 100 MB at most. */
export const MAX_TRACED_INSTRUCTIONS = 1_000_000;
const VALUES_PER_INSTRUCTION = 4;
const ACCESSES_PER_INSTRUCTION = 2;
const INSTRUCTIONS_PER_NAME = 8;

const MAX_CONSTANT_SCALARS = 256;

/** Writes down what one invocation does. Of the others it keeps what leads from that one to them. */
export class Recorder {
  readonly writers = new Writers();
  /** How many instructions each invocation has run. */
  readonly counts: Uint32Array;
  /** Where each of the machine's effects came about. */
  readonly effects: Spot[] = [];
  private length = 0;
  private isFull = false;
  private readonly columns: Pick<Trace, 'insts' | 'depths' | 'results' | 'valueStarts' | 'accessStarts'>;
  private readonly texts = new Map<string, number>();
  private readonly values: ScalarWriter;
  private readonly accesses: AccessLog;
  private readonly types = new Map<Id, DataType>();
  private readonly seen: Uint8Array;
  private readonly constants = new Map<Id, Constant>();
  private readonly flawsOfGroups = new WeakMap<readonly number[], FollowedScalar[]>();
  private readonly flawedPeers = new Map<number, FollowedScalar[]>();

  constructor(
    readonly machine: Machine,
    private readonly invocation: number,
    private readonly limit: number,
  ) {
    this.counts = new Uint32Array(machine.launch.count);
    this.seen = new Uint8Array(machine.shader.ir.instLimit);
    this.values = new ScalarWriter(limit * VALUES_PER_INSTRUCTION, this.texts);
    this.accesses = new AccessLog(limit * ACCESSES_PER_INSTRUCTION, this.texts);
    this.columns = {
      insts: new Uint32Array(limit),
      depths: new Uint16Array(limit),
      results: new Uint32Array(limit),
      valueStarts: new Uint32Array(limit + 1),
      accessStarts: new Uint32Array(limit + 1),
    };
  }

  observe(executed: Executed): void {
    const { invocation, accesses, peers } = executed;
    const position = this.counts[invocation]++;
    const isKept = invocation === this.invocation && !(this.isFull ||= !this.hasRoomFor(executed));
    for (let index = 0; index < accesses.length; index++) {
      const access = accesses[index];
      if (isKept) this.accesses.push(access, access.isWrite ? undefined : this.writers.seenBy(access));
      if (access.isWrite && (isKept || !Writers.isOwn(access.region)))
        this.writers.note(access, { invocation, position, part: 'access', index });
    }
    if (peers?.includes(this.invocation) && !this.isFull) this.noteFlaws(executed, peers, position);
    while (this.effects.length < this.machine.effects.length) this.effects.push({ invocation, position });
    if (isKept) this.keep(executed);
  }

  finish(): Trace {
    const { invocation, length, columns, types, constants } = this;
    return {
      invocation,
      executed: this.counts[invocation],
      insts: columns.insts.slice(0, length),
      depths: columns.depths.slice(0, length),
      results: columns.results.slice(0, length),
      valueStarts: columns.valueStarts.slice(0, length + 1),
      accessStarts: columns.accessStarts.slice(0, length + 1),
      values: this.values.finish(),
      accesses: this.accesses.finish(),
      places: this.accesses.places,
      texts: [...this.texts.keys()],
      types,
      constants,
      flawedPeers: new Map([...this.flawedPeers].filter(([, flawed]) => flawed.length > 0)),
    };
  }

  private hasRoomFor({ value, type, accesses }: Executed): boolean {
    const { values, limit } = this;
    const { scalars, places } = this.accesses;
    return (
      this.length < limit &&
      values.length + (value !== undefined && isComposite(value) ? type.scalars : 1) <= values.capacity &&
      scalars.length + accesses.length <= scalars.capacity &&
      (places.length + this.texts.size) * INSTRUCTIONS_PER_NAME <= MAX_TRACED_INSTRUCTIONS
    );
  }

  private keep({ inst, depth, result, value, type }: Executed): void {
    const { columns } = this;
    const position = this.length++;
    if (value !== undefined && result) this.pushValue(value, type);
    columns.insts[position] = inst;
    columns.depths[position] = depth;
    columns.results[position] = result;
    columns.valueStarts[position + 1] = this.values.length;
    columns.accessStarts[position + 1] = this.accesses.scalars.length;
    if (this.seen[inst]) return;
    this.seen[inst] = 1;
    this.types.set(type.id, type);
    this.keepConstants(inst);
  }

  private pushValue(value: Datum, type: DataType): void {
    if (isComposite(value)) value.forEach((part, i) => this.pushValue(part, partOf(type, i)));
    else this.values.push(value, type.name);
  }

  /** Those of the instruction, and of the debug info before it. */
  private keepConstants(inst: Inst): void {
    const { ir } = this.machine.shader;
    const ids = ir.idArgs(inst);
    for (let at = ir.previous(inst); ir.blockOf(at) && !isExecutable(ir, at); at = ir.previous(at))
      ids.push(...ir.idArgs(at));
    for (const id of ids) {
      const def = ir.def(id);
      const isNew = !ir.functionOf(def) && !isVariable(ir.op(def)) && !this.constants.has(id);
      if (!isNew || !this.machine.shader.slots[id]) continue;
      const [value, type] = [this.machine.program.constantOf(id), this.machine.program.types.of(ir.type(def))];
      const leaves = type.scalars > MAX_CONSTANT_SCALARS ? [] : typedLeavesOf(type, value);
      const scalars = leaves.map((leaf) => showScalar(leaf.value, leaf.type.name));
      this.types.set(type.id, type);
      this.constants.set(id, { text: formatValue(value, type), scalars });
    }
  }

  private noteFlaws({ inst, invocation }: Executed, peers: readonly number[], position: number): void {
    const { ir } = this.machine.shader;
    const flawed = this.flawsOfGroups.get(peers) ?? [];
    this.flawsOfGroups.set(peers, flawed);
    if (invocation === this.invocation) this.flawedPeers.set(position, flawed);
    ir.args(inst).forEach((id, operand) => {
      const held = ir.isIdArg(inst, operand) ? this.machine.latestValueOf(id, invocation) : undefined;
      for (const [index, { value, type }] of (held ? typedLeavesOf(held.type, held.value) : []).entries()) {
        if (!flawOf(value, type.name)) continue;
        flawed.push({
          ...showScalar(value, type.name),
          from: { invocation, position, part: 'operand', operand, index },
        });
      }
    });
  }
}
