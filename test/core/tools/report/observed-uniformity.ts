import { analyzeModule } from '../../../../src/core/tools/report/analyze';
import type { Uniformity } from '../../../../src/core/tools/report/model/types';
import { leavesOf, runShader, Shader, type Executed, type Input } from '../../../../src/core/exec';
import type { Id, Inst } from '../../../../src/core/ir/handles';
import type { Module } from '../../../../src/core/ir/module';
import { Op } from '../../../../src/core/spirv/generated/enums';

/** The calls and the loop trips that an invocation is in. Two run one dynamic instance if these are the same. */
type Frame = { call: Inst; loops: { header: Id; merge: Id; trip: number }[] };

/** Runs the first entry point, and compares between invocations each value that is called one of `claims`. */
export function observeUniformity(
  ir: Module,
  inputs: Input[],
  claims: Uniformity[] = ['uniform', 'workgroup'],
  maxSteps = 200_000,
) {
  const { instructions } = analyzeModule(ir, { detail: true }).entryPoints[0].detail!;
  const claimed = new Set(
    instructions.flatMap(({ uid, uniformity }) => (uniformity && claims.includes(uniformity) ? uid : [])),
  );
  const shader = new Shader(ir);
  const contradicted = new Set<number>();
  let comparisons = 0;
  for (const input of inputs) {
    const stacks = new Map<number, Frame[]>();
    const seen = new Map<string, unknown[]>();
    const observer = ({ inst, invocation, result, value }: Executed) => {
      const frames = stacks.get(invocation) ?? [{ call: inst, loops: [] }];
      stacks.set(invocation, frames);
      follow(ir, frames, inst);
      if (!result || value === undefined || !claimed.has(ir.def(result))) return;
      const key = `${result} ${frames.map(({ call, loops }) => `${call}:${loops.map(({ trip }) => trip).join()}`).join(' ')}`;
      const [own, other] = [leavesOf(value), seen.get(key)];
      if (!other) return void seen.set(key, own);
      comparisons++;
      // Pointers, handles and undefined values are objects.
      if (own.some((leaf, i) => typeof leaf !== 'object' && typeof other[i] !== 'object' && leaf !== other[i]))
        contradicted.add(result);
    };
    runShader(shader, input, { observer, maxSteps });
  }
  return { comparisons, contradicted: [...contradicted] };
}

function follow(ir: Module, frames: Frame[], inst: Inst) {
  const op = ir.op(inst);
  if (op === Op.FunctionCall && ir.entryBlock(ir.arg(inst, 0))) frames.push({ call: inst, loops: [] });
  if ((op === Op.Return || op === Op.ReturnValue) && frames.length > 1) frames.pop();
  if (op !== Op.Label) return;
  const { loops } = frames.at(-1)!;
  const block = ir.id(inst);
  const left = loops.findIndex(({ merge }) => merge === block);
  if (left >= 0) loops.length = left;
  if (loops.at(-1)?.header === block) loops.at(-1)!.trip++;
  else if (ir.op(ir.mergeInst(block)) === Op.LoopMerge)
    loops.push({ header: block, merge: ir.arg(ir.mergeInst(block), 0), trip: 0 });
}
