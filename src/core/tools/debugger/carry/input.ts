import { InputError } from '../../../base/errors';
import { Catalog, Shader, whyNotRunnable, type Input } from '../../../exec';
import { fixerOf } from '../../../exec/resources/fixed';
import { givenValues } from '../../../exec/resources/input';
import type { Module } from '../../../ir/module';
import type { Setup } from '../setup';
import { carryValues } from './values';

export type CarriedInput = Pick<Setup, 'input' | 'invocation' | 'notes'>;

/** Takes what a module ran on over to one that was compiled from an edit of its source. */
export function carryInput(
  before: Module,
  after: Module,
  { input, invocation }: Omit<CarriedInput, 'notes'>,
  scene: Input = {},
): CarriedInput {
  try {
    const reason = whyNotRunnable({ ir: after });
    if (reason) throw new InputError(reason);
    const old = shaderOf(before, input.entry);
    // An entry point may have been put before the one that ran by default.
    const wanted = input.entry ?? old?.name;
    const catalog = new Catalog(after);
    const isThere = wanted !== undefined && catalog.named(wanted) !== undefined;
    const entry = isThere && catalog.find(wanted) !== catalog.entries[0] ? wanted : undefined;
    const shader = new Shader(after, entry);
    const isInScene = fixerOf(scene.resources, [...givenValues(scene).values()]);
    const { values, invocations, notes } = carryValues(
      old,
      shader,
      { ...input, seed: input.seed ?? scene.seed },
      invocation,
      isInScene,
    );
    const isGone = invocation >= invocations;
    return {
      input: { ...input, entry, values: values.length > 0 ? values : undefined },
      invocation: isGone ? 0 : invocation,
      notes: [
        ...(wanted === undefined || isThere ? [] : [`The entry point ${wanted} is gone, so ${shader.name} runs.`]),
        ...(isGone ? [`There is no invocation ${invocation} any more, so invocation 0 is traced.`] : []),
        ...notes,
      ],
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { input, invocation, notes: [`The inputs stay at their places, unchecked, because ${error.message}.`] };
  }
}

function shaderOf(ir: Module, entry: string | undefined): Shader | undefined {
  if (whyNotRunnable({ ir })) return undefined;
  const catalog = new Catalog(ir);
  return (entry === undefined ? catalog.entries.at(0) : catalog.named(entry)) && new Shader(ir, entry);
}
