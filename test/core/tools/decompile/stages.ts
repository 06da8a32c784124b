import { entryPointsOf } from '../../../../src/core/ir/entry-points';
import { Editor } from '../../../../src/core/ir/editor';
import type { Module } from '../../../../src/core/ir/module';
import { parseModule } from '../../../../src/core/ir/parse';
import { Section } from '../../../../src/core/ir/sections';
import { runPasses } from '../../../../src/core/pipeline/driver';
import { parseFlags } from '../../../../src/core/pipeline/flags';
import { loadWords } from '../../../../src/core/spirv/loading/load';

/** Calls `visit` with the input, and after each pass that changed it. It is one module, edited in place. */
export function forEachStage(binary: Uint8Array, flags: string[], visit: (ir: Module, pass: string) => void) {
  const ir = parseModule(loadWords(binary).words);
  const settings = parseFlags(flags);
  visit(ir, 'input');
  runPasses(ir, settings.pipeline, {
    ...settings,
    afterPass: ({ steps, invocation }) => {
      if (steps > 0) visit(ir, invocation.pass.name);
    },
  });
}

/** The module with its first entry point alone, which is what a decompilation has. */
export function withFirstEntry(binary: Uint8Array) {
  const ir = parseModule(loadWords(binary).words);
  const editor = new Editor(ir);
  editor.step({ name: 'first-entry', reason: 'It is not the first.' }, entryPointsOf(ir)[0].inst);
  const [first, ...others] = entryPointsOf(ir);
  for (const { inst } of others) editor.remove(inst);
  for (const mode of ir.section(Section.ExecutionModes)) if (ir.arg(mode, 0) !== first.func) editor.remove(mode);
  return ir.toWords();
}
