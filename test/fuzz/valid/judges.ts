// The judges outside the project. Each takes many modules at once, since starting it costs more than a module does.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DEFAULT_SAMPLER } from '../../../src/core/exec/textures/sampler';
import type { Texture } from '../../../src/core/exec/textures/texture';
import { assemble } from '../../../src/core/spirv/text/assembler';
import { drawOnCpuDriver, type Binding, type ComputeDispatch, type Draw, type Drawn } from '../../support/draw';
import { randomSource } from '../../support/random-program';
import { spirvValComplaint } from '../../support/spirv-val';
import { runTool } from '../../support/tools';
import type { Generated } from './generator';
import { BINDINGS } from './generator/interface';

export const TARGET_ENV = 'vulkan1.3';

/** What spirv-val has against each module. */
export function spirvValComplaints(modules: readonly Uint32Array[]): (string | undefined)[] {
  if (modules.length <= 1) return modules.map((words) => spirvValComplaint(words, TARGET_ENV));
  const folder = mkdtempSync(join(tmpdir(), 'spirscope-fuzz-'));
  try {
    modules.forEach((words, i) => writeFileSync(join(folder, `${i}.spv`), words));
    if (runTool('spirv-val', ['--target-env', TARGET_ENV, folder]).status === 0) return modules.map(() => undefined);
  } finally {
    rmSync(folder, { recursive: true });
  }
  const half = modules.length >> 1;
  return [modules.slice(0, half), modules.slice(half)].flatMap(spirvValComplaints);
}

export interface Pair {
  readonly module: Generated;
  readonly before: Uint32Array;
  readonly after: Uint32Array;
}

/** One triangle that covers the target. */
const VERTEX_SHADER = assemble(
  `OpCapability Shader
  OpMemoryModel Logical GLSL450
  OpEntryPoint Vertex %main "main" %corner %position
  OpDecorate %corner Location 0
  OpDecorate %position BuiltIn Position
  %void = OpTypeVoid
  %fn = OpTypeFunction %void
  %float = OpTypeFloat 32
  %vec4 = OpTypeVector %float 4
  %in = OpTypePointer Input %vec4
  %out = OpTypePointer Output %vec4
  %corner = OpVariable %in Input
  %position = OpVariable %out Output
  %main = OpFunction %void None %fn
  %entry = OpLabel
  %value = OpLoad %vec4 %corner
  OpStore %position %value
  OpReturn
  OpFunctionEnd`,
  { targetEnv: 'spv1.3' },
).words;
const CORNERS = { location: 0, components: 2, values: Float32Array.of(-1, -1, 3, -1, -1, 3) };
const TEXTURE: Texture = {
  ...{ dimension: '2d', width: 4, height: 4, depth: 1, layers: 1, encoding: 'float' },
  levels: [Float32Array.from({ length: 64 }, (_, i) => ((i * 5) % 9) - 4)],
};

function jobFor({ isFragment, bufferBytes }: Generated, words: Uint32Array): Draw | ComputeDispatch {
  const below = randomSource(bufferBytes);
  const bytes = () => Uint8Array.from({ length: bufferBytes }, () => below(1 << 16) >> 8);
  const bindings: Binding[] = [
    ...[BINDINGS.inputs, BINDINGS.outputs, BINDINGS.counters].map((binding) => ({ binding, storage: bytes() })),
    { binding: BINDINGS.uniforms, uniforms: bytes() },
  ];
  if (!isFragment) return { compute: words, groups: [1, 1, 1], bindings };
  const sampler = { ...DEFAULT_SAMPLER, magFilter: 'nearest', minFilter: 'nearest' } as const;
  bindings.push(
    { binding: BINDINGS.combined, texture: TEXTURE, sampler },
    { binding: BINDINGS.image, texture: TEXTURE },
    { binding: BINDINGS.sampler, sampler },
  );
  return { vertex: VERTEX_SHADER, fragment: words, size: [2, 2], attributes: [CORNERS], bindings };
}

/** A zero of either sign is written alike. */
function resultsOf({ colour, written }: Drawn) {
  return [colour, ...[...written.values()].map((bytes) => new Uint8Array(bytes))].join(' ');
}

export type DriverVerdict = 'same' | 'differs' | 'crashes after' | 'crashes before';

export function driverVerdicts(pairs: readonly Pair[]): DriverVerdict[] {
  if (pairs.length === 0) return [];
  const results = attempt(
    pairs.flatMap(({ module, before, after }) => [jobFor(module, before), jobFor(module, after)]),
  );
  if (results) return pairs.map((_, i) => (results[2 * i] === results[2 * i + 1] ? 'same' : 'differs'));
  if (pairs.length === 1)
    return [attempt([jobFor(pairs[0].module, pairs[0].before)]) ? 'crashes after' : 'crashes before'];
  const half = pairs.length >> 1;
  return [pairs.slice(0, half), pairs.slice(half)].flatMap(driverVerdicts);
}

function attempt(jobs: (Draw | ComputeDispatch)[]) {
  try {
    return drawOnCpuDriver(jobs).map(resultsOf);
  } catch {
    return undefined;
  }
}
