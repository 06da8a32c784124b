// In each shader a marked line must have its finding, and every other line is a near miss that must not.
import { describe, expect, it } from 'vitest';
import { analyze, checkPipeline, disassemble, type FindingId } from '../../../../src/core';
import { compile, entryOf, hasGlslang, marksOf, optimized } from './shaders';

function expectMarked(stage: string, ids: FindingId[], source: string, { survivesOptimizing = true } = {}) {
  const binary = compile(stage, source);
  const found = (module: Uint8Array) => entryOf(module).findings.filter(({ id }) => ids.includes(id));
  const marks = (module: Uint8Array) => new Set(found(module).map(({ id, place }) => `${place.source?.line} ${id}`));
  expect(marks(binary)).toEqual(new Set(marksOf(source)));
  if (survivesOptimizing) expect(marks(optimized(binary))).toEqual(new Set(marksOf(source)));
  return found(binary);
}

const reasons = (module: Uint8Array | string, id: FindingId) =>
  entryOf(module).findings.flatMap((finding) => (finding.id === id ? finding.reason : []));

const FRAGMENT = `#version 450
  #extension GL_EXT_nonuniform_qualifier : require
  #extension GL_EXT_demote_to_helper_invocation : require
  #extension GL_KHR_shader_subgroup_ballot : require
  layout(binding = 0) uniform sampler2D tex;
  layout(binding = 1) uniform Params { int n; int m; vec4 tint; vec4 many[8]; } u;
  layout(location = 0) in vec2 uv;
  layout(location = 1) flat in int id;
  layout(location = 0) out vec4 color;`;

