import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { optimize } from '../../../../src/core';
import { readRunnable, Shader } from '../../../../src/core/exec';
import { Editor } from '../../../../src/core/ir/editor';
import { entryPointsOf } from '../../../../src/core/ir/entry-points';
import { parseModule } from '../../../../src/core/ir/parse';
import type { Module } from '../../../../src/core/ir/module';
import { Op } from '../../../../src/core/spirv/generated/enums';
import { compareRuns } from '../../../../src/core/tools/equivalence';
import { Budget } from '../../../../src/core/tools/prove/modules/budget';
import { tryComparison } from '../../../../src/core/tools/prove/modules/comparison';
import type { Solver } from '../../../../src/core/tools/prove/model/solver';
import { proveBehaviour } from '../../../../src/core/tools/prove/verify';
import { resourcesDirectory } from '../../../../src/main/platform/paths';
import { compileGlsl } from '../../../support/draw';
import { hasTool } from '../../../support/tools';
import { EDIT_KINDS, editOnce, executedIn } from '../equivalence/edits';

const HEAD = `#version 450
layout(binding = 0) buffer Data { uint n; uint m; float x; float y; uint words[]; } data;
layout(binding = 1) uniform Settings { uint u; uint v; float f; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
uint twice(uint a) { return a + a; }`;

const bodies: string[] = [];
let compiled: Uint32Array | undefined;

/** `«a¦b»` is what the first and the second module have. glslang starts slowly, so all are functions of one source. */
function pair(body: string): () => Module[] {
  const own = ['$1', '$2'].map((side) => bodies.push(body.replace(/«(.*?)¦(.*?)»/g, side)) - 1);
  return () => {
    const functions = bodies.map((each, i) => `void f${i}() { ${each} }`).join('\n');
    compiled ??= compileGlsl(
      'frag',
      `${HEAD}\n${functions}\nvoid main() { ${bodies.map((_, i) => `f${i}();`).join('')} }`,
    );
    return own.map((i) => {
      const ir = parseModule(compiled!);
      const [editor, { func }] = [new Editor(ir), entryPointsOf(ir)[0]];
      const calls = ir.functionInstructions(func).filter((inst) => ir.op(inst) === Op.FunctionCall);
      editor.step({ name: 'other-case', reason: '' }, ir.def(func));
      for (const call of calls.toSpliced(i, 1)) editor.remove(call);
      return parseModule(ir.toWords());
    });
  };
}

