import { UsageError } from '../base/errors';
import { Version } from './binary';

export interface TargetEnv {
  readonly name: string;
  readonly api: 'universal' | 'vulkan' | 'opencl' | 'opengl';
  /** The newest SPIR-V that it takes, which is what text is assembled to. */
  readonly version: Version;
}

const VERSIONS: Readonly<Record<TargetEnv['api'], Readonly<Record<string, Version>>>> = {
  vulkan: {
    'vulkan1.0': Version.V1_0,
    'vulkan1.1': Version.V1_3,
    'vulkan1.1spv1.4': Version.V1_4,
    'vulkan1.2': Version.V1_5,
    'vulkan1.3': Version.V1_6,
    'vulkan1.4': Version.V1_6,
  },
  universal: {
    'spv1.0': Version.V1_0,
    'spv1.1': Version.V1_1,
    'spv1.2': Version.V1_2,
    'spv1.3': Version.V1_3,
    'spv1.4': Version.V1_4,
    'spv1.5': Version.V1_5,
    'spv1.6': Version.V1_6,
  },
  opencl: {
    'opencl1.2': Version.V1_0,
    'opencl1.2embedded': Version.V1_0,
    'opencl2.0': Version.V1_0,
    'opencl2.0embedded': Version.V1_0,
    'opencl2.1': Version.V1_0,
    'opencl2.1embedded': Version.V1_0,
    'opencl2.2': Version.V1_2,
    'opencl2.2embedded': Version.V1_2,
  },
  opengl: {
    'opengl4.0': Version.V1_0,
    'opengl4.1': Version.V1_0,
    'opengl4.2': Version.V1_0,
    'opengl4.3': Version.V1_0,
    'opengl4.5': Version.V1_0,
  },
};

const TARGET_ENVS = Object.entries(VERSIONS).flatMap(([api, versions]) =>
  Object.entries(versions).map(([name, version]): TargetEnv => ({ name, api: api as TargetEnv['api'], version })),
);

export const TARGET_ENV_NAMES: readonly string[] = TARGET_ENVS.map(({ name }) => name);

export function parseTargetEnv(name: string): TargetEnv {
  const env = TARGET_ENVS.find((candidate) => candidate.name === name);
  if (env) return env;
  throw new UsageError(`unknown target environment '${name}'; choose one of ${TARGET_ENV_NAMES.join(', ')}`);
}
