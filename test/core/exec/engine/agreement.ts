// Holds the compiled engine against the interpreter. bench/engine.js runs this on the corpus and on random programs.
import { createEngine, Ending, inputForLanes, Machine, type Input, type Shader } from '../../../../src/core/exec';
import { CompiledEngine } from '../../../../src/core/exec/engine/compiled/compiled-engine';
import { wordOfFloat } from '../../../../src/core/exec/engine/compiled/runtime/float-words';
import { SeededImage } from '../../../../src/core/exec/engine/compiled/runtime/seeded-image';
import { wordOf } from '../../../../src/core/exec/engine/words';
import type { Output } from '../../../../src/core/exec/interpreter/state/results';
import { anyValue, Dice, styleOf } from '../../../../src/core/exec/resources/generate';
import { describePlace } from '../../../../src/core/exec/resources/input';
import { resourcePlaceOf } from '../../../../src/core/exec/shader/places';
import { bytesOf, widthOf } from '../../../../src/core/exec/shader/types';
import { imageTypeOf } from '../../../../src/core/exec/textures/image-type';
import { withMipLevels } from '../../../../src/core/exec/textures/mip-levels';
import type { Texture } from '../../../../src/core/exec/textures/texture';
import { dataTypeOf, withoutArrays } from '../../../../src/core/semantics/pointers';
import { decodeFloat } from '../../../../src/core/semantics/values/floats';
import { Op } from '../../../../src/core/spirv/generated/enums';

const MAX_STEPS = 2_000_000;
const SIDE = 8;

export interface Agreement {
  fallback?: string;
  /** Why the interpreter gave no outputs. */
  stop?: string;
  /** The scalars that the interpreter defines. */
  compared: number;
  /** Those that are NaN in both, with other bits. */
  otherNaNs: number;
  differences: string[];
}

/** Noise for each image of a shader, and for the first two of an array. */
export function texturesFor({ ir, variables }: Shader): NonNullable<Input['resources']> {
  const textures = new Map<string, Texture>();
  for (const id of variables.map((inst) => ir.id(inst))) {
    const declared = dataTypeOf(ir, id) && withoutArrays(ir, dataTypeOf(ir, id));
    if (![Op.TypeImage, Op.TypeSampledImage].includes(ir.opOf(declared))) continue;
    const { dimension, isArrayed } = imageTypeOf(ir, declared);
    const [height, depth] = [dimension === '1d' ? 1 : SIDE, dimension === '3d' ? SIDE : 1];
    const layers = (dimension === 'cube' ? 6 : 1) * (isArrayed ? 2 : 1);
    const dice = new Dice(id);
    const texels = Uint8Array.from({ length: SIDE * height * depth * layers * 4 }, () => dice.between(0, 255));
    const texture = withMipLevels({
      dimension,
      width: SIDE,
      height,
      depth,
      layers,
      encoding: 'unorm8',
      levels: [texels],
    });
    for (const element of ['', '[0]', '[1]']) textures.set(resourcePlaceOf(ir, id) + element, texture);
  }
  return { textures, buffers: new Map(), samplers: new Map() };
}

