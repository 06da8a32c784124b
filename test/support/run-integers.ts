import { entryPointsOf } from '../../src/core/ir/entry-points';
import { NO_ID, type Func, type Id } from '../../src/core/ir/handles';
import type { Module } from '../../src/core/ir/module';
import { incomingValue, phisOf } from '../../src/core/ir/phis';
import { Op, StorageClass } from '../../src/core/spirv/generated/enums';
import { opName } from '../../src/core/spirv/grammar';

/** Booleans are 0 and 1, and NaN is undefined. */
const OPERATIONS: Partial<Record<Op, (a: number, b: number) => number | boolean>> = {
  [Op.CopyObject]: (a) => a,
  [Op.Bitcast]: (a) => a,
  [Op.SNegate]: (a) => -a,
  [Op.Not]: (a) => ~a,
  [Op.LogicalNot]: (a) => !a,
  [Op.IAdd]: (a, b) => a + b,
  [Op.ISub]: (a, b) => a - b,
  [Op.IMul]: Math.imul,
  [Op.BitwiseAnd]: (a, b) => a & b,
  [Op.BitwiseOr]: (a, b) => a | b,
  [Op.BitwiseXor]: (a, b) => a ^ b,
  [Op.LogicalAnd]: (a, b) => a & b,
  [Op.LogicalOr]: (a, b) => a | b,
  [Op.LogicalEqual]: (a, b) => a === b,
  [Op.LogicalNotEqual]: (a, b) => a !== b,
  [Op.ShiftRightLogical]: (a, b) => a >>> b,
  [Op.ShiftLeftLogical]: (a, b) => a << b,
  [Op.IEqual]: (a, b) => a === b,
  [Op.INotEqual]: (a, b) => a !== b,
  [Op.SLessThan]: (a, b) => a < b,
  [Op.SLessThanEqual]: (a, b) => a <= b,
  [Op.SGreaterThan]: (a, b) => a > b,
  [Op.SGreaterThanEqual]: (a, b) => a >= b,
};

/** Runs a shader of `randomProgram`'s kind without the optimizer's evaluator, and lists what it stores to outputs. */
export function runIntegers(ir: Module, input: number) {
  const outputs: (number | 'kill')[] = [];
  const isIn = (variable: Id, storage: StorageClass) => ir.literal(ir.def(variable), 0) === storage;
  let budget = 1_000_000;

  function call(func: Func, args: number[]): number | 'kill' {
    const values = new Map(ir.parameters(func).map((id, i) => [id, args[i]]));
    const constants: Partial<Record<Op, number>> = {
      [Op.ConstantTrue]: 1,
      [Op.ConstantFalse]: 0,
      [Op.ConstantNull]: 0,
    };
    const get = (id: Id) =>
      values.get(id) ?? (ir.opOf(id) === Op.Constant ? ir.literal(ir.def(id), 0) | 0 : (constants[ir.opOf(id)] ?? NaN));
    for (let from = NO_ID, block = ir.entryBlock(func); ;) {
      const phis = phisOf(ir, block);
      phis.map((phi) => get(incomingValue(ir, phi, from))).forEach((value, i) => values.set(ir.id(phis[i]), value));
      from = block;
      for (const inst of ir.body(from)) {
        if (budget-- === 0) throw new Error('the shader does not end');
        const op = ir.op(inst);
        const [a, b, c] = ir.args(inst);
        const operation = OPERATIONS[op];
        const set = (value: number) => values.set(ir.id(inst), value);
        if ((op === Op.BranchConditional || op === Op.Switch) && Number.isNaN(get(a)))
          throw new Error('a branch on an undefined value');
        if (operation) set(ir.args(inst).map(get).includes(NaN) ? NaN : Number(operation(get(a), b && get(b))) | 0);
        else if (op === Op.Select) set(get(get(a) ? b : c) + get(a) * 0);
        else if (op === Op.Load) set(isIn(a, StorageClass.Input) ? input : get(a));
        else if (op === Op.Store && isIn(a, StorageClass.Output)) outputs.push(get(b));
        else if (op === Op.Store) values.set(a, get(b));
        else if (op === Op.Branch) block = a;
        else if (op === Op.BranchConditional) block = get(a) ? b : c;
        else if (op === Op.Switch)
          block = ir.args(inst, 2).find((_, i, words) => i % 2 === 1 && (words[i - 1] | 0) === get(a)) ?? b;
        else if (op === Op.Return) return NaN;
        else if (op === Op.ReturnValue) return get(a);
        else if (op === Op.Kill) return 'kill';
        else if (op === Op.FunctionCall) {
          const result = call(a, ir.args(inst, 1).map(get));
          if (result === 'kill') return result;
          set(result);
        } else if (![Op.Phi, Op.Variable, Op.LoopMerge, Op.SelectionMerge].includes(op))
          throw new Error(`${opName(op)} was run`);
      }
    }
  }

  if (call(entryPointsOf(ir)[0].func, []) === 'kill') outputs.push('kill');
  return outputs;
}
