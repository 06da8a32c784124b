import { version } from '../../../../package.json';
import { InputError } from '../../../core/base/errors';
import { countsOf, snapshotOf } from '../../../core/ir/snapshot';
import { parseFlags } from '../../../core/pipeline/flags';
import { NotLegalizedError } from '../../../core/pipeline/legality';
import { runOptimizer } from '../../../core/pipeline/optimize';
import { readModule } from '../../../core/verifier/read-module';
import { pack } from '../../store/history/chunks';
import { PassPacker, type ModuleState } from '../../store/history/pass-packer';
import { BUILT_IN, type OptimizerIdentity, type Recording, type RunFailure } from '../../store/history/session';
import type { RecordListener, RecordRequest } from '../optimizer';

/** The hash is of src/core, and the build puts it in. Running from the sources, there is none. */
export const BUILT_IN_IDENTITY: OptimizerIdentity = { name: BUILT_IN, version, hash: process.env.SPIRSCOPE_CORE_HASH };

function record(
  { fileName, filePath, bytes, flags }: RecordRequest,
  { onProgress, onReport }: RecordListener = {},
): Recording {
  const createdAt = new Date().toISOString();
  const settings = parseFlags(flags);
  const passCount = settings.pipeline.length;
  const source = readModule(bytes, settings);
  const state: ModuleState = { snapshot: () => snapshotOf(source.ir), counts: () => countsOf(source.ir) };
  const packer = new PassPacker(state, passCount);
  let warnings: string[] = [];
  let failure: RunFailure | undefined;
  let running: number | undefined;
  try {
    warnings = runOptimizer(source, settings, {
      record: true,
      onReport,
      beforePass: ({ pass }, index) => {
        onProgress?.({ pass: index + 1, passCount, name: pass.name });
        running = index + 1;
      },
      afterPass: ({ invocation: { pass, argument }, milliseconds, steps, journal }) => {
        running = undefined;
        packer.add({ name: pass.name, argument, milliseconds, steps }, journal!, state);
      },
    });
  } catch (error) {
    // The passes before a fault of ours are sound, and their last module is the one that shows the fault.
    if (error instanceof NotLegalizedError) failure = { kind: 'error', message: error.message };
    else if (running === undefined || error instanceof InputError) throw error;
    else failure = { kind: 'crash', pass: running, message: (error as Error).message };
  }
  const { input, inputCounts, passes } = packer;
  const { targetEnv } = settings;
  return {
    createdAt,
    fileName,
    filePath,
    optimizer: BUILT_IN_IDENTITY,
    flags,
    targetEnv,
    warnings,
    failure,
    file: pack(bytes),
    input,
    inputCounts,
    passes,
  };
}

export const builtInOptimizer = { record };
