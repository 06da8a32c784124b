import { InputError } from '../../core/base/errors';
import { parseFlags } from '../../core/pipeline/flags';
import { optimizeBytes } from '../../core/pipeline/optimize';
import type { NamedConstant } from '../../core/tools/specialize/choices';
import { byIds, namedConstantsOf, readSpecializable, withDefaults } from '../../core/tools/specialize/defaults';
import { readModule, type ReadOptions } from '../../core/verifier/read-module';
import type { ProjectSettings } from './variant';

interface ModuleOrder {
  readonly bytes: Uint8Array;
  readonly options?: ReadOptions;
}

/** The constants get their values after the optimizer, as they do in a driver. */
export function shipModule({ bytes, options = {}, optimize, spec }: ModuleOrder & ProjectSettings): Uint8Array {
  const optimized = optimize && optimizeBytes(bytes, optimize).binary;
  if (!spec) return optimized ?? bytes;
  const settings = { ...options, ...(optimize && parseFlags(optimize)) };
  const ir = readSpecializable(bytes, settings);
  return withDefaults(optimized ? readModule(optimized, settings).ir : ir, byIds(ir, spec));
}

/** Undefined for what is no valid module. */
export function constantsIn({ bytes, options = {} }: ModuleOrder): NamedConstant[] | undefined {
  try {
    return namedConstantsOf(readSpecializable(bytes, options));
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
