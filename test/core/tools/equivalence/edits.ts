// Breaks a module in one place, or in all places of a kind, for measuring what `verify` catches.
import { cfgOf } from '../../../../src/core/analysis/cfg';
import { InputError } from '../../../../src/core/base/errors';
import { describeInstruction, runShader, Shader, whyNotRunnable } from '../../../../src/core/exec';
import { Dice } from '../../../../src/core/exec/resources/generate';
import { entryPointsOf } from '../../../../src/core/ir/entry-points';
import { SetKind } from '../../../../src/core/ir/extended-sets';
import type { Id, Inst } from '../../../../src/core/ir/handles';
import type { Module } from '../../../../src/core/ir/module';
import { parseModule } from '../../../../src/core/ir/parse';
import { Section } from '../../../../src/core/ir/sections';
import { isPointerType } from '../../../../src/core/ir/types';
import { runPasses } from '../../../../src/core/pipeline/driver';
import { parsePipeline } from '../../../../src/core/pipeline/pipelines';
import { HEADER_WORDS } from '../../../../src/core/spirv/binary';
import { Glsl, Op } from '../../../../src/core/spirv/generated/enums';
import { opName } from '../../../../src/core/spirv/grammar';
import { stepBoundaries } from '../../../../src/core/ir/records';
import { Replay } from '../../../../src/core/ir/replay';
import { snapshotOf } from '../../../../src/core/ir/snapshot';

export const EDIT_KINDS = ['opcode', 'operand', 'dropped store'] as const;

const FAMILIES = [
  [Op.FAdd, Op.FSub, Op.FMul, Op.FDiv],
  [Op.IAdd, Op.ISub, Op.IMul],
  [Op.UDiv, Op.UMod],
  [Op.SDiv, Op.SMod],
  [Op.BitwiseAnd, Op.BitwiseOr, Op.BitwiseXor],
  [Op.ShiftLeftLogical, Op.ShiftRightLogical],
  [Op.LogicalAnd, Op.LogicalOr],
  [Op.IEqual, Op.INotEqual],
  [Op.ULessThan, Op.ULessThanEqual, Op.UGreaterThan, Op.UGreaterThanEqual],
  [Op.SLessThan, Op.SLessThanEqual, Op.SGreaterThan, Op.SGreaterThanEqual],
  [Op.FOrdLessThan, Op.FOrdLessThanEqual, Op.FOrdGreaterThan, Op.FOrdGreaterThanEqual],
  [Op.FOrdEqual, Op.FOrdNotEqual],
  [Op.FNegate, Op.CopyObject],
];

/** The instructions that run on the first few seeds. */
export function executedIn(ir: Module, maxSteps = 200_000) {
  if (entryPointsOf(ir).length === 0) return [];
  const shader = new Shader(ir);
  const executed = new Set<Inst>();
  for (const seed of [1, 2, 3, 4])
    runShader(shader, { seed }, { maxSteps, observer: ({ inst }) => executed.add(inst) });
  return [...executed];
}

/** Constants, and the values before an instruction in its block and in those that dominate it. */
function availableAt(ir: Module, inst: Inst, type: Id) {
  const cfg = cfgOf(ir, ir.functionOf(inst));
  const here = cfg.node(ir.blockOf(inst));
  const before = cfg.blocks
    .filter((_, node) => cfg.dominators.dominates(node, here))
    .flatMap((block) => ir.body(block));
  const constants = ir.section(Section.Globals).filter((global) => ir.op(global) !== Op.Undef);
  return [...constants, ...before.filter((other) => other < inst)]
    .filter((other) => ir.type(other) === type)
    .map((other) => ir.id(other));
}

/** The words that replace an instruction's. */
function edited(ir: Module, inst: Inst, words: number[], kind: (typeof EDIT_KINDS)[number], dice: Dice) {
  const op = ir.op(inst);
  if (kind === 'dropped store') return op === Op.Store ? { words: [], what: 'dropped' } : undefined;
  if (kind === 'opcode') {
    const others = FAMILIES.find((family) => family.includes(op))?.filter((other) => other !== op);
    if (!others || op === Op.CopyObject) return undefined;
    const other = dice.pick(others);
    return { words: words.with(0, (words.length << 16) | other), what: `became ${opName(other)}` };
  }
  const index = dice.between(0, ir.argCount(inst) - 1);
  if (op === Op.Phi || ir.argCount(inst) === 0 || !ir.isIdArg(inst, index)) return undefined;
  const old = ir.arg(inst, index);
  const type = ir.typeOf(old);
  if (!type || isPointerType(ir, type) || ir.opOf(old) === Op.Function) return undefined;
  const others = availableAt(ir, inst, type).filter((id) => id !== old);
  if (others.length === 0) return undefined;
  const other = dice.pick(others);
  return { words: words.with(words.length - ir.argCount(inst) + index, other), what: `takes %${other} for %${old}` };
}

