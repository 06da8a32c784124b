import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { assemble, decompile, InputError } from '../../../../src/core';
import type { Module } from '../../../../src/core/ir/module';
import { parseModule } from '../../../../src/core/ir/parse';
import { Op } from '../../../../src/core/spirv/generated/enums';
import { loadWords } from '../../../../src/core/spirv/loading/load';
import {
  diffLines,
  diffLineTokens,
  expressionOf,
  sourceOf,
  type ModuleSource,
  type SourceToken,
} from '../../../../src/core/tools/decompile';
import { SAMPLE } from '../../../main/store/fixtures';
import { corpusSample, hasCorpus } from '../../../support/corpus';
import { randomSource } from '../../../support/random-program';
import { DEAD_ARM, INVALID, NO_FUNCTIONS, shader } from '../../../support/shaders';
import { SHAPES } from './shapes';
import { forEachStage } from './stages';

const read = (input: string | Uint8Array) =>
  parseModule(
    loadWords(typeof input === 'string' ? new TextEncoder().encode(input) : input, { skipValidation: true }).words,
  );
const textOf = (tokens: readonly SourceToken[]) => tokens.map(({ text }) => text).join('');
const find = (ir: Module, op: Op) => ir.instructions().findLast((inst) => ir.op(inst) === op)!;

function expectLinked(ir: Module, source: ModuleSource) {
  const unplaced = ir.instructions().filter((inst) => {
    const part = source.part(ir.functionOf(inst));
    return !(part.lineOf(inst) in part.lines);
  });
  expect(unplaced).toEqual([]);
  expect(source.lines().filter((line) => textOf(line.tokens()) !== line.text)).toEqual([]);
}

const FACTORABLE = shader(`
  %twice = OpIAdd %int %x %x
  OpStore %out %twice
  %1 = OpIMul %int %x %twice
  %2 = OpIAdd %int %1 %zero
  OpStore %out %2
  OpReturn`);

describe('tokens', () => {
  it('know their instruction, and a name its definition', () => {
    const ir = read(FACTORABLE);
    const main = sourceOf(ir).part(ir.functions()[0]);
    const product = find(ir, Op.IMul);
    const line = main.lines[main.lineOf(product)];
    expect(line).toMatchObject({ text: 'out_ = in_ * twice + 0;', depth: 1, inst: find(ir, Op.Store) });
    expect(line.tokens()).toContainEqual({ kind: 'operator', text: '*', inst: product, def: 0 });
    expect(line.tokens()).toContainEqual({
      kind: 'name',
      text: 'twice',
      inst: product,
      def: ir.def(ir.arg(product, 1)),
    });
    expect(main.lines[0].foldLength).toBe(main.lines.length - 2);
  });

  it('give one instruction by itself, to a depth', () => {
    const ir = read(FACTORABLE);
    const texts = [0, 1, 3].map((depth) => textOf(expressionOf(ir, find(ir, Op.IAdd), { depth })));
    expect(texts).toEqual([expect.stringMatching(/^_\d+ \+ 0$/), 'in_ * twice + 0', 'in_ * (in_ + in_) + 0']);
  });
});

describe('a module that is being edited', () => {
  it('changes only in the tokens that a rewrite touched', () => {
    const texts: ReturnType<ModuleSource['lines']>[] = [];
    forEachStage(assemble(FACTORABLE), ['--simplify-instructions'], (ir) => texts.push(sourceOf(ir).lines()));
    const [before, after] = texts;
    const rows = diffLines(before, after).filter(({ change }) => change !== 'same');
    expect(rows.map(({ change }) => change)).toEqual(['changed']);
    const edited = diffLineTokens(before[rows[0].before], after[rows[0].after]).filter(({ edit }) => edit);
    expect([textOf(edited), edited[0].edit]).toEqual([' + 0', 'old']);
  });

  it('is followed: the same text as afresh, and the same part where nothing changed', () => {
    let [source, kept, last]: [ModuleSource | undefined, number, Set<unknown>] = [undefined, 0, new Set()];
    forEachStage(SAMPLE, ['--ssa-rewrite', '--strip-debug', '--simplify-instructions', '-O'], (ir) => {
      const followed = (source ??= sourceOf(ir));
      expect(followed.text()).toBe(sourceOf(ir).text());
      expectLinked(ir, followed);
      const parts = followed.parts().map((func) => followed.part(func));
      kept += parts.filter((part) => last.has(part)).length;
      last = new Set(parts);
    });
    expect(kept).toBeGreaterThan(0);
  });
});

describe('any module', () => {
  it.each([INVALID, NO_FUNCTIONS, DEAD_ARM])('is shown whole: %#', (text) => {
    const ir = read(text);
    expectLinked(ir, sourceOf(ir));
  });

  it('shows a block that nothing leads to', () => {
    expect(decompile(shader('OpReturn\n%lost = OpLabel\nOpStore %out %one\nOpReturn'))).toMatch(
      /#if 0.*out_ = 1;.*#endif/s,
    );
  });

  it('is shown when its words are damaged', () => {
    const below = randomSource(1);
    const words = loadWords(SAMPLE).words;
    const ir = parseModule(words);
    const starts = [5];
    for (const inst of ir.instructions()) starts.push(starts.at(-1)! + ir.wordCount(inst));
    let shown = 0;
    for (let round = 0; round < Number(process.env.SPIRSCOPE_SEEDS ?? 40); round++) {
      const damaged = words.slice();
      for (let edits = 0; edits < 6; edits++) {
        const index = below(starts.length - 1);
        const at = starts[index] + 1 + below(starts[index + 1] - starts[index]);
        if (at < starts[index + 1] && damaged[at] < ir.bound) damaged[at] = 1 + below(ir.bound - 1);
      }
      let module: Module;
      try {
        module = parseModule(damaged);
      } catch (error) {
        if (error instanceof InputError) continue;
        throw error;
      }
      expect(decompile(damaged)).toContain('#version');
      for (const inst of module.instructions()) expressionOf(module, inst);
      shown++;
    }
    expect(shown).toBeGreaterThan(20);
  });

  it.each(['sums', 'copies', 'nested ifs', 'else ifs', 'calls'])('may have 10,000 %s', (shape) => {
    const lines = sourceOf(read(SHAPES[shape](10_000))).lines();
    expect(textOf(lines.findLast(({ text }) => text.startsWith('data.m1 = '))!.tokens())).toMatch(/;$/);
  });

  it.skipIf(!hasCorpus)('of the corpus has a line for each instruction', () => {
    for (const { path } of corpusSample()) {
      const ir = read(readFileSync(path));
      expectLinked(ir, sourceOf(ir));
    }
  });
});
