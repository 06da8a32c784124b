import { describe, expect, it } from 'vitest';
import { analyzeModule, explainUniformity } from '../../../../src/core/tools/report/analyze';
import type { Inst } from '../../../../src/core/ir/handles';
import { readModule } from '../../../../src/core/verifier/read-module';
import { SourceMap } from '../../../../src/core/analysis/source/source-map';
import { Op } from '../../../../src/core/spirv/generated/enums';
import { randomProgram } from '../../../support/random-program';
import { observeUniformity } from './observed-uniformity';
import { compile, hasGlslang, marksOf, optimized } from './shaders';

const irOf = (module: Uint8Array | string) => readModule(Buffer.from(module), {}).ir;

// The last store of each marked line tells how its value varies.
const SOURCE = `#version 450
  #extension GL_KHR_shader_subgroup_arithmetic : require
  layout(local_size_x = 8) in;
  layout(binding = 0) uniform U { uint n; uint table[4]; } u;
  layout(binding = 1) buffer Out { uint o[32]; };
  layout(binding = 2) buffer In { uint source[8]; };
  shared uint common_;
  uint global;
  struct Pair { uint a; uint b; };
  uint twice(uint x) { return x * 2; }
  void bump(inout uint x) { x += u.n; }
  void setGlobal(uint x) { global = x; }
  uint pick(bool c) { if (c) return 1; return 2; }
  void main() {
    uint me = gl_LocalInvocationID.x, x = me, y = u.n, z = 0, i;
    o[0] = twice(u.n); //! uniform
    o[1] = twice(me); //! divergent
    bump(x); bump(y);
    o[2] = x; //! divergent
    o[3] = y; //! uniform
    x = u.n + 1;
    o[4] = x; //! uniform
    Pair p = Pair(u.n, u.n);
    if (me > 3) p.b = 7;
    o[5] = p.a + 1; //! uniform
    o[6] = p.b; //! divergent
    uvec2 v = uvec2(me, u.n) * 3;
    o[7] = v.y; //! uniform
    setGlobal(me); setGlobal(u.n + 2);
    o[8] = global; //! uniform
    if (u.n > 1) { if (me > 2) o[9] = 0; z = 5; }
    o[10] = z; //! uniform
    o[11] = pick(me > 1); //! divergent
    o[12] = pick(u.n > 1); //! uniform
    for (i = 0; i < me; i++)
      o[13] = i + 1; //! uniform
    o[14] = i + 2; //! divergent
    o[15] = u.table[me & 3]; //! divergent
    o[16] = source[u.n & 7]; //! uniform
    o[17] = o[31]; //! memory
    o[18] = common_; //! memory
    o[19] = gl_WorkGroupID.x + u.n; //! workgroup
    o[20] = subgroupAdd(me); //! subgroup
    o[21] = subgroupInclusiveAdd(1u); //! divergent
    o[22] = atomicAdd(o[30], 1); //! divergent
  }`;

function storedValues(binary: Uint8Array) {
  const ir = irOf(binary);
  const sourceMap = new SourceMap(ir);
  const { instructions } = analyzeModule(ir, { detail: true }).entryPoints[0].detail!;
  const stored = new Map<number | undefined, Inst>();
  for (const inst of ir.instructions())
    if (ir.op(inst) === Op.Store) stored.set(sourceMap.placeOf(inst)?.line, ir.def(ir.arg(inst, 1)));
  const levelAt = (line: number) => instructions.find(({ uid }) => uid === stored.get(line))?.uniformity;
  return { ir, stored, marks: marksOf(SOURCE).map((mark) => `${parseInt(mark)} ${levelAt(parseInt(mark))}`) };
}

describe.skipIf(!hasGlslang)('uniformity', () => {
  const binary = hasGlslang ? compile('comp', SOURCE) : new Uint8Array();

  it('follows variables, members, pointer parameters, globals and each call on its own', () => {
    expect(storedValues(binary).marks).toEqual(marksOf(SOURCE));
  });

  it('says the same after optimizing', () => {
    expect(storedValues(optimized(binary)).marks).toEqual(marksOf(SOURCE));
  });

  it('gives the chain back to the cause', () => {
    const { ir, stored } = storedValues(binary);
    const chain = explainUniformity(ir, 0, stored.get(26)!);
    expect(chain.map(({ note }) => note)).toEqual(
      expect.arrayContaining(['depends on the way taken at the branch', 'branches on it']),
    );
    expect(chain.at(-1)).toMatchObject({
      note: 'reads the built-in LocalInvocationId',
      place: { source: { line: 15 } },
    });
    expect(explainUniformity(ir, 0, stored.get(16)!)).toEqual([]);
  });

  it('is borne out by the interpreter, which does see divergent values differ', () => {
    expect(observeUniformity(irOf(binary), [{}]).contradicted).toEqual([]);
    expect(observeUniformity(irOf(binary), [{}], ['divergent']).contradicted.length).toBeGreaterThan(10);
  });
});

describe('uniformity on random control flow', () => {
  it('calls nothing uniform that differs in the interpreter', () => {
    let comparisons = 0;
    for (let seed = 1; seed <= 16; seed++) {
      const observed = observeUniformity(irOf(randomProgram(seed)), [{ seed, invocations: 8 }], undefined, 20_000);
      expect(observed.contradicted, `seed ${seed}`).toEqual([]);
      comparisons += observed.comparisons;
    }
    expect(comparisons).toBeGreaterThan(200);
  });
});
