import { beforeAll, describe, expect, test } from 'vitest';
import { BLEND_FACTORS, BLEND_OPS, type Draw, type MeshPart } from '../../../../src/core/exec/resources/draw';
import { Dice } from '../../../../src/core/exec/resources/generate';
import { compileGlsl, drawOnCpuDriver, type Draw as DriverDraw, type Drawn } from '../../../support/draw';
import { hasCpuDriver } from '../../../support/vulkan';
import { paint, rawMesh, stageOf } from './drawing';

const SIZE = [33, 24] as const;

const VERTEX = `#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 data;
layout(location = 0) out float perspective;
layout(location = 1) noperspective out float linear;
layout(location = 2) flat out int first;
layout(push_constant) uniform Settings { int mode; };
out gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[1]; float gl_CullDistance[1]; };
void main() {
  gl_Position = position + vec4(0.3 * gl_InstanceIndex, 0, 0, 0);
  gl_PointSize = 1 + floor(data.x * 4);
  gl_ClipDistance[0] = mode == 4 ? data.z - 0.3 : 1;
  gl_CullDistance[0] = mode == 4 ? data.w - 0.7 : 1;
  perspective = data.x;
  linear = data.y;
  first = gl_VertexIndex;
}`;

const fragment = (more: string) => `#version 450
layout(location = 0) in float perspective;
layout(location = 1) noperspective in float linear;
layout(location = 2) flat in int first;
layout(location = 0) out vec4 colour;
layout(push_constant) uniform Settings { int mode; };
void main() {
  colour = vec4(perspective, linear, first / 16.0, gl_FrontFacing ? 1 : 0.5);
  if (mode == 1) colour = gl_FragCoord;
  if (mode == 2) colour = vec4(dFdxFine(perspective), dFdyFine(linear), gl_HelperInvocation, 1);
  if (mode == 3) colour.xy = gl_PointCoord;
  if (mode == 5 && perspective < 0.5) discard;
  ${more}
}`;

interface Case {
  draw?: Draw;
  part?: Partial<MeshPart>;
  mode?: number;
  writesDepth?: boolean;
  positions?: number[];
  /** Whether vertices lie behind the eye and past the near and far planes. */
  isWild?: boolean;
  /** The share of pixels that may differ. By default none. */
  slack?: number;
}

/** Triangles whose corners and edges pass through the centres of pixels. */
const ON_CENTRES = [
  [2.5, 2.5, 12.5, 2.5, 2.5, 12.5, 12.5, 2.5, 12.5, 12.5, 2.5, 12.5],
  [20.5, 4.5, 28.5, 12.5, 20.5, 20.5, 20.5, 4.5, 20.5, 20.5, 12.5, 12.5],
]
  .flat()
  .flatMap((value, i) => (i % 2 ? [(2 * value) / SIZE[1] - 1, 0.5, 1] : [(2 * value) / SIZE[0] - 1]));

const ADD = { src: 'one', dst: 'one', op: 'add' } as const;
const NO_DEPTH = { compare: 'always' } as const;
const CUT = 0.005;

const CASES: Record<string, Case> = {
  'interpolation, facing and the depth test': {},
  'the top-left rule': { positions: ON_CENTRES, draw: { blend: { color: ADD }, depth: NO_DEPTH } },
  FragCoord: { mode: 1, draw: { viewport: [0, 0, ...SIZE, 0.75, 0.25] } },
  'helper lanes': { mode: 2 },
  'the near and far planes': { isWild: true, slack: CUT },
  'depth clamping': { isWild: true, slack: CUT, draw: { depth: { clamp: true } } },
  'clip and cull distances': { mode: 4, slack: CUT },
  discards: { mode: 5 },
  FragDepth: { writesDepth: true },
  'a reversed depth': { draw: { depth: { compare: 'greater', clear: 0.4 } } },
  'a depth that is not written': { draw: { depth: { write: false, clear: 0.5 } } },
  'culling backs': { draw: { cull: 'back' } },
  'culling clockwise fronts': { draw: { cull: 'front', frontFace: 'cw' } },
  'a negative viewport and a scissor': {
    draw: { cull: 'back', viewport: [3, 22, 26, -20, 0, 1], scissor: [5, 3, 19, 17] },
  },
  'a strip': { part: { topology: 'triangle-strip' }, draw: { cull: 'back' } },
  'a fan': { part: { topology: 'triangle-fan' } },
  'indices and instances': { part: { indices: Uint32Array.of(4, 2, 9, 9, 2, 7), count: 6, instances: 3 } },
  points: { mode: 3, part: { topology: 'point-list' } },
  // Vulkan leaves the ends of a line to the device.
  lines: { mode: 1, part: { topology: 'line-list' }, slack: 0.02 },
  ...Object.fromEntries(
    BLEND_FACTORS.slice(0, 15).map((src, i): [string, Case] => {
      const color = { src, dst: BLEND_FACTORS[(i + 5) % 14], op: BLEND_OPS[i % 3] };
      const alpha = { src: color.dst, dst: src, op: BLEND_OPS[i % 5] };
      const blend = { color, alpha, constant: [0.1, 0.3, 0.6, 0.8] };
      return [
        `blending by ${src}`,
        { part: { count: 6 }, draw: { blend, depth: NO_DEPTH, target: { clear: [0.2, 0.4, 0.6, 0.7] } } },
      ];
    }),
  ),
};

