import { describe, expect, it, vi } from 'vitest';
import { optimize } from '../../../../src/core';
import { createEngine, Ending, readRunnable, Shader, type EngineOptions, type Input } from '../../../../src/core/exec';
import { cosine, sine } from '../../../../src/core/exec/engine/compiled/runtime/sine';
import { Op } from '../../../../src/core/spirv/generated/enums';
import { readModule } from '../../../../src/core/verifier/read-module';
import { compileGlsl } from '../../../support/draw';
import { randomProgram, randomSource } from '../../../support/random-program';
import { hasTool } from '../../../support/tools';
import { given, kernel, loop } from '../support';
import { agreementOn, texturesFor } from './agreement';

const KINDS = ['compiled', 'interpreter'] as const;
const shaderOf = (module: string | Uint8Array) => new Shader(readRunnable(Buffer.from(module)).ir);
const glsl = (stage: 'vert' | 'frag' | 'comp', source: string) =>
  new Uint8Array(compileGlsl(stage, `#version 450\n${source}`).buffer);

function expectAgreement(shader: Shader, inputs: Input[], covered?: number) {
  for (const input of inputs) {
    const { compared, fallback, stop, differences } = agreementOn(shader, input, covered);
    expect({ fallback, stop, differences }, `seed ${input.seed}`).toEqual({ differences: [] });
    expect(compared).toBeGreaterThan(0);
  }
}

const seeds = (...numbers: number[]) => numbers.map((seed) => ({ seed }));

/** As compiled and after -O, on generated images and on bound ones. */
function expectAgreementOnGlsl(stage: 'vert' | 'frag' | 'comp', source: string, inputs: Input[], covered?: number) {
  const binary = glsl(stage, source);
  for (const shader of [binary, optimize(binary, ['-O']).binary].map(shaderOf)) {
    const resources = texturesFor(shader);
    expectAgreement(
      shader,
      [...inputs, ...(resources.textures.size ? inputs.map((input) => ({ ...input, resources })) : [])],
      covered,
    );
  }
}

