import type { Module } from '../../ir/module';
import type { DecompileOptions, ModuleSource } from './text/model';
import { EditLog } from './module/edit-log';
import { Source } from './source';

export { diffLines, diffLineTokens, diffSourceTokens, isSameLine } from './diff';
export type * from './text/model';
export { chosenEntryPoint } from './module/context';
export { expressionOf } from './single';
export { indented } from './text/part';

/** A module as Vulkan GLSL. Keep it while the module is edited, and it writes again only what may have changed. */
export function sourceOf(ir: Module, options: DecompileOptions = {}): ModuleSource {
  return new Source(ir, options);
}

/** For a module that follows a journal, which can have one such source. Only what an edit reaches is worked out again. */
export function steppedSourceOf(ir: Module, options: DecompileOptions): ModuleSource {
  return new Source(ir, options, new EditLog(ir));
}