function attributesOf({ isWild, positions }: Case) {
  const dice = new Dice(7);
  const between = (low: number, high: number) => low + (high - low) * dice.fraction();
  const vertices = Array.from({ length: 12 }, (_, i) => {
    const w = isWild && i % 4 === 0 ? -0.5 : between(0.5, 3);
    return [between(-1, 1) * w, between(-1, 1) * w, isWild ? 1.5 * w - 1.2 : between(0.1, 0.9) * w, w];
  });
  return [positions ?? vertices.flat(), Array.from({ length: 48 }, () => dice.fraction())].map((numbers) =>
    Float32Array.from(numbers),
  );
}

function forDriver(given: Case, vertex: Uint32Array, fragment: Uint32Array): DriverDraw {
  const { draw: { cull, frontFace, depth, blend, viewport, scissor, target } = {}, part = {}, mode = 0 } = given;
  const [colour, alpha] = [blend?.color ?? ADD, blend?.alpha ?? ADD].map(
    ({ src, dst, op }) => [BLEND_FACTORS.indexOf(src), BLEND_FACTORS.indexOf(dst), BLEND_OPS.indexOf(op)] as const,
  );
  return {
    ...{ vertex, fragment, size: SIZE, cull, count: part.count ?? 12, instances: part.instances },
    pushConstants: Int32Array.of(mode),
    attributes: attributesOf(given).map((values, location) => ({ location, components: 4, values })),
    indices: part.indices as Uint32Array | undefined,
    topology: (part.topology?.replace('-list', 's') ?? 'triangles') as DriverDraw['topology'],
    frontFace: frontFace === 'cw' ? 'clockwise' : 'counter-clockwise',
    depth: { compare: 'less-or-equal', ...depth },
    blend: blend && { colour, alpha, constants: blend.constant },
    viewport: viewport as DriverDraw['viewport'],
    scissor: scissor as DriverDraw['scissor'],
    target: target && Float32Array.from({ length: SIZE[0] * SIZE[1] * 4 }, (_, i) => target.clear![i % 4]),
  };
}

describe.runIf(hasCpuDriver())('rasterizing as the CPU driver does', () => {
  let vertex: Uint32Array;
  let fragments: Uint32Array[];
  let drawn: Drawn[];
  const fragmentOf = ({ writesDepth = false }: Case) => fragments[Number(writesDepth)];
  beforeAll(() => {
    vertex = compileGlsl('vert', VERTEX);
    fragments = ['', 'gl_FragDepth = linear;'].map((more) => compileGlsl('frag', fragment(more)));
    drawn = drawOnCpuDriver(Object.values(CASES).map((given) => forDriver(given, vertex, fragmentOf(given))));
  });

  test.each(Object.keys(CASES).map((name, index) => [name, index] as const))('%s', (name, index) => {
    const given = CASES[name];
    const draw = { ...given.draw, mesh: rawMesh(attributesOf(given), given.part) };
    const scene = { size: SIZE, vertex: stageOf(vertex), set: { mode: given.mode ?? 0 }, draw };
    const { pixels, coverage, fault } = paint(fragmentOf(given), scene).picture;
    const expected = drawn[index].colour;
    // A line's depth and w are the device's choice. The driver gives NaN for `linear` with a vertex behind the eye.
    const channels = name === 'lines' ? [0, 1] : given.isWild ? [0, 2, 3] : [0, 1, 2, 3];
    const wrong = [...coverage.keys()].filter((at) =>
      channels.some((i) => !(Math.abs(pixels[at * 4 + i] - expected[at * 4 + i]) < 0.01)),
    );
    expect(fault).toBeUndefined();
    expect(coverage.filter(Boolean).length).toBeGreaterThan(30);
    const shown = wrong
      .slice(0, 4)
      .map((at) => `${at}: ${[pixels, expected].map((of) => of.slice(at * 4, at * 4 + 4).join()).join(' for ')}`);
    expect(wrong.length, shown.join('\n')).toBeLessThanOrEqual((given.slack ?? 0) * coverage.length);
  });
});
