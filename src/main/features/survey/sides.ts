import { InputError, UsageError } from '../../../core/base/errors';
import { parseFlags } from '../../../core/pipeline/flags';
import { isBinary, writeBinary } from '../../../core/spirv/binary';
import { loadWords } from '../../../core/spirv/loading/load';
import { assemble } from '../../../core/spirv/text/assembler';
import type { TaskContext } from '../../platform/jobs/task';
import { isAboutFlags, oneLine, runPlainly } from '../../toolchains/spirv-opt/plain-run';
import { settingsOf } from '../../toolchains/spirv-opt/plan';
import { probeOptimizer } from '../../toolchains/spirv-opt/probe';
import type { Side, SideIdentity } from './models';

// A thread that only starts programs needs neither the optimizer nor the analysis, so those load on demand.

const EMPTY_MODULE = 'OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450';
const MAX_MESSAGE_CHARACTERS = 500;

/** Throws if the optimizer cannot start or refuses the flags, since every module would then fail alike. */
export async function identifySide({ choice, flags }: Side, { signal }: TaskContext): Promise<SideIdentity> {
  if (!choice) {
    parseFlags(flags);
    return { ...(await import('../../toolchains/optimizers/built-in')).BUILT_IN_IDENTITY, flags };
  }
  const { path, version, hash } = await probeOptimizer(choice.path, signal);
  const empty = writeBinary(assemble(EMPTY_MODULE, { targetEnv: 'spv1.0' }).words);
  const { kind, output, stderr } = await runPlainly(choice, flags, empty, signal);
  if (kind === 'error' && !output && isAboutFlags(stderr)) throw new UsageError(`${path}: ${oneLine(stderr.trim())}`);
  return { name: choice.name ?? 'spirv-opt', version, hash, path, flags };
}

export async function runSide(
  { choice, flags, bytes }: Side & { bytes: Uint8Array },
  { signal }: TaskContext,
): Promise<Uint8Array> {
  if (!choice) return (await import('../../../core/pipeline/optimize')).optimizeBytes(bytes, flags).binary;
  const { words } = loadWords(bytes, settingsOf(flags));
  const run = await runPlainly(choice, flags, isBinary(bytes) ? bytes : writeBinary(words), signal);
  if (run.kind === 'done' && run.output) return run.output;
  const what = run.kind === 'done' ? 'wrote no module' : run.description;
  const said = oneLine(run.stderr.trim()).slice(0, MAX_MESSAGE_CHARACTERS);
  throw new InputError(`spirv-opt ${what}${said && `: ${said}`}`);
}
