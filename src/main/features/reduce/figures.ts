// Whether an output is worse than the baseline's.
import { InputError } from '../../../core/base/errors';
import type { Inst } from '../../../core/ir/handles';
import type { Module } from '../../../core/ir/module';
import { countsOf } from '../../../core/ir/snapshot';
import { Effect, effectOf } from '../../../core/semantics/effects';
import { opName } from '../../../core/spirv/grammar';
import { driverFiguresOf, isDriverMetric, worseningOf } from '../../../core/tools/gpu/driver-metrics';
import { measureModule } from '../../../core/tools/report/analyze';
import { labelOfMetric, type SurveyMetric } from '../../../core/tools/survey/metrics';
import { isModule, moduleOf, type Examiner } from './examiner';
import type { Symptom } from './models';

/** The metrics that count instructions, so that the opcode of which there are too many tells one loss from another. */
const SIZES: readonly SurveyMetric[] = ['totalInstructions', 'instructions', 'bytes'];

async function figureOf(words: Uint32Array, ir: Module, { bench, signal }: Examiner): Promise<number | string> {
  const { metric, gpu } = bench.against!;
  if (isDriverMetric(metric)) {
    const { measure } = await import('../../toolchains/drivers');
    const { metrics, error } = driverFiguresOf(await measure(words, { name: gpu! }, { signal }));
    return error ?? metrics[metric] ?? `${gpu} does not give ${metric}`;
  }
  const { instructions, blocks, functions } = countsOf(ir);
  const sizes: Partial<Record<SurveyMetric, number>> = {
    totalInstructions: instructions,
    bytes: words.byteLength,
    blocks,
    functions,
  };
  try {
    return sizes[metric] ?? (measureModule(ir) as typeof sizes)[metric] ?? `it has no ${metric}`;
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

/** Without names and debug info, which only follow the code. */
function codeIn(ir: Module): Inst[] {
  return ir.instructions().filter((inst) => ir.functionOf(inst) && effectOf(ir, inst) !== Effect.Debug);
}

/** The opcodes of which the first module has more, with the largest excess first. */
function excessOf(ours: Module, theirs: Module): string[] {
  const excess = new Map<string, number>();
  for (const [ir, sign] of [[ours, 1] as const, [theirs, -1] as const]) {
    for (const name of codeIn(ir).map((inst) => opName(ir.op(inst)))) excess.set(name, (excess.get(name) ?? 0) + sign);
  }
  return [...excess]
    .filter(([, count]) => count > 0)
    .sort((a, b) => b[1] - a[1])
    .map(([name]) => name);
}

/** How a valid output is worse, or else why it is not. `identity` is that of the loss that is looked for. */
export async function lossOf(
  examiner: Examiner,
  { words, flags, output }: { words: Uint32Array; flags: readonly string[]; output: Uint32Array },
  { identity, seconds }: { identity?: string; seconds?: number } = {},
): Promise<Symptom | { reason: string; isMeasured?: boolean }> {
  const baseline = examiner.bench.against!;
  const other = await examiner.optimize(words, baseline.flags ?? flags, { by: baseline, seconds });
  if (!isModule(other)) return { reason: `the baseline has no output: ${other.message}` };
  const [ours, theirs] = [output, other].map(moduleOf);
  const complaint = examiner.complaintOfVerifier(theirs);
  if (complaint) return { reason: `the baseline's output is invalid: ${complaint.message}` };
  const [optimizer, against] = await Promise.all([figureOf(output, ours, examiner), figureOf(other, theirs, examiner)]);
  if (typeof optimizer === 'string') return { reason: `the output was not measured: ${optimizer}` };
  if (typeof against === 'string') return { reason: `the baseline's output was not measured: ${against}` };

  const { metric, gpu } = baseline;
  const label = `${labelOfMetric(metric, false).toLowerCase()}${isDriverMetric(metric) ? ` on ${gpu}` : ''}`;
  const message = `${label}: ${optimizer}, against ${against}`;
  if (worseningOf(metric) * (optimizer - against) <= 0)
    return { reason: `${message}, which is not worse`, isMeasured: true };
  const excess = SIZES.includes(metric) ? excessOf(ours, theirs) : [];
  // Where the first loss had no opcode to blame, any will do.
  const own = identity === '' ? '' : (excess.find((name) => name === identity) ?? excess.at(0) ?? '');
  return { kind: 'worse', identity: own, message, output };
}
