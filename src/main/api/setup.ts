import { join, sep } from 'node:path';
import { version } from '../../../package.json';
import { MAX_INPUT_BYTES } from '../../core/limits';
import { flagOf, parsePipeline, PRESET_FLAGS } from '../../core/passes/pipelines';
import { PASSES } from '../../core/passes/table';
import { TARGET_ENV_NAMES } from '../../core/spirv/target-env';
import type { Host } from './host';
import { SAMPLES, type Sample } from './samples';

export interface PassChoice {
  readonly name: string;
  readonly description: string;
  readonly parameter?: { readonly placeholder: string; readonly isRequired: boolean };
}

/** What the page must know that does not change while the host runs. */
export interface Setup {
  readonly host: Host['kind'];
  readonly version: string;
  /** Where the path field starts. */
  readonly folder: string;
  readonly maxInputBytes: number;
  readonly passes: readonly PassChoice[];
  readonly presets: readonly { readonly flag: string; readonly passFlags: readonly string[] }[];
  readonly targetEnvs: readonly string[];
  readonly samples: readonly Sample[];
}

export function setupOf(host: Host): Setup {
  return {
    host: host.kind,
    version,
    folder: join(process.cwd(), sep),
    maxInputBytes: MAX_INPUT_BYTES,
    passes: PASSES.map(({ name, description, parameter }) => ({
      name,
      description,
      parameter: parameter && { placeholder: parameter.placeholder, isRequired: parameter.isRequired },
    })),
    presets: PRESET_FLAGS.map((flag) => ({ flag, passFlags: parsePipeline([flag]).map(flagOf) })),
    targetEnvs: TARGET_ENV_NAMES,
    samples: SAMPLES,
  };
}
