// Turns what the solver says of a shader's loads into an input. The interpreter shows which value each load reads.
import { append } from '../../../base/maps';
import { Machine, type Input, type InputValue, type ScalarType, type Shader } from '../../../exec';
import { leavesOf } from '../../../exec/interpreter/state/values';
import { overlaid } from '../../../exec/resources/input';
import { toLiteral } from '../../../exec/resources/literals';
import type { Reading } from '../../../exec/resources/source';
import type { Block, Inst } from '../../../ir/handles';
import { glsl } from '../../../semantics/codes';
import { Domain } from '../../../semantics/values/values';
import { Glsl, Op } from '../../../spirv/generated/enums';
import { BOOL, coneOf, type Expression, type Graph } from '../model/graph';
import { isCostly, isOutOfReach, Query } from '../model/query';
import type { Budget } from './budget';
import type { Read } from './summary';

const EFFORT = 2_500_000;
const MAX_STEPS = 300_000;

/** How often a run is repeated as its loads move, and the solver asked again about values that cannot be set. */
const [MAX_RUNS, MAX_RETRIES] = [6, 2];

/** Other built-ins take only some values, which the solver does not know. */
const FREE_PLACES = /^((vertex \d+ )?location|set|push constants|shader record|address)\b/;
const COUNTS = /^(VertexIndex|InstanceIndex|PrimitiveId)| length$/;
const MAX_COUNT = 2n ** 24n;

function maySet({ at, type }: Reading, bits: bigint): boolean {
  return COUNTS.test(at) ? bits < MAX_COUNT : FREE_PLACES.test(at) && type !== 'address';
}

export interface Reader {
  readonly shader: Shader;
  readonly reads: readonly Read[];
}

export interface Search {
  readonly graph: Graph;
  readonly budget: Budget;
  readonly readers: readonly Reader[];
  /** What every input starts from. */
  readonly base: Input;
  /** By place, the specialization constants that may be set. */
  readonly free: ReadonlyMap<string, ScalarType>;
}

export interface Witness {
  readonly input: Input;
  /** In the last of the readers. */
  readonly covered: ReadonlySet<Block>;
}

type Model = ReadonlyMap<Expression, bigint>;

/** Adds to `pins` what the first invocation read where the model could not be followed. */
function follow({ shader, reads }: Reader, base: Input, model: Model, pins: Map<Expression, bigint>): Witness {
  const wanted = new Map<Inst, Read[]>();
  for (const read of reads) if (model.get(read.path) === 1n) append(wanted, read.inst, read);
  let input = { ...base, values: base.values ?? [] };
  for (let run = 1; ; run++) {
    const [readings, changes, stuck]: [Reading[], InputValue[], [Expression, bigint][]] = [[], [], []];
    const counts = new Map<Inst, number>();
    const machine = new Machine(shader, input, {
      maxSteps: MAX_STEPS,
      observer({ inst, invocation, value }) {
        const own = readings.splice(0);
        if (invocation > 0 || value === undefined || !wanted.has(inst)) return;
        const count = counts.get(inst) ?? 0;
        counts.set(inst, count + 1);
        const leaves = leavesOf(value);
        for (const [i, lane] of wanted.get(inst)!.at(count)?.lanes.entries() ?? []) {
          const [bits, leaf] = [model.get(lane), leaves[i]];
          if (bits === undefined || (typeof leaf !== 'bigint' && typeof leaf !== 'boolean') || BigInt(leaf) === bits)
            continue;
          const reading = own.length === leaves.length && own[i].bits === leaf ? own[i] : undefined;
          if (reading && maySet(reading, bits)) {
            const { at, offset, invocation, type } = reading;
            changes.push({ at, offset, invocation, type, value: toLiteral(bits, type) });
          } else stuck.push([lane, BigInt(leaf)]);
        }
      },
    });
    machine.inputs.onRead = (reading) => readings.push(reading);
    machine.run();
    if (changes.length === 0 || run === MAX_RUNS) {
      for (const [lane, bits] of stuck) pins.set(lane, bits);
      return { input, covered: machine.covered };
    }
    input = { ...input, values: overlaid(input.values, changes) };
  }
}