describe('the compiled engine', () => {
  it('follows random control flow', () => {
    let compared = 0;
    for (let seed = 1; seed <= 24; seed++) {
      const agreement = agreementOn(shaderOf(randomProgram(seed)), { seed });
      expect(agreement, `seed ${seed}`).toMatchObject({ differences: [] });
      expect(agreement.fallback).toBeUndefined();
      compared += agreement.compared;
    }
    expect(compared).toBeGreaterThan(24);
  });

  it('has the operations that GLSL lacks', () => {
    const compared = ['Equal', 'NotEqual', 'LessThan', 'GreaterThan', 'LessThanEqual', 'GreaterThanEqual'];
    const operations = [
      ...compared.flatMap((name) => [`OpFOrd${name}`, `OpFUnord${name}`]).map((op) => `${op} %bool %a %b`),
      ...['NMin %a %b', 'NMax %a %b', 'NClamp %a %b %f2'].map((call) => `OpExtInst %float %glsl ${call}`),
      'OpFRem %float %a %b',
      'OpSRem %uint %i %j',
    ];
    const code = operations.map((operation, k) => {
      const isFloat = operation.includes('%float');
      const value = operation.includes('%bool')
        ? `OpSelect %uint %r${k} %u1 %u0`
        : `OpCopyObject ${isFloat ? '%float' : '%uint'} %r${k}`;
      return `%r${k} = ${operation}  %value${k} = ${value}  %at${k + 1} = OpIAdd %uint %at${k} %lanes
        %to${k} = OpAccessChain ${isFloat ? '%p_float %floats' : '%p_uint %ints'} %u0 %at${k + 1}  OpStore %to${k} %value${k}`;
    });
    const main = `%at0 = OpIAdd %uint %id %lanes  %a = OpLoad %float %fout  %i = OpLoad %uint %out
      %pb = OpAccessChain %p_float %floats %u0 %at0  %b = OpLoad %float %pb
      %pj = OpAccessChain %p_uint %ints %u0 %at0  %j = OpLoad %uint %pj  ${code.join('\n')}  OpReturn`;
    expectAgreement(
      shaderOf(kernel({ main, size: '64 1 1', globals: '%lanes = OpConstant %uint 64' })),
      seeds(8, 9, 18),
    );
  });

  it('gives the sines and cosines of Math', () => {
    const below = randomSource(1);
    const random = Array.from({ length: 50_000 }, () => (below(2 ** 24) - 2 ** 23) / 2 ** below(28));
    const halfTurns = Array.from({ length: 5000 }, (_, i) => (i * i * Math.PI) / 2);
    const wrong = [0, -0, NaN, Infinity, 1e-40, 3e38, ...random, ...halfTurns]
      .map(Math.fround)
      .filter((x) => !Object.is(sine(x), Math.fround(Math.sin(x))) || !Object.is(cosine(x), Math.fround(Math.cos(x))));
    expect(wrong).toEqual([]);
  });

  it('keeps the payload of a NaN that is only moved, and gives any other none', () => {
    const inputs = [0xff812345, 0xffc00000, 0x7fffffff].map((word) => given(0, 0, word));
    for (const operation of ['OpCopyObject %float %g', 'OpFNegate %float %g', 'OpFAdd %float %g %f1']) {
      const main = `%f = OpBitcast %float %m  OpStore %fout %f  %g = OpLoad %float %fout
        %h = ${operation}  %word = OpBitcast %uint %h  OpStore %out %word  OpReturn`;
      expectAgreement(shaderOf(kernel({ main })), inputs);
    }
  });

  it('follows a cycle with two entries', () => {
    const main = `%isOdd = OpULessThan %bool %m %u2  OpBranchConditional %isOdd %left %right
      %left = OpLabel  %a = OpPhi %uint %u1 %entry %tripled %right  %added = OpIAdd %uint %a %u1  OpBranch %right
      %right = OpLabel  %b = OpPhi %uint %u4 %entry %added %left  %tripled = OpIMul %uint %b %u3
      %goes = OpULessThan %bool %tripled %n  OpBranchConditional %goes %left %done
      %done = OpLabel  OpStore %out %tripled  OpReturn`;
    const { ir } = readModule(Buffer.from(kernel({ main })), {});
    expectAgreement(new Shader(ir), [given(0, 0, 1, 1000), given(0, 0, 2, 1000)]);
  });

  it('lets no text of the module into its code', () => {
    const hostile = "x');globalThis.pwned=1;//`${pwned}`*/";
    const source = kernel({
      header: 'OpExtension "SPV_KHR_non_semantic_info"  %print = OpExtInstImport "NonSemantic.DebugPrintf"',
      main: '%printed = OpExtInst %void %print 1 %text %m  OpStore %out %m  OpReturn',
    })
      .replace('OpName', () => `%text = OpString "${hostile}"  OpName %main "${hostile}"  OpName`)
      .replace(/"(main|ints|at)"/g, () => `"${hostile}"`);
    const compile = vi.spyOn(globalThis, 'Function');
    expectAgreement(shaderOf(source), seeds(1));
    const code = compile.mock.calls.flat().join();
    compile.mockRestore();
    expect(code).toContain('function');
    expect(code).not.toContain('pwned');
  });

  it('says why it leaves a shader to the interpreter', () => {
    const engine = createEngine(shaderOf(kernel({ main: 'OpReturn', size: '2048 1 1' })), {});
    expect(engine).toMatchObject({ kind: 'interpreter', fallback: 'its workgroup has more than 1024 invocations' });
  });
});