/** A valid module that differs from `ir` in one of the executed instructions, if one can be found. */
export function editOnce(ir: Module, executed: readonly Inst[], kind: (typeof EDIT_KINDS)[number], seed: number) {
  const dice = new Dice(seed);
  const words = ir.toWords();
  let end = HEADER_WORDS;
  const starts = new Map(ir.instructions().map((inst) => [inst, (end += ir.wordCount(inst)) - ir.wordCount(inst)]));
  for (let attempt = 0; attempt < 200 && executed.length > 0; attempt++) {
    const inst = dice.pick(executed);
    const [start, stop] = [starts.get(inst)!, starts.get(inst)! + ir.wordCount(inst)];
    const edit = ir.blockOf(inst) ? edited(ir, inst, [...words.subarray(start, stop)], kind, dice) : undefined;
    if (!edit) continue;
    const broken = parseModule(Uint32Array.from([...words.subarray(0, start), ...edit.words, ...words.subarray(stop)]));
    if (!whyNotRunnable({ ir: broken }))
      return { ir: broken, inst, what: `${describeInstruction(ir, inst)} ${edit.what}` };
  }
  return undefined;
}

type Rewrite = (words: number[], ir: Module, inst: Inst) => number[] | undefined;

const opcodes =
  (...pairs: [from: Op, to: Op][]): Rewrite =>
  (words, ir, inst) => {
    const to = new Map(pairs).get(ir.op(inst));
    return to === undefined ? to : words.with(0, (words.length << 16) | to);
  };

const swapping =
  (op: Op, i: number, j: number): Rewrite =>
  (words, ir, inst) =>
    ir.op(inst) === op && words[i] !== words[j] ? words.with(i, words[j]).with(j, words[i]) : undefined;

const EXTREMES = new Map([
  [Glsl.FMin, Glsl.FMax],
  [Glsl.NMin, Glsl.NMax],
  [Glsl.UMin, Glsl.UMax],
  [Glsl.SMin, Glsl.SMax],
]);

export const WHOLE_EDITS: Record<string, Rewrite> = {
  'products made sums': opcodes([Op.FMul, Op.FAdd], [Op.IMul, Op.IAdd]),
  'sums made differences': opcodes([Op.FAdd, Op.FSub], [Op.IAdd, Op.ISub]),
  'quotients made products': opcodes([Op.FDiv, Op.FMul], [Op.UDiv, Op.IMul], [Op.SDiv, Op.IMul]),
  'less made greater': opcodes(
    [Op.FOrdLessThan, Op.FOrdGreaterThan],
    [Op.ULessThan, Op.UGreaterThan],
    [Op.SLessThan, Op.SGreaterThan],
  ),
  'and made or': opcodes([Op.LogicalAnd, Op.LogicalOr], [Op.BitwiseAnd, Op.BitwiseOr]),
  'selects swapped': swapping(Op.Select, 4, 5),
  'minima made maxima': (words, ir, inst) => {
    const to = ir.op(inst) === Op.ExtInst && ir.setKind(inst) === SetKind.Glsl && EXTREMES.get(words[4]);
    return to ? words.with(4, to) : undefined;
  },
  'float constants doubled': (words, ir, inst) => {
    const isFloat = ir.op(inst) === Op.Constant && ir.opOf(ir.type(inst)) === Op.TypeFloat;
    const isDoubled = isFloat && ir.literal(ir.def(ir.type(inst)), 0) === 32 && words[3] << 1 !== 0;
    return isDoubled ? words.with(3, words[3] + 2 ** 23) : undefined;
  },
};

/** A valid module in which all instructions of a kind are changed, whether they run or not, if there are any. */
export function editAll(ir: Module, kind: string) {
  const words = ir.toWords();
  let [end, count] = [HEADER_WORDS, 0];
  for (const inst of ir.instructions()) {
    const start = end;
    const edit = WHOLE_EDITS[kind]([...words.subarray(start, (end += ir.wordCount(inst)))], ir, inst);
    if (edit) words.set(edit, start);
    if (edit) count++;
  }
  const broken = count > 0 && parseModule(words);
  return broken && !whyNotRunnable({ ir: broken }) ? { ir: broken, what: `${count} ${kind}` } : undefined;
}

/** The modules before and after one step of each pass of `-O` that takes any, where both are valid. */
export function optimizerSteps(input: Module, seed: number) {
  const [dice, ir] = [new Dice(seed), parseModule(input.toWords())];
  const replay = new Replay(snapshotOf(ir));
  const found: { what: string; modules: Module[] }[] = [];
  runPasses(ir, parsePipeline(['-O']), {
    record: true,
    afterPass: ({ invocation, journal, steps }) => {
      if (steps === 0) return;
      const { entries } = journal!;
      const step = dice.between(1, steps);
      const [start, end] = stepBoundaries(entries).slice(step - 1);
      const seek = (from: number, to: number) => {
        replay.seek(entries, from, to);
        return replay.snapshot().words;
      };
      const pair = [seek(0, start), seek(start, end)];
      replay.seek(entries, end, entries.length);
      try {
        const modules = pair.map((words) => parseModule(words));
        if (modules.every((module) => !whyNotRunnable({ ir: module })))
          found.push({ what: `step ${step} of --${invocation.pass.name}`, modules });
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    },
  });
  return found;
}
