// Runs the vertex shader, and joins its vertices into primitives.
import { InputError } from '../../base/errors';
import { Ending, inputForLanes, type StageSlot } from '../../exec';
import type { MeshPart, Topology } from '../../exec/resources/draw';
import { widthOf } from '../../exec/shader/types';
import { BuiltIn } from '../../spirv/generated/enums';
import { MISSING_ATTRIBUTES, placesSetBy } from './attributes';
import { parseFormat, readChannel } from './formats';
import type { PixelInvocation } from './picture';
import type { PicturePlan } from './plan';
import { numbersIn, StageRun, type BoundShader } from './stage-run';

/** Of all the outputs of all vertices. */
const MAX_WORDS = 2 ** 27;

/** The numbers of a primitive in `Vertices.primitives`: three vertices, how many of them count, and its PrimitiveId. */
export const PRIMITIVE_SIZE = 5;

/** Which vertex of which draw call. */
interface Origin {
  readonly part: number;
  readonly instance: number;
  readonly index: number;
}

const BUILT_INS: ReadonlyMap<BuiltIn | undefined, (part: MeshPart, origin: Origin) => number> = new Map<
  BuiltIn,
  (part: MeshPart, origin: Origin) => number
>([
  [BuiltIn.VertexIndex, (_, { index }) => index],
  [BuiltIn.VertexId, (_, { index }) => index],
  [BuiltIn.InstanceIndex, ({ firstInstance = 0 }, { instance }) => firstInstance + instance],
  [BuiltIn.InstanceId, (_, { instance }) => instance],
  [BuiltIn.BaseVertex, ({ indices, baseVertex, first }) => (indices ? baseVertex : first) ?? 0],
  [BuiltIn.BaseInstance, ({ firstInstance = 0 }) => firstInstance],
  [BuiltIn.DrawIndex, () => 0],
  [BuiltIn.ViewIndex, () => 0],
  [BuiltIn.DeviceIndex, () => 0],
]);

/** The primitive that the last of some vertices completes, with its provoking vertex first. */
function completedBy(run: readonly number[], topology: Topology): number[] | undefined {
  const n = run.length;
  switch (topology) {
    case 'point-list':
      return [run[n - 1]];
    case 'line-list':
    case 'line-strip':
      return n < 2 || (topology === 'line-list' && n % 2) ? undefined : [run[n - 2], run[n - 1]];
    case 'triangle-list':
      return n % 3 ? undefined : run.slice(-3);
    case 'triangle-strip':
      return n < 3 ? undefined : n % 2 ? run.slice(-3) : [run[n - 3], run[n - 1], run[n - 2]];
    case 'triangle-fan':
      return n < 3 ? undefined : [run[n - 2], run[n - 1], run[0]];
  }
}

export class Vertices extends StageRun {
  readonly primitives: number[] = [];
  /** For each vertex its outputs, and then four for the value that is shown of it. */
  words = new Uint32Array(1024);
  floats = new Float32Array(this.words.buffer);
  readonly stride: number;
  /** The vertices that never computed the value that is shown. */
  readonly unmeasured = new Set<number>();
  /** Three numbers for each vertex, as in `Origin`. */
  private readonly origins: number[] = [];
  private readonly remarks = new Set<string>();

  constructor(
    bound: BoundShader,
    private readonly plan: PicturePlan,
  ) {
    const set = placesSetBy(bound.input);
    super(
      bound,
      ({ at, builtIn, location }) => BUILT_INS.has(builtIn) || (plan.attributes.has(location!) && !set.has(at)),
    );
    this.stride = this.engine.outputs.length + (this.measured && 4);
    plan.parts.forEach((part, number) => {
      const feed = this.feederOf(part);
      for (let instance = 0; instance < (part.instances ?? 1) && part.count > 0; instance++)
        this.assemble(part, (index) => this.shade(feed, { part: number, instance, index }));
    });
  }

  override get notes(): string[] {
    return [...super.notes, ...this.remarks];
  }