describe.skipIf(!hasGlslang)('findings', () => {
  it('finds derivatives in divergent flow, through calls, loops and discards', () => {
    const findings = expectMarked(
      'frag',
      ['divergent-derivative'],
      `${FRAGMENT}
      vec4 inner() { return texture(tex, uv * 2); } //! divergent-derivative
      vec4 when(bool c) { if (c) return texture(tex, uv * 3); return vec4(0); }
      void clip(float x) { if (x < 0) discard; }
      void main() {
        color = vec4(0);
        if (uv.x > 0.5) color += texture(tex, uv); //! divergent-derivative
        color += texture(tex, uv * 4);
        if (uv.y > 0.5) color += textureLod(tex, uv, 0) + textureGather(tex, uv);
        if (u.n > 0) color += texture(tex, uv * 5);
        if (id > 0) color += texture(tex, uv * 6);
        if (uv.x > 0.1) color += inner();
        color += when(u.m > 0);
        for (int i = 0; i < u.n; i++) color += texture(tex, uv + i);
        for (int i = 0; i < u.n; i++) { color.x += dFdx(color.y + i); if (color.x > 1) break; } //! divergent-derivative
        for (int i = 0; i < u.n; i++) { color += texture(tex, uv - i); if (color.x > 1) continue; color *= 2; }
        if (uv.x > 0.7) demote;
        color += texture(tex, uv * 7);
        clip(uv.y);
        color += texture(tex, uv * 8); //! divergent-derivative
      }`,
    );
    expect(findings.at(0)?.chain.at(-1)).toMatchObject({ note: 'reads a stage input', place: { name: 'uv' } });
  });

  it('finds barriers that part of a workgroup can miss', () => {
    expectMarked(
      'comp',
      ['divergent-barrier'],
      `#version 450
      #extension GL_KHR_shader_subgroup_vote : require
      layout(local_size_x = 64) in;
      shared uint count;
      void main() {
        if (gl_LocalInvocationID.x == 0) count = gl_WorkGroupID.x;
        barrier();
        if (count > 3) barrier();
        if (gl_WorkGroupID.x > 3) barrier();
        if (gl_GlobalInvocationID.y > 3) barrier();
        if (gl_LocalInvocationID.x < 9) subgroupBarrier();
        if (subgroupAny(gl_LocalInvocationID.x == 5)) barrier(); //! divergent-barrier
        for (uint i = 0; ; i++) if (i == gl_LocalInvocationIndex) { barrier(); break; } //! divergent-barrier
        barrier();
        if (gl_GlobalInvocationID.x > 100) return;
        barrier(); //! divergent-barrier
      }`,
    );
  });

  it('finds divergent descriptor indices without NonUniform', () => {
    expectMarked(
      'frag',
      ['missing-nonuniform'],
      `${FRAGMENT}
      layout(binding = 2) uniform sampler2D textures[];
      layout(binding = 3) readonly buffer B { vec4 v[]; } buffers[4];
      void main() {
        color = texture(textures[id], uv); //! missing-nonuniform
        color += texture(textures[nonuniformEXT(id + 1)], uv);
        color += texture(textures[u.n], uv) + texture(textures[subgroupBroadcastFirst(id)], uv);
        color += buffers[id + 2].v[0]; //! missing-nonuniform
        color += buffers[1].v[id] + u.many[id];
      }`,
    );
  });

  it('finds reads of what may not have been written', () => {
    expectMarked(
      'frag',
      ['uninitialized-read'],
      `${FRAGMENT}
      float global;
      void always(out float x) { x = uv.x; }
      void sometimes(out float x) { if (id > 1) x = uv.x; }
      bool hit(out float t) { if (uv.x < 0) return false; t = uv.y; return true; }
      void main() {
        float a, b, c, d, e, f, g, h, sum, array[8]; vec4 v, w;
        color = vec4(a * 2); //! uninitialized-read
        if (uv.x > 0) b = 1;
        color += b; //! uninitialized-read
        if (uv.x > 0) c = 1; else c = 2;
        always(d);
        sometimes(e);
        color += c + d;
        color += e; //! uninitialized-read
        if (hit(f)) color += f;
        if (u.m > 0) g = uv.y;
        if (u.m > 0) color += g;
        for (int i = 0; i < 4; i++) h = uv.x + i;
        for (int i = 0; i < u.n; i++) array[i] = i;
        color += h + array[id];
        for (int i = 0; i < 4; i++) sum += i; //! uninitialized-read
        v.xy = uv; w.xy = uv;
        color.xy += (v * 2).xy;
        color.x += w.z; //! uninitialized-read
        color += global + sum; //! uninitialized-read
      }`,
      { survivesOptimizing: false },
    );
  });

  it('lets a flag guard a variable also where other functions set and test it', () => {
    expectMarked(
      'frag',
      ['uninitialized-read'],
      `${FRAGMENT}
      bool isDead(uint flags) { return (flags & 1u) != 0u; }
      void trace(inout uint flags, inout float t) { if (uv.x < 0) flags |= 1u; else t = uv.y; }
      void shade(uint flags, float t) { if (!isDead(flags)) color += t; }
      void main() {
        float t, other; uint flags = 0u, otherFlags = 0u;
        color = vec4(0);
        trace(flags, t);
        shade(flags, t);
        trace(otherFlags, other);
        shade(uint(u.m), other); //! uninitialized-read
      }`,
      { survivesOptimizing: false },
    );
  });

  it('finds outputs that some path leaves unwritten', () => {
    const binary = compile(
      'frag',
      `${FRAGMENT}
      layout(location = 1) out vec4 never;
      layout(location = 2) out vec4 partly;
      layout(location = 3) out vec4 called;
      layout(location = 4) out vec4 pieces;
      void fill() { called = vec4(1); }
      void main() {
        if (uv.y > 1) discard;
        partly.rgb = vec3(1);
        pieces.rgb = vec3(1); pieces.a = 1;
        if (id > 0) fill(); else called = vec4(0);
        if (uv.x > 0) return;
        color = vec4(1);
      }`,
    );
    const expected = ['Output color is not written on every path.', 'Part of output partly is not written.'];
    expect(reasons(binary, 'unwritten-output').sort()).toEqual([
      expected[0],
      'Output never is never written.',
      expected[1],
    ]);
    expect(reasons(optimized(binary), 'unwritten-output')).toEqual(expect.arrayContaining(expected));
  });

  it('wants the outputs of a geometry shader written for each vertex', () => {
    const binary = compile(
      'geom',
      `#version 450
      layout(points) in; layout(points, max_vertices = 2) out;
      layout(location = 0) out float once;
      void emit(float x) { gl_Position = vec4(x); EmitVertex(); }
      void main() { once = 1; emit(0); emit(1); }`,
    );
    expect(reasons(binary, 'unwritten-output')).toEqual(['Output once is not written for this vertex.']);
  });

  it('finds constant indices out of range and divisions by zero', () => {
    expectMarked(
      'frag',
      ['index-out-of-range', 'division-by-zero'],
      `${FRAGMENT}
      void main() {
        int last = 7, below = -1, zero = 0; vec2 partly = vec2(1, 0);
        color = u.many[last];
        color += u.many[last + 1]; //! index-out-of-range
        color += u.many[below]; //! index-out-of-range
        if (below >= 0) color += u.many[below] + id / zero;
        if (uint(id) % 6u < 6u) color.x++; else color += u.many[below];
        if (uint(id) >> 29 < 8u) color.x++; else color += u.many[below];
        if (uint(id) % 7u < 6u) color.x++; else color += u.many[below]; //! index-out-of-range
        if (uint(id) >> 29 < 7u) color.x++; else color += u.many[below]; //! index-out-of-range
        color += id / last + id / (zero + u.n);
        color += id % zero; //! division-by-zero
        color.xy += uv / partly; //! division-by-zero
      }`,
      { survivesOptimizing: false },
    );
  });

  it('finds large local arrays with dynamic indices, and 64-bit arithmetic', () => {
    expectMarked(
      'frag',
      ['dynamic-local-array', '64-bit-arithmetic'],
      `${FRAGMENT}
      float widened(float x) { return float(double(x)); }
      void main() {
        float large[64], fixedly[64], small[4];
        large[id] = uv.x; //! dynamic-local-array
        fixedly[3] = uv.x; small[id] = uv.y;
        color = vec4(large[u.n], fixedly[3], small[u.n], widened(uv.x));
        color += float(double(uv.x) * 3.1lf); //! 64-bit-arithmetic
      }`,
    );
  });

  it('finds loads and samples that a loop repeats', () => {
    expectMarked(
      'frag',
      ['loop-invariant-load', 'loop-invariant-sample'],
      `${FRAGMENT}
      layout(binding = 2) buffer B { float total; } b;
      void main() {
        int n = u.n; vec2 at = uv; color = vec4(0);
        for (int i = 0; i < n; i++) color += u.tint; //! loop-invariant-load
        for (int i = 0; i < n; i++) color += u.many[i];
        for (int i = 0; i < n; i++) b.total += i;
        for (int i = 0; i < n; i++) color += texture(tex, at * 2); //! loop-invariant-sample
        for (int i = 0; i < n; i++) { color += texture(tex, at); at *= 2; }
      }`,
    );
  });

  it('finds unused declarations and padding that can be avoided', () => {
    const binary = compile(
      'frag',
      `${FRAGMENT}
      layout(binding = 2) uniform Loose { float a; vec4 b; float c; vec4 d; } loose;
      layout(binding = 3) uniform Tight { vec3 a; float b; vec4 c; float d; } tight;
      layout(binding = 4) uniform Scalars { float weights[8]; } scalars;
      layout(push_constant) uniform Late { layout(offset = 64) vec4 a; } late;
      void main() { color = loose.b + tight.c + scalars.weights[1] + late.a + u.tint + dFdxFine(uv.x); }`,
    );
    expect(reasons(binary, 'unused-binding')).toEqual(['No entry point uses tex.']);
    expect(reasons(binary, 'unused-input')).toEqual(['Input id is never read.']);
    expect(reasons(binary, 'wasteful-padding')).toEqual([
      'Another order of its members would make Loose 16 bytes smaller.',
      'Each element of Scalars.weights holds 4 bytes and takes 16.',
    ]);
    expect(reasons(binary, 'unused-capability')).toEqual([]);
    const text = disassemble(binary).replace(
      'OpCapability Shader',
      '$&\nOpCapability Float64\nOpCapability VariablePointers',
    );
    expect(reasons(text, 'unused-capability')).toEqual(['No instruction needs Float64.']);
    const ids = analyze(text, { disable: ['wasteful-padding', 'unused-input'] }).entryPoints[0].findings.map(
      ({ id }) => id,
    );
    expect(ids).toEqual(['unused-capability', 'unused-binding']);
  });

  it('checks each stage against the next', () => {
    const vertex = analyze(
      compile(
        'vert',
        `#version 450
      layout(location = 0) out vec4 wider; layout(location = 1) out vec2 narrow; layout(location = 2) out float real;
      layout(location = 3) out vec4 spare; layout(location = 4) out mat2 matrix;
      void main() { gl_Position = wider = spare = vec4(1); narrow = vec2(1); real = 1; matrix = mat2(1); }`,
      ),
    );
    const fragment = analyze(
      compile(
        'frag',
        `#version 450
      layout(location = 0) in vec3 a; layout(location = 1) in vec3 b; layout(location = 2) flat in int c;
      layout(location = 4) in vec2 columns[2]; layout(location = 7) in float missing; layout(location = 8) in float idle;
      layout(location = 0) out vec3 color;
      void main() { color = a + b + c + missing + columns[1].x; }`,
      ),
    );
    const [after, before] = checkPipeline([fragment, vertex], ['unused-input']).map(({ entryPoints }) =>
      entryPoints[0].findings.map(({ id, place }) => `${id} ${place.name}`),
    );
    expect(after).toEqual(['stage-mismatch b', 'stage-mismatch c', 'stage-mismatch missing']);
    expect(before).toEqual(['unread-output spare']);
    expect(() => checkPipeline([vertex, vertex, fragment])).toThrow('a pipeline has one Vertex stage, but 2 are given');
    expect(() => checkPipeline([vertex])).toThrow('at least two stages');
  });
});
