// The interpreter rounds every operation in one way, so outputs cannot show that a driver has been given more freedom.
// Operations are matched between two runs by their values, which inlining and unrolling keep.
import { append } from '../../../base/maps';
import { InputSource, type Input, type Shader } from '../../../exec';
import type { Intercept, Machine } from '../../../exec/interpreter/machine';
import type { Program } from '../../../exec/interpreter/state/program';
import type { Step } from '../../../exec/interpreter/state/site';
import { floatOf, leavesOf, mapLeaves, type Datum } from '../../../exec/interpreter/state/values';
import { STYLE_COUNT } from '../../../exec/resources/generate';
import { componentOf } from '../../../exec/shader/types';
import { hasCapability } from '../../../ir/capabilities';
import { decorationValue, hasDecoration } from '../../../ir/decorations';
import type { Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { encodeFloat } from '../../../semantics/values/floats';
import { Domain } from '../../../semantics/values/values';
import { Capability, Decoration, ExecutionMode, FPFastMathMode, Op } from '../../../spirv/generated/enums';
import { INSTRUCTIONS } from '../../../spirv/grammar';
import { isFixedConstant } from '../../../spirv/opcodes';
import { decorationsUsedBy } from '../declared/decorations';
import { sideAt } from '../verdict/verdict';
import { breach, showsOtherwise, type Breach, type Inquiry } from './inquiry';

const { NotNaN, NotInf, NSZ, AllowRecip, AllowContract, AllowReassoc, AllowTransform } = FPFastMathMode;
const REARRANGING = AllowContract | AllowReassoc | AllowTransform;
const [RELAXED, FIRST_ROUNDING] = [1 << 20, 1 << 21];

/** What a driver may do to an operation, by bit. */
const FREEDOMS: readonly (readonly [number, string])[] = [
  [RELAXED, 'have relaxed precision'],
  [AllowContract, 'be contracted'],
  [AllowReassoc, 'be reassociated'],
  [AllowTransform, 'be transformed'],
  [AllowRecip, 'use a reciprocal'],
  [NotNaN, 'assume that there is no NaN'],
  [NotInf, 'assume that there is no infinity'],
  [NSZ, 'ignore the sign of zero'],
  ...['to nearest', 'toward zero', 'up', 'down'].map((way, mode) => [FIRST_ROUNDING << mode, `round ${way}`] as const),
];

const SUMS: readonly Op[] = [Op.FAdd, Op.FSub];
const PRODUCTS: readonly Op[] = [Op.FMul, Op.FDiv, Op.VectorTimesScalar, Op.MatrixTimesScalar];

/** Results that are nearer than this share may be one operation on operands that were rounded differently. */
const NEAR = 1e-3;
/** Of one run, and how often one instruction is looked into. */
const [MAX_OPERATIONS, PROBES] = [50_000, 3];

/** One component of one execution. */
interface Operation {
  readonly inst: Inst;
  readonly invocation: number;
  readonly freedoms: number;
  readonly result: number;
  /** Tells it from all but the same operation on the same operands. Empty if its values are too round for that. */
  readonly key: string;
  /** Whether it gives 0, something not finite, or an operand. */
  readonly isTrivial: boolean;
}

export function hasFloatRules(a: Shader, b: Shader): boolean {
  const [ofA, ofB] = [decorationsUsedBy(a.ir), decorationsUsedBy(b.ir)];
  return (
    [Decoration.NoContraction, Decoration.FPFastMathMode, Decoration.FPRoundingMode].some((rule) => ofA.has(rule)) ||
    [Decoration.RelaxedPrecision, Decoration.FPFastMathMode].some((freedom) => ofB.has(freedom)) ||
    a.modes.has(ExecutionMode.FPFastMathDefault) ||
    hasCapability(a.ir, Capability.Kernel)
  );
}

/** Undefined for what is no arithmetic on floats, nor gives them from an image. */
function freedomsOf({ ir, floatControls }: Program, { inst, result, type }: Step): number | undefined {
  const [op, { domain, width }] = [ir.op(inst), componentOf(type)];
  const isArithmetic =
    op === Op.ExtInst || op === Op.FConvert || /^(Arithmetic|Image)$/.test(INSTRUCTIONS.get(op)?.category ?? '');
  if (!isArithmetic || domain !== Domain.Float) return undefined;
  let freedoms = hasDecoration(ir, result, Decoration.RelaxedPrecision) ? RELAXED : 0;
  for (const [flag] of FREEDOMS) if (flag < RELAXED && floatControls.grants(result, width, flag)) freedoms |= flag;
  if (hasDecoration(ir, result, Decoration.NoContraction)) freedoms &= ~REARRANGING;
  const rounding = decorationValue(ir, result, Decoration.FPRoundingMode);
  return freedoms | (FIRST_ROUNDING * (rounding === undefined ? 0b1111 : 1 << rounding));
}

function numbersOf(value: Datum, width: number): number[] {
  return leavesOf(value).map((leaf) => (typeof leaf === 'bigint' ? floatOf(leaf, width) : NaN));
}

function operationsOf(like: Machine, inputs: InputSource, inquiry: Inquiry): Operation[] | undefined {
  const { ir, slots } = like.shader;
  const [operations, known] = [[] as Operation[], new Map<Step, number | undefined>()];
  const intercept: Intercept = ({ machine: { program }, registers, index }, step, value) => {
    if (!known.has(step)) known.set(step, freedomsOf(program, step));
    const [freedoms, { inst, type }] = [known.get(step), step];
    if (freedoms === undefined || operations.length > MAX_OPERATIONS) return value;
    const operands = ir.idArgs(inst).flatMap((id) => {
      const { domain, width } = componentOf(program.types.of(ir.typeOf(id)));
      return domain === Domain.Float ? [numbersOf(registers[slots[id]], width)] : [];
    });
    const op =
      ir.op(inst) === Op.ExtInst ? -ir.literal(inst, 1) : PRODUCTS.includes(ir.op(inst)) ? Op.FMul : ir.op(inst);
    numbersOf(value, componentOf(type).width).forEach((result, lane) => {
      const given = operands.map((numbers) => Math.abs(numbers[lane % numbers.length]));
      const isTrivial = result === 0 || !Number.isFinite(result) || given.includes(Math.abs(result));
      const isRound = Number.isInteger((result / 2 ** Math.floor(Math.log2(Math.abs(result)))) * 64);
      const key = isTrivial || isRound ? '' : `${op} ${result} ${given.reduce((sum, number) => sum + number, 0)}`;
      operations.push({ inst, invocation: index, freedoms, result, key, isTrivial });
    });
    return value;
  };
  const { status } = inquiry.rerun(like, { intercept }, inputs);
  if (operations.length > MAX_OPERATIONS) inquiry.omissions++;
  return status === 'finished' ? operations : undefined;
}

/** Whether no optimizer may do without its result: it may not be fused, nor regrouped with those that use it. */
function isRequired(ir: Module, { inst, freedoms, isTrivial }: Operation): boolean {
  const family = [SUMS, PRODUCTS].findIndex((ops) => ops.includes(ir.op(inst)));
  if (isTrivial || family < 0 || freedoms & (AllowContract | AllowTransform)) return false;
  if (ir.op(inst) === Op.FDiv && freedoms & AllowRecip) return false;
  const others = family === 0 ? PRODUCTS : SUMS;
  return !(freedoms & AllowReassoc) || !ir.hasUsers(ir.id(inst), (user) => !others.includes(ir.op(user)));
}

/** The operations that the first run had to do, for which the second has none that is held to rules. */
function missingOf(ir: Module, ofA: readonly Operation[], ofB: readonly Operation[]): Operation[] {
  if (ofB.length > MAX_OPERATIONS) return [];
  const bucketOf = ({ result }: Operation): number => Math.round(Math.log(Math.abs(result)) / NEAR);
  const done = new Set(ofB.filter(({ freedoms }) => !(freedoms & (AllowContract | AllowTransform))).map(bucketOf));
  return ofA.filter((own) => isRequired(ir, own) && ![-1, 0, 1].some((step) => done.has(bucketOf(own) + step)));
}

/** Whether its operands only ever choose among constants, so that it may have been worked out for each choice. */
function isFoldable(ir: Module, inst: Inst): boolean {
  const sources = new Set([inst]);
  for (const source of sources) {
    const op = ir.op(source);
    if (isFixedConstant(op) || op === Op.Label || op === Op.ExtInstImport) continue;
    const merge = op === Op.Phi && ir.mergeInst(ir.blockOf(source));
    if (merge && ir.op(merge) === Op.LoopMerge) return false;
    const isComputed = /^(Arithmetic|Bit|Composite|Conversion)$/.test(INSTRUCTIONS.get(op)?.category ?? '');
    if (!isComputed && op !== Op.ExtInst && op !== Op.Select && op !== Op.Phi) return false;
    for (const id of ir.idArgs(source).slice(op === Op.Select ? 1 : 0)) sources.add(ir.def(id));
  }
  return true;
}

/** Inputs that probably take the same path with other numbers. */
function otherInputsOf(run: Machine): Input[] {
  const { values, seed, ...settings } = run.inputRead();
  const scaled = values.map((given) =>
    given.type.startsWith('f') && typeof given.value === 'number' ? { ...given, value: given.value * 1.0625 } : given,
  );
  return [{ ...settings, seed, values: scaled }, ...[1, 2].map((i) => ({ ...settings, seed: seed + i * STYLE_COUNT }))];
}

function freedomGained(a: Machine, b: Machine, ofA: Operation[], ofB: Operation[]): Breach | undefined {
  if (ofA.length > MAX_OPERATIONS) return undefined;
  const granted = new Map<string, { inst: Inst; freedoms: number }>();
  for (const { key, inst, freedoms } of ofA)
    if (key) granted.set(key, { inst, freedoms: freedoms | (granted.get(key)?.freedoms ?? 0) });
  for (const { key, inst, freedoms, invocation } of ofB) {
    const own = granted.get(key);
    const gained = own && FREEDOMS.find(([bit]) => freedoms & ~own.freedoms & bit);
    if (!gained) continue;
    const sides = [sideAt(a, `may not ${gained[1]}`, own.inst), sideAt(b, `may ${gained[1]}`, inst)] as const;
    return breach('precision', 'what a driver may do to an operation', sides, a, invocation);
  }
  return undefined;
}

export function lostPrecisionOf(a: Machine, b: Machine, inquiry: Inquiry): Breach | undefined {
  const { ir } = a.shader;
  const runBoth = (inputs: InputSource): [Operation[], Operation[]] => {
    const [ofA, ofB] = [a, b].map((run) => operationsOf(run, inputs, inquiry));
    return ofA && ofB ? [ofA, ofB] : [[], []];
  };
  const operations = runBoth(a.inputs);
  const gained = freedomGained(a, b, ...operations);
  if (gained) return gained;

  const suspects = new Map<Inst, Operation[]>();
  for (const own of missingOf(ir, ...operations)) append(suspects, own.inst, own);
  let elsewhere: Operation[][] | undefined;
  for (const [inst, missing] of suspects) {
    if (isFoldable(ir, inst) || !inquiry.mayTry(inst, PROBES)) continue;
    const results = new Set(missing.map(({ result }) => result));
    // What gives the same on any input may have been folded, and what changes no output removed.
    elsewhere ??= otherInputsOf(a).map((input) => missingOf(ir, ...runBoth(new InputSource(input))));
    const again = elsewhere.map((others) => others.filter((other) => other.inst === inst));
    if (!again.some((others) => others.length > 0 && !others.some(({ result }) => results.has(result)))) continue;
    const intercept: Intercept = (_, step, value) => {
      const { width } = componentOf(step.type);
      const isMissing = (leaf: unknown): leaf is bigint =>
        typeof leaf === 'bigint' && results.has(floatOf(leaf, width));
      if (step.inst !== inst) return value;
      return mapLeaves(value, (leaf) => (isMissing(leaf) ? encodeFloat(3 * floatOf(leaf, width), width) : leaf));
    };
    if (!showsOtherwise(a, inquiry.rerun(a, { intercept }))) continue;
    const sides = [sideAt(a, 'done as written', inst), sideAt(b, 'regrouped, fused or no longer precise')] as const;
    return breach('precision', 'an operation that must be rounded on its own', sides, a, missing[0].invocation);
  }
  return undefined;
}