  invocationOf(vertex: number): PixelInvocation {
    const [part, instance, index] = this.origins.slice(vertex * 3, vertex * 3 + 3);
    this.feederOf(this.plan.parts[part])({ part, instance, index });
    return { input: inputForLanes(this.engine, 1), lane: 0 };
  }

  private assemble(part: MeshPart, shade: (index: number) => number): void {
    const { indices, topology, count, first = 0, baseVertex = 0 } = part;
    const restart = part.restart && indices ? 2 ** (8 * indices.BYTES_PER_ELEMENT) - 1 : undefined;
    const shaded = new Map<number, number>();
    let run: number[] = [];
    for (let i = first, id = 0; i < first + count && !this.isHopeless; i++) {
      if (indices && indices[i] === restart) {
        run = [];
        continue;
      }
      const index = indices ? indices[i] + baseVertex : i;
      const vertex = shaded.get(index) ?? shade(index);
      if (indices) shaded.set(index, vertex);
      run.push(vertex);
      const corners = completedBy(run, topology);
      if (!corners) continue;
      const [a, b = a, c = a] = corners;
      const isFlipped = part.isMirrored && corners.length === 3;
      if (a >= 0 && b >= 0 && c >= 0) this.primitives.push(a, isFlipped ? c : b, isFlipped ? b : c, corners.length, id);
      id++;
    }
  }

  /** Gives the vertex's number, or -1 if it failed. */
  private shade(feed: (origin: Origin) => void, origin: Origin): number {
    const { engine, stride } = this;
    feed(origin);
    engine.run(1);
    this.ended(engine.endings[0]);
    if (engine.endings[0] !== Ending.Finished) return -1;
    const vertex = this.origins.push(origin.part, origin.instance, origin.index) / 3 - 1;
    const end = (vertex + 1) * stride;
    if (end > this.words.length) this.grow(end);
    this.words.set(engine.outputWords, vertex * stride);
    if (this.measured && !this.measure(0, this.floats, end - 4)) this.unmeasured.add(vertex);
    return vertex;
  }

  private grow(least: number): void {
    if (least > MAX_WORDS) throw new InputError(`the vertices of the draw have more than ${MAX_WORDS} scalars in all`);
    const { words } = this;
    (this.words = new Uint32Array(Math.min(2 * least, MAX_WORDS))).set(words);
    this.floats = new Float32Array(this.words.buffer);
  }

  private feederOf(part: MeshPart): (origin: Origin) => void {
    const { inputs, inputWords } = this.engine;
    const views = inputs.map(({ type }) => numbersIn(inputWords, type));
    const readers = inputs.map((slot) => BUILT_INS.get(slot.builtIn) ?? this.readerOf(slot, part));
    return (origin) => readers.forEach((read, slot) => (views[slot][slot] = read(part, origin)));
  }

  private readerOf(
    { location, component, type }: StageSlot,
    part: MeshPart,
  ): (part: MeshPart, origin: Origin) => number {
    const name = this.plan.attributes.get(location!)!;
    const index = widthOf(type) === 64 ? component / 2 : component;
    const absent = Number(index === 3);
    if (!Object.hasOwn(part.attributes, name)) {
      const value = MISSING_ATTRIBUTES.get(name)?.[index] ?? absent;
      return () => value;
    }
    const { bytes, offset, stride, divisor } = part.attributes[name];
    const format = parseFormat(part.attributes[name].format)!;
    const channel = format.channels.find((candidate) => candidate.index === index);
    if (!channel) return () => absent;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    return ({ firstInstance = 0 }, origin) => {
      const element =
        divisor === undefined ? origin.index : firstInstance + (divisor && Math.floor(origin.instance / divisor));
      const start = offset + element * stride;
      if (element >= 0 && start + format.bytes <= bytes.length) return readChannel(view, start, format, channel);
      this.remarks.add(`the draw reads location ${location} past the end of its buffer, which gives 0`);
      return 0;
    };
  }
}
