// Proves that a loop never ends: two iterations in a row took the same path, and nothing that changed between them can
// reach a branch or an address.
import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Effect, effectOf } from '../../semantics/effects';
import { writeTargetOf } from '../../semantics/pointers';
import { Op } from '../../spirv/generated/enums';
import { Machine, type Executed, type MemoryAccess } from '../../exec';
import { isComposite, Pointer, Undefined, type Datum } from '../../exec/interpreter/state/values';

/** How many of the last instructions are looked at. */
const WINDOW = 10_000;

/** Taint that is still spreading after so many iterations is given up on. */
const MAX_ROUNDS = 16;

function isSameValue(a: Datum | undefined, b: Datum | undefined): boolean {
  if (a === b || a === undefined || b === undefined) return a === b;
  if (isComposite(a) && isComposite(b)) return a.every((part, i) => isSameValue(part, b[i]));
  if (a instanceof Pointer && b instanceof Pointer) return cellOf(a) === cellOf(b);
  return a instanceof Undefined && b instanceof Undefined;
}

/** A local variable is the same in every call. */
function cellOf({ region, offset }: MemoryAccess | Pointer): string {
  const { ir, variable } = region.view;
  return `${ir.functionOf(ir.def(variable)) ? `%${variable}` : region.space} ${offset}`;
}

/** Whether what an instruction does follows from its operands and the memory that it reads. */
function isSelfContained(ir: Module, { inst, peers }: Executed): boolean {
  const op = ir.op(inst);
  const isFlow = (op >= Op.Phi && op <= Op.ReturnValue) || op === Op.FunctionCall || op === Op.FunctionParameter;
  return !peers && (isFlow || writeTargetOf(ir, inst) !== 0 || effectOf(ir, inst) < Effect.Observable);
}

function repeatsForever(ir: Module, first: readonly Executed[], second: readonly Executed[]): boolean {
  if (
    first.length !== second.length ||
    second.some((step, i) => step.inst !== first[i].inst || !isSelfContained(ir, step))
  )
    return false;
  const changing = new Set<Id | string>();
  for (let round = 0, known = -1; known < changing.size; round++) {
    if (round === MAX_ROUNDS) return false;
    known = changing.size;
    for (const [i, { inst, result, value, accesses }] of second.entries()) {
      const op = ir.op(inst);
      const decider = op === Op.BranchConditional || op === Op.Switch ? ir.arg(inst, 0) : writeTargetOf(ir, inst);
      if (changing.has(decider) || accesses.length !== first[i].accesses.length) return false;
      if (op === Op.FunctionCall)
        ir.parameters(ir.arg(inst, 0)).forEach(
          (parameter, at) => changing.has(ir.arg(inst, at + 1)) && changing.add(parameter),
        );
      const changes =
        !isSameValue(value, first[i].value) ||
        ir.idArgs(inst).some((id) => changing.has(id)) ||
        accesses.some(
          (access, at) =>
            !isSameValue(access.value, first[i].accesses[at].value) ||
            (!access.isWrite && changing.has(cellOf(access))),
        );
      if (!changes) continue;
      if (result) changing.add(result);
      for (const access of accesses) if (access.isWrite) changing.add(cellOf(access));
    }
  }
  return true;
}

/** The header of a loop that a run which is out of steps would never have left, if that can be shown. */
export function endlessLoopOf({ shader, inputs, steps, stop }: Machine): Inst | undefined {
  let trace: Executed[] = [];
  const observer = (executed: Executed): void => {
    if (trace.push(executed) === 2 * WINDOW) trace = trace.slice(WINDOW);
  };
  const at = new Machine(shader, inputs, { maxSteps: steps - 1, observer }).run().invocations[stop!.invocation];
  const own = trace.slice(trace.findLastIndex(({ invocation }) => invocation !== at.index) + 1);
  return [...at.frames, at]
    .flatMap(({ loops }) => loops.map(({ header }) => shader.ir.def(header)))
    .find((header) => {
      const starts = own.flatMap(({ inst }, i) => (inst === header ? [i] : [])).slice(-3);
      return (
        starts.length === 3 &&
        repeatsForever(shader.ir, own.slice(starts[0], starts[1]), own.slice(starts[1], starts[2]))
      );
    });
}