function realize({ readers, base, free }: Search, model: Model, pins: Map<Expression, bigint>): Witness {
  const values = [...model].flatMap(([{ name }, bits]) =>
    free.has(name) ? { at: name, type: free.get(name)!, value: toLiteral(bits, free.get(name)!) } : [],
  );
  const start: Witness = { input: { ...base, values }, covered: new Set() };
  return readers.reduce(({ input }, reader) => follow(reader, input, model, pins), start);
}

const isFloat = ({ type }: Expression): boolean => type.domain === Domain.Float;

/** Everyday numbers first: on others, rounding can explain almost any difference. */
function rangesOf(graph: Graph, floats: readonly Expression[]): Expression[] {
  const within = (low: number, high: number): Expression =>
    graph.all(
      floats.flatMap((x) => {
        const magnitude = graph.compute(glsl(Glsl.FAbs), x);
        return [
          graph.test(Op.FOrdGreaterThanEqual, magnitude, graph.float(x.type, low)),
          graph.test(Op.FOrdLessThan, magnitude, graph.float(x.type, high)),
        ];
      }),
    );
  return [...new Set([within(1 / 16, 16), within(0, Infinity), graph.constant(BOOL, true)])];
}

/** Inputs on which what `state` asserts may hold. `roots` are the expressions that it speaks of. */
export async function* witnessesOf(
  search: Search,
  roots: readonly Expression[],
  state: (query: Query) => void,
): AsyncGenerator<Witness> {
  const { graph, budget, free } = search;
  const cone = new Set(coneOf(roots));
  const readers = search.readers.map(({ shader, reads }) => {
    const telling = new Set(reads.filter(({ lanes }) => lanes.some((lane) => cone.has(lane))).map(({ inst }) => inst));
    return { shader, reads: reads.filter(({ inst }) => telling.has(inst)) };
  });
  const reads = readers.flatMap((reader) => reader.reads);
  const defaults = readers.flatMap(({ shader }) => shader.specConstants);
  const constants = [...cone].filter(({ name }) => name.startsWith('spec id '));
  const inputs = [...new Set([...reads.flatMap(({ lanes }) => lanes.filter((lane) => cone.has(lane))), ...constants])];
  const shown = [...new Set([...inputs, ...reads.map(({ path }) => path)])];
  const pins = new Map<Expression, bigint>();
  for (const constant of constants)
    if (!free.has(constant.name)) pins.set(constant, defaults.find(({ at }) => at === constant.name)?.bits ?? 0n);

  const abstractions = [
    ...([...cone].some(isCostly) ? [isCostly] : []),
    ...(isOutOfReach([...cone]) ? [] : [undefined]),
  ];
  for (const isAbstract of abstractions) {
    const ranges = rangesOf(graph, inputs.filter(isFloat));
    for (let retries = 0; ranges.length > 0 && !budget.isSpent;) {
      const query = new Query({ isAbstract });
      state(query);
      query.assert(query.value(ranges[0]));
      for (const [lane, bits] of pins) query.assert(query.refines(graph.constant(lane.type, bits), lane));
      const { status, model } = await budget.ask(query, EFFORT, shown);
      if (status === 'unknown') break;
      const pinned = pins.size;
      if (status === 'sat') {
        yield realize({ ...search, readers }, model, pins);
        // The floats that the solver did not care about may hide a difference.
        if (inputs.some(isFloat))
          yield realize({ ...search, readers }, new Map([...model].filter(([each]) => !isFloat(each))), new Map());
      }
      if (pins.size === pinned || retries++ >= MAX_RETRIES) ranges.shift();
    }
  }
}
