import type { Module } from '../../../core/ir/module';
import { derived } from '../../../core/ir/module-cache';
import type { Stage } from '../../../core/session/stage';
import { steppedSourceOf } from '../../../core/tools/decompile';
import type { DecompileOptions, EditedToken, ModuleSource } from '../../../core/tools/decompile/text/model';
import type { LinkedToken } from './models';

/** A constant can have a line of a hundred thousand. */
const MAX_TOKENS = 1500;

/** A stage that takes other names forgets what its module has cached. */
const optionsFor = derived((_: Module, stage: Stage): DecompileOptions => ({
  nameOf: (id) => stage.name(id).slice(1),
}));
const sourceFor = derived((ir: Module, stage: Stage) => steppedSourceOf(ir, optionsFor(ir, stage)));

/** With the names that the other views show. */
export function optionsOfStage(stage: Stage): DecompileOptions {
  return optionsFor(stage.ir, stage);
}

export function sourceOfStage(stage: Stage): ModuleSource {
  return sourceFor(stage.ir, stage);
}

export function linkedTokens(tokens: readonly EditedToken[]): LinkedToken[] {
  const linked = tokens.slice(0, MAX_TOKENS).map(({ kind, text, inst, def, edit }): LinkedToken => ({
    kind,
    text,
    uid: inst || undefined,
    def: def || undefined,
    isEdited: edit && true,
  }));
  return tokens.length > MAX_TOKENS ? [...linked, { kind: 'comment', text: ' … the export has the rest' }] : linked;
}
