import { InputError } from '../../base/errors';
import type { Module } from '../../ir/module';
import { ExecutionModel, Kind } from '../../spirv/generated/enums';
import { enumerantName } from '../../spirv/grammar';
import type { InputValue } from '../resources/input';
import { Catalog } from '../shader/catalog';
import { readRunnable } from '../shader/runnable';
import { Shader } from '../shader/shader';
import type { LoadedStage, NamedValues, LoadedScene } from './scene';

export interface Stage {
  readonly shader: Shader;
  /** As the input will name it. */
  readonly entry?: string;
  readonly values: readonly InputValue[];
  readonly set?: NamedValues;
}

const modules = new WeakMap<Uint8Array, Module>();

/** Any error names the file. */
export function moduleOf({ file, module }: LoadedStage): Module {
  try {
    if (!modules.has(module)) modules.set(module, readRunnable(module).ir);
    return modules.get(module)!;
  } catch (cause) {
    throw cause instanceof InputError ? new InputError(`${file}: ${cause.message}`, { cause }) : cause;
  }
}

function shaderOf(stage: LoadedStage, model: ExecutionModel): Shader | undefined {
  const catalog = new Catalog(moduleOf(stage));
  const entry = catalog.entries.find(
    (found) => found.model === model && [undefined, found.name, catalog.nameOf(found)].includes(stage.entry),
  );
  return entry && new Shader(catalog.ir, catalog.nameOf(entry), catalog);
}

/** The module's own stage, and then the other stage of a draw if the scene has one. */
export function stagesOf(scene: LoadedScene, ir: Module): Stage[] {
  const { values = [], vertex, fragment } = scene;
  const catalog = new Catalog(ir);
  const stageFor = (model: ExecutionModel): LoadedStage | undefined =>
    model === ExecutionModel.Vertex ? vertex : model === ExecutionModel.Fragment ? fragment : undefined;
  // A scene that was written for one stage of a draw also serves the other.
  const isOther = catalog.entries.length > 0 && catalog.entries.every(({ model }) => stageFor(model));
  const isForShader = scene.entry === scene.shader?.entry && !catalog.named(scene.entry ?? '');
  const entry = isOther && isForShader ? stageFor(catalog.entries[0].model)!.entry : scene.entry;
  const shader = new Shader(ir, entry, catalog);
  const { model } = shader.entry;
  const own = { shader, entry, values, set: stageFor(model)?.set };
  if (model !== ExecutionModel.Vertex && model !== ExecutionModel.Fragment) return [own];

  const otherModel = model === ExecutionModel.Vertex ? ExecutionModel.Fragment : ExecutionModel.Vertex;
  const named = stageFor(otherModel);
  const stage = named ?? (isOther ? scene.shader : undefined);
  const other = stage && shaderOf(stage, otherModel);
  if (named && !other) {
    const wanted = `${enumerantName(Kind.ExecutionModel, otherModel)} entry point ${named.entry ?? ''}`;
    throw new InputError(`${named.file} has no ${wanted.trim()}`);
  }
  const common = values.filter(({ at }) => /^(set|push|uniform|address) /.test(at));
  return other ? [own, { shader: other, entry: other.name, values: common, set: stage.set }] : [own];
}
