import { flagOf, optionsOfPresets, parsePipeline, PRESET_FLAGS } from '../../../core/pipeline/pipelines';
import { PASSES } from '../../../core/pipeline/table';
import { TARGET_ENV_NAMES } from '../../../core/spirv/target-env';
import { hasFlag, impliedOptions, isOption, passFlagOf, VALUE_FLAGS } from '../spirv-opt/plan';
import type { OptimizerFlag, OptimizerProbe } from '../spirv-opt/probe';

export interface PassChoice {
  readonly name: string;
  readonly description: string;
  readonly parameter?: { readonly placeholder: string; readonly isRequired: boolean };
  /** It runs only as part of a preset. */
  readonly lacksFlag?: boolean;
}

export interface Preset {
  readonly flag: string;
  readonly passFlags: readonly string[];
  /** What the preset turns on besides its passes. */
  readonly options: readonly string[];
}

/** What one optimizer offers for a pipeline. */
export interface Catalog {
  readonly passes: readonly PassChoice[];
  readonly presets: readonly Preset[];
  readonly targetEnvs: readonly string[];
}

export function builtInCatalog(): Catalog {
  return {
    passes: PASSES.map(({ name, description, parameter }) => ({
      name,
      description,
      parameter: parameter && { placeholder: parameter.placeholder, isRequired: parameter.isRequired },
    })),
    presets: PRESET_FLAGS.map((flag) => ({
      flag,
      passFlags: parsePipeline([flag]).map(flagOf),
      options: optionsOfPresets([flag]),
    })),
    targetEnvs: TARGET_ENV_NAMES,
  };
}

/** From the binary's help, which leaves out some of the passes that its presets run. */
export function externalCatalog({ flags }: OptimizerProbe): Catalog {
  const presets = flags
    .filter(({ passes }) => passes.length > 0)
    .map(({ flag, passes }) => ({ flag, passFlags: passes.map(passFlagOf), options: impliedOptions([flag]) }))
    .sort((a, b) => a.flag.length - b.flag.length);
  const passes = new Map(flags.filter(isPass).map((flag) => [flag.flag, passChoiceOf(flag)]));
  for (const { flag: preset, passFlags } of presets) {
    for (const flag of passFlags.map((passFlag) => passFlag.split('=')[0])) {
      const name = flag.slice('--'.length);
      const description = hasFlag(name) ? `Part of ${preset}.` : `Runs only as part of ${preset}: it has no flag.`;
      if (!passes.has(flag)) passes.set(flag, { name, description, lacksFlag: !hasFlag(name) });
    }
  }
  const aboutEnvs = flags.find(({ flag }) => flag === '--target-env')?.description ?? '';
  const targetEnvs = /\{(.*)\}/.exec(aboutEnvs)?.[1].match(/[\w.]+/g) ?? TARGET_ENV_NAMES;
  return { passes: [...passes.values()], presets, targetEnvs };
}

function isPass({ flag, passes }: OptimizerFlag): boolean {
  return flag.startsWith('--') && flag !== '--version' && passes.length === 0 && !isOption(flag);
}

function passChoiceOf({ flag, usage, description }: OptimizerFlag): PassChoice {
  const value = usage.slice(flag.length).trim();
  const placeholder = value.replace(/^\[?=|[<>"[\]]/g, '') || 'n';
  const hasValue = value !== '' || VALUE_FLAGS.includes(flag);
  return {
    name: flag.slice('--'.length),
    description: /^.*?(?<!e\.g|i\.e)\.(?= [A-Z]|$)/.exec(description)?.[0] ?? description,
    parameter: hasValue ? { placeholder, isRequired: !value.startsWith('[') } : undefined,
  };
}
