import { describe, expect, it } from 'vitest';
import { assemble, decompile, optimize, verifyBehaviour } from '../../../../src/core';
import { parseModule } from '../../../../src/core/ir/parse';
import { loadWords } from '../../../../src/core/spirv/loading/load';
import { randomProgram } from '../../../support/random-program';
import { runIntegers } from '../../../support/run-integers';
import { hasTool } from '../../../support/tools';
import { compile } from './glsl';

const SEEDS = Number(process.env.SPIRSCOPE_SEEDS ?? 5);

/** Written as the decompiler writes, so that each must come back as it is. */
const FRAGMENT = `// Fragment
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require

layout(early_fragment_tests) in;
layout(binding = 0) uniform sampler2D maps[];
layout(location = 1) flat in int index;
layout(location = 0) centroid in vec4 uv;
layout(set = 1, binding = 0) uniform texture2D depth;
layout(set = 1, binding = 1) uniform sampler comparing;
layout(constant_id = 3) const int COUNT = 4;

struct Light {
    vec3 position;
    mat2x3 turn;
};

layout(binding = 1) uniform Scene {
    float gain;
    layout(row_major, offset = 32) Light lights[2];
};

layout(location = 0) out vec4 color;

float falloff(float gap) {
    return 1.0 / (1.0 + gap * gap);
}

void main() {
    vec4 sum = texture(maps[nonuniformEXT(index)], uv.xy);
    sum.w *= texture(sampler2DShadow(depth, comparing), vec3(uv.xy, uv.z));
    for (int i = 0; i < COUNT; i++) {
        if (i == index || (sum.x > gain && sum.y < 0.1)) continue;
        sum.xyz += lights[i & 1].turn * uv.zw * 1e-7;
    }
    if (index < 0) {
        sum = texelFetch(depth, ivec2(uv.xy), 0);
    } else if (!(sum.z < 0.5)) {
        sum = textureLodOffset(maps[0], uv.xy, 1.0, ivec2(1, -1));
    } else {
        discard;
    }
    color = vec4(sum.zyx, falloff(uv.x) * falloff(uv.y));
}
`;

const COMPUTE = `#version 460
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 4, local_size_y_id = 1) in;
struct Pair { vec3 a; uint b[3]; };
layout(scalar, binding = 0) buffer Data { Pair pairs[2]; int signs[4]; uint count; f16vec2 small; double wide; float rest[]; } data;
layout(binding = 1, r32ui) uniform coherent uimage2D image;
shared uint slots[4];
uint next(inout uint state) { return state = state * 747796405u + 1u; }
void main() {
  uint own = gl_LocalInvocationIndex & 3u, state = own, carry;
  slots[own] = next(state) ^ state ^ next(state);
  barrier();
  atomicAdd(data.count, subgroupInclusiveAdd(slots[3u - own]));
  imageAtomicMax(image, ivec2(own, 0), uaddCarry(state, 0xF0000000u, carry) + carry);
  if (gl_GlobalInvocationID != uvec3(0)) return;
  Pair pair = data.pairs[0];
  pair.b[1] >>= 3;
  data.pairs[1] = pair;
  data.signs[0] = (data.signs[1] >> 2) % 5 - int(uint(data.signs[2]) / 3u) + findMSB(data.signs[3]);
  precise float exact = pair.a.x * pair.a.y + pair.a.z;
  mediump float rough = exact;
  float whole;
  data.rest[0] = modf(exact, whole) - (whole - rough) + float(data.rest.length());
  data.small = data.small.yx * 0.3hf;
  data.wide = data.wide / 3.0lf + double(int64_t(state) << 33);
}`;

describe.skipIf(!hasTool('glslangValidator'))('through glslang', () => {
  it('a shader comes back as it was written', () => {
    expect(decompile(compile(FRAGMENT, 'frag'))).toBe(FRAGMENT);
  });

  it.each([
    ['frag', FRAGMENT],
    ['comp', COMPUTE],
  ])('a %s shader does the same, as compiled and after -O', (stage, source) => {
    const binary = compile(source, stage);
    for (const module of [binary, optimize(binary, ['-O', '--scalar-block-layout']).binary]) {
      const verdict = verifyBehaviour(module, compile(decompile(module), stage), { inputs: 8 });
      expect(verdict).not.toHaveProperty('difference');
      expect(verdict.inputs).toBeGreaterThan(0);
    }
  });

  it.each(Array.from({ length: SEEDS }, (_, i) => i + 1))(
    'every shape of control flow does the same: seed %i',
    (seed) => {
      const outputsOf = (binary: Uint8Array) => {
        const ir = parseModule(loadWords(binary).words);
        return [0, 1, 2, 5, 12, -7, 1001].map((input) => runIntegers(ir, input));
      };
      const binary = assemble(randomProgram(seed));
      for (const flags of [['--ssa-rewrite'], ['-O']]) {
        const module = optimize(binary, flags).binary;
        const text = decompile(module);
        expect(
          outputsOf(compile(text.replace('in int', 'flat in int'), 'frag', ['--auto-map-locations'])),
          text,
        ).toEqual(outputsOf(module));
      }
    },
  );
});