describe.each(KINDS)('the %s engine', (prefers) => {
  const dispatched = (main: string, input: Input, options: EngineOptions = {}) => {
    const engine = createEngine(shaderOf(kernel({ main })), input, { prefers, ...options });
    engine.dispatch([0, 0, 0], [1, 1, 1]);
    expect(engine.kind).toBe(prefers);
    return engine;
  };

  it('ends an invocation exactly at the limit of steps', () => {
    const counting = loop('OpINotEqual %bool %i %m', 'OpIAdd %uint %i %u2');
    const [needed] = dispatched(counting, given(0, 0, 20)).steps;
    const endingAt = (m: number, maxSteps: number) => dispatched(counting, given(0, 0, m), { maxSteps }).endings[0];
    expect([endingAt(20, needed), endingAt(20, needed - 1), endingAt(21, 5000)]).toEqual([
      Ending.Finished,
      Ending.OutOfSteps,
      Ending.OutOfSteps,
    ]);
  });

  it('names what stopped an invocation', () => {
    const { endings, fault } = dispatched('OpUnreachable', {});
    expect(endings[0]).toBe(Ending.Stopped);
    expect(fault).toMatch(/^it reaches OpUnreachable, at OpUnreachable in block/);
  });

  it('keeps buffers from one run to the next, and probes a value', () => {
    const shader = shaderOf(kernel({ main: '%old = OpAtomicISub %uint %out %u1 %u0 %u3  OpReturn' }));
    const { ir } = shader;
    const probe = ir.id(ir.instructions().find((inst) => ir.op(inst) === Op.AtomicISub)!);
    const buffers = new Map([['set 0 binding 0', Uint8Array.of(1, 0, 0, 0)]]);
    const engine = createEngine(shader, { resources: { ...texturesFor(shader), buffers } }, { prefers, probe });
    const seen = [0, 1].map((x) => (engine.dispatch([x, 0, 0], [2, 1, 1]), [engine.isProbed[0], engine.probed[0]]));
    expect(seen).toEqual([
      [1, 1],
      [1, 2 ** 32 - 2],
    ]);
    expect([...buffers.get('set 0 binding 0')!]).toEqual([1, 0, 0, 0]);
  });
});