export function describeModuleProofs(solver: Solver) {
  const prove = ([a, b]: Module[]) => proveBehaviour(a, b, solver, { inputs: 4 });

  /** Without the runs, which would find most wrong edits first. */
  async function objection(modules: Module[], effort = 5e6) {
    const comparison = tryComparison(
      modules.map((ir) => new Shader(ir)),
      'induction',
    );
    return typeof comparison === 'string' ? comparison : comparison.objection(new Budget(solver, effort));
  }

  describe.skipIf(!hasTool('glslangValidator'))('verify --prove', () => {
    it.each([
      ['bit tricks', pair('data.n = «u * 8u + v % 4u¦(u << 3) | (v & 3u)»;')],
      ['a branch against a select', pair('«if (u < v) data.n = u; else data.n = v;¦data.n = min(u, v);»')],
      ['what holds only under its branch', pair('if (u < 4u) data.n = «u % 4u¦u»; colour = vec4(sin(data.x) * uv.x);')],
      [
        'a loop and a call',
        pair(
          'uint s = 0u; for (uint i = 0u; i < u; i++) { s += «twice(data.words[i])¦data.words[i] << 1»; if (s > v) break; } data.n = s;',
        ),
      ],
      ['exact floats around a derivative', pair('colour = vec4(dFdx(«-(-uv.x)¦uv.x») * f);')],
      [
        'a loop against its rounds',
        pair('«uint a[3]; for (int i = 0; i < 3; i++) a[i] = u + i; data.n = a[v % 3u];¦data.n = u + v % 3u;»'),
      ],
    ])('proves %s', async (_, modules) => {
      expect(await prove(modules())).toMatchObject({ verdict: 'same', proof: { status: 'proved' } });
    });

    it.each([
      ['in a select', pair('uint h = data.m * 2654435761u; h ^= h >> 15; data.n = h«¦ + uint(h == 0x12345678u)»;')],
      [
        'in a late round',
        pair(
          'uint s = 0u; for (uint i = 0u; i < 3u; i++) s += «¦i == 2u && (data.words[i] * 77777u ^ 99u) == 123456789u ? 0u : »i; data.n = s;',
        ),
      ],
      [
        'beside much float arithmetic',
        pair(
          'vec4 c = uv.xyxy; for (int i = 0; i < 4; i++) c = c * f + sin(c.yzwx); colour = c«¦ + float(u * 3u == 0xBE123453u)»;',
        ),
      ],
    ])('finds the one input that tells two shaders apart %s', async (_, modules) => {
      const [a, b] = modules();
      const found = await prove([a, b]);
      expect(found).toMatchObject({ verdict: 'differs', proof: { status: 'refuted', by: 'solver' } });
      expect(compareRuns(a, b, { inputs: 1, input: 'input' in found ? found.input : undefined }).verdict).toBe(
        'differs',
      );
    });

    const missed = pair('colour.x = «uv.x + 0.0¦uv.x»; if (u * 2654435761u == 77u) data.n = 1u;');
    it('reaches a branch that the search misses, and does not prove what is not exact', async () => {
      const found = await prove(missed());
      expect(found).toMatchObject({ verdict: 'inconclusive', proof: { status: 'unknown' } });
      expect(found.coverage.a.covered).toBe(found.coverage.a.blocks);
    });

    it.each([
      [
        'a derivative sunk into a branch',
        pair('«colour.x = dFdx(uv.x < f ? uv.y : f);¦if (uv.x < f) colour.x = dFdx(uv.y); else colour.x = dFdx(f);»'),
        /may differ/,
      ],
      [
        'a load moved past a store',
        pair('«uint a = data.words[u]; data.words[v] = 1u;¦data.words[v] = 1u; uint a = data.words[u];» data.n = a;'),
        /may differ/,
      ],
      [
        'a change in the millionth round',
        pair('uint s = 0u; for (uint i = 0u; i < u; i++) s += «1u¦uint(i != 1000000u)»; data.n = s;'),
        /may differ/,
      ],
      ['a new division', pair('«¦uint q = u / v;» data.n = u;'), /undefined behaviour/],
      [
        'a value that an undefined shift cannot give',
        pair('data.n = «(u << v) & 1u¦v > 31u ? 7u : (u << v) & 1u»;'),
        /may differ/,
      ],
      ['a lost precise', pair('«precise¦» float a = uv.x * f + uv.y; colour = vec4(a);'), /less precisely/],
    ])('does not prove %s', async (_, modules, reason) => {
      expect(await objection(modules())).toMatch(reason);
    });
  });

  describe('proofs on a sample', () => {
    const bytes = readFileSync(join(resourcesDirectory, 'samples', 'particles.comp.spv'));
    const after = (...flags: string[]) => readRunnable(optimize(bytes, flags).binary).ir;

    it('proves its simplify pass', async () => {
      const flags = [
        '--merge-return',
        '--inline-entry-points-exhaustive',
        '--convert-local-access-chains',
        '--ssa-rewrite',
      ];
      const [a, b] = [after(...flags), after(...flags, '--simplify-instructions')];
      expect(b.instructions().length).toBeLessThan(a.instructions().length);
      expect(await objection([a, b])).toBeUndefined();
    });

    it('proves none of some wrong edits', async () => {
      const ir = after('-O');
      const executed = executedIn(ir);
      const edits = EDIT_KINDS.flatMap((kind) => editOnce(ir, executed, kind, 1) ?? []);
      expect(edits.length).toBe(EDIT_KINDS.length);
      for (const edit of edits) expect(await objection([ir, edit.ir], 1e5)).toBeDefined();
    });
  });
}