/** Runs one vertex, quad or workgroup on both. */
export function agreementOn(shader: Shader, input: Input, covered = 0b1111): Agreement {
  const { seed = 1 } = input;
  const agreement: Agreement = { compared: 0, otherNaNs: 0, differences: [] };
  const engine = createEngine(shader, input, { isFed: ({ location }) => location !== undefined, maxSteps: MAX_STEPS });
  if (!(engine instanceof CompiledEngine)) return { ...agreement, fallback: engine.fallback };
  const { inputs, inputWords } = engine;
  const dice = new Dice(seed);
  inputWords.forEach((_, i) => {
    const { type } = inputs[i % inputs.length];
    inputWords[i] = wordOf(anyValue(dice, type, styleOf(seed)), type);
  });
  const group = { group: [styleOf(seed).startsAtOrigin ? 0 : 1, 0, 0], groups: [3, 2, 1] };
  const lanes = inputForLanes(engine, shader.hasWorkgroup ? group : covered);
  const machine = new Machine(shader, lanes, { standsIn: true, maxSteps: MAX_STEPS }).run();
  if (machine.status !== 'finished') return { ...agreement, stop: machine.status };
  if (shader.hasWorkgroup) engine.dispatch(group.group, group.groups);
  else engine.run(covered);

  const isShown = (lane: number) => shader.hasWorkgroup || (covered >> lane) & 1;
  const expect = (what: string, actual: unknown, expected: unknown) => {
    if (actual !== expected) agreement.differences.push(`${what} is ${String(actual)}, not ${String(expected)}`);
  };
  for (const { index, executed, isDiscarded } of machine.invocations.filter(({ index }) => isShown(index))) {
    expect(
      `the ending of ${index} (${engine.fault})`,
      engine.endings[index],
      isDiscarded ? Ending.Discarded : Ending.Finished,
    );
    expect(`the steps of ${index}`, engine.steps[index], executed);
  }

  const bytes = new Map([...engine.pages.written()].map((written) => [describePlace(written), written]));
  const hosted = new Map(engine.host.memory.outputs().map((output) => [describePlace(output), output.value]));
  const takeBits = (output: Output) => {
    const { at, offset, invocation, type } = output;
    if (hosted.has(describePlace(output))) return hosted.get(describePlace(output));
    if (invocation !== undefined)
      return BigInt(
        engine.outputWords[invocation * engine.outputs.length + engine.outputs.findIndex((slot) => slot.at === at)],
      );
    if (offset === undefined) return texelBits(engine, output);
    let bits: bigint | undefined = 0n;
    for (let i = bytesOf(type!) - 1; i >= 0; i--) {
      const place = describePlace({ at, offset: offset + i });
      bits = bits === undefined || !bytes.has(place) ? undefined : (bits << 8n) | BigInt(bytes.get(place)!.byte);
      bytes.delete(place);
    }
    return bits;
  };
  for (const output of machine.memory.outputs()) {
    const { invocation, value } = output;
    const actual = takeBits(output);
    if (typeof value !== 'bigint' || (invocation !== undefined && !isShown(invocation))) continue;
    const [type, expected] = invocation === undefined ? [output.type!, value] : asWord(output, value);
    const isNaN = (bits: unknown) =>
      typeof bits === 'bigint' && type[0] === 'f' && Number.isNaN(decodeFloat(bits, widthOf(type)));
    agreement.compared++;
    if (actual !== expected && isNaN(actual) && isNaN(expected)) agreement.otherNaNs++;
    else expect(describePlace(output), actual, expected);
  }
  // A comparison that fails writes back what was there.
  for (const [place, { at, offset, byte }] of bytes)
    expect(`unwritten ${place}`, BigInt(byte), machine.memory.bufferValue(at, offset, 'u8', ''));
  return agreement;
}

function asWord({ type }: Output, value: bigint) {
  return [type![0] === 'f' ? 'f32' : 'u32', BigInt(wordOf(value, type!))] as const;
}

function texelBits(engine: CompiledEngine, { at, type }: Output) {
  const [, place, where, component] = /^(.*) texel \((.*)\)\[(\d)\]$/.exec(at)!;
  const seeded = engine.images.get(place);
  if (seeded instanceof SeededImage) {
    const number = seeded.written.get(where)?.[Number(component)];
    return number === undefined ? undefined : BigInt((type === 'f32' ? wordOfFloat(number) : number) >>> 0);
  }
  const [x, y = 0, z = 0] = where.split(', ').map(Number);
  const image = engine.imageAt(place);
  if (!image) return undefined;
  const { buffer, byteOffset } = image.levels[0];
  return BigInt(
    new Uint32Array(buffer, byteOffset)[((z * image.height + y) * image.width + x) * 4 + Number(component)],
  );
}