describe.skipIf(!hasTool('glslangValidator'))('the compiled engine on GLSL', () => {
  it('computes every function, inside its domain and outside', () => {
    const unary = `roundEven trunc floor ceil abs sign fract radians degrees sin cos tan asin acos atan sinh cosh tanh asinh
      acosh atanh exp exp2 log log2 sqrt inversesqrt normalize length - isnan isinf ivec3 uvec3`;
    const floats = [
      ...unary.split(/\s+/).map((name) => `${name}(a)`),
      ...'mod atan pow min max step dot cross distance reflect'.split(' ').map((name) => `${name}(a, b)`),
      ...'clamp mix smoothstep fma faceforward'.split(' ').map((name) => `${name}(a, b, c)`),
      ...['refract(a, b, c.x)', 'm * a', 'a * m', '(m * transpose(m))[1]', 'inverse(m)[2]', 'determinant(m)'],
      ...['outerProduct(a, b)[1]', 'modf(a, c) + c', 'a[u.x % 3]', 'dvec3(a) / 3', 'i', 'u'],
      ...['Unorm4x8', 'Snorm4x8', 'Unorm2x16', 'Snorm2x16', 'Half2x16'].map((name) => `unpack${name}(u.x).xyy`),
    ];
    const integers = [
      ...'/ % * << >> ^'.split(' ').flatMap((operator) => [`i ${operator} i.yzx`, `u ${operator} u.yzx`]),
      ...'findLSB findMSB bitCount bitfieldReverse'.split(' ').flatMap((name) => [`${name}(i)`, `${name}(u)`]),
      ...'min max lessThan greaterThanEqual'.split(' ').flatMap((name) => [`${name}(i, i.yzx)`, `${name}(u, u.yzx)`]),
      ...['abs(i)', 'sign(i)', '-i', 'clamp(i, i.y, i.z)', 'clamp(u, u.y, u.z)', 'bitfieldInsert(u, u.yzx, i.y, i.z)'],
      ...['bitfieldExtract(i, i.y, i.z)', 'bitfieldExtract(u, i.y, i.z)', 'bitfieldExtract(u, 0, 32)'],
      ...['packUnorm4x8(a.xyzx)', 'packSnorm4x8(a.xyzx)', 'packUnorm2x16(a.xy)', 'packSnorm2x16(a.xy)'],
    ];
    const source = `layout(local_size_x = 12) in;
      struct Lane { vec3 a, b, c; ivec3 i; uvec3 u; vec3 floats[80]; uvec3 integers[80]; };
      layout(binding = 0) buffer Lanes { Lane lanes[]; };
      #define own lanes[gl_GlobalInvocationID.x]
      void main() {
        vec3 a = own.a, b = own.b, c = own.c; ivec3 i = own.i; uvec3 u = own.u; mat3 m = mat3(a, b, c);
        ${floats.map((value, k) => `own.floats[${k}] = vec3(${value});`).join('\n')}
        ${integers.map((value, k) => `own.integers[${k}] = uvec3(${value});`).join('\n')}
      }`;
    expectAgreement(shaderOf(glsl('comp', source)), seeds(5, 7, 8, 9));
  });

  it('takes derivatives and samples in functions, in loops and after a demotion', () => {
    const source = `#extension GL_EXT_demote_to_helper_invocation : require
      layout(location = 0) in vec4 v;
      layout(location = 1) flat in int n;
      layout(location = 0) out vec4 colours[6];
      layout(binding = 0) uniform sampler2D maps[3];
      layout(binding = 1) uniform samplerCube sky;
      layout(binding = 2) uniform sampler2DArrayShadow shadow;
      layout(binding = 3) uniform itexture2D ids;
      layout(binding = 4) uniform sampler nearest;
      layout(binding = 5) buffer Count { uint count; };
      layout(binding = 6, input_attachment_index = 0) uniform subpassInput before;
      vec4 tap(sampler2D map, vec2 at, inout float sum) {
        if (v.y > 1.8) discard;
        sum += fwidth(at.x * at.y) + dFdyCoarse(at.x);
        return texture(map, at, 0.5);
      }
      void main() {
        float sum = 0;
        if (v.x > 0.8) demote;
        colours[0] = vec4(0);
        for (int i = 0; i < 3; i++) colours[0] += tap(maps[i], v.xy * i / 4, sum);
        colours[1] = vec4(sum, dFdx(v.z), texture(shadow, v), atomicAdd(count, 1));
        colours[2] = texture(sky, v.xyz) + textureProjGrad(maps[0], v.xyz, v.xy, v.zw) + subpassLoad(before);
        colours[3] = textureGatherOffset(maps[1], v.xy, ivec2(1, -2), 2) + textureLod(maps[n & 1], v.zw, v.x);
        colours[4] = texelFetchOffset(isampler2D(ids, nearest), ivec2(n & 1), 1, ivec2(1, 0));
        colours[5] = vec4(textureSize(maps[n & 1], 1), textureQueryLod(maps[0], v.xy));
      }`;
    expectAgreementOnGlsl('frag', source, seeds(1, 2, 3), 0b1011);
  });

  it('reconverges workgroups and subgroups as the interpreter does', () => {
    const source = `#extension GL_ARB_shader_ballot : require
      #extension GL_ARB_shader_group_vote : require
      layout(local_size_x = 10, local_size_y = 4) in;
      layout(binding = 0) buffer Results { uint next; uint results[]; };
      layout(binding = 1, rgba8) uniform image2D images[3];
      shared uint sums[40];
      uint exchange(uint own, uint from) { sums[gl_LocalInvocationIndex] = own; barrier(); own = sums[from]; barrier(); return own; }
      void main() {
        uint id = gl_LocalInvocationIndex, sum = id + gl_WorkGroupID.x + gl_NumWorkGroups.y;
        for (uint step = 1; step < 8; step *= 2) sum += exchange(sum, (id + step) % 40) + atomicAdd(next, 1);
        for (uint i = 0; i < id % 4; i++) if ((id + i) % 3 == 0) sum += readFirstInvocationARB(id) + uint(anyInvocationARB(id == 9));
        results[id] = sum;
        ivec2 at = ivec2(gl_GlobalInvocationID.xy);
        imageStore(images[id % 3], at, vec4(sum % 7) / 6);
        results[40 + id] = uint(255 * imageLoad(images[id % 3], at % 8).x);
      }`;
    expectAgreementOnGlsl('comp', source, seeds(1, 3, 4));
  });

  it('cuts a large function into pieces, and is safe out of range', () => {
    const statements = Array.from(
      { length: 60 },
      (_, k) => `if (p.x < ${k % 5}) p = fract(m * p + a[(i + ${k}) % 4]);`,
    );
    const source = `layout(location = 0) in vec4 start;
      layout(location = 1) in int far;
      layout(binding = 0, row_major) uniform Camera { mat4 m; vec4 offsets[4]; };
      void main() {
        vec4 p = start, a[4] = offsets;
        a[far + 1000000] = offsets[-far - 9];
        for (int i = 0; i < 3; i++) { ${statements.join('\n')} }
        gl_Position = p;
      }`;
    expectAgreementOnGlsl('vert', source, seeds(2));
  });
});
