// Decorations that claim something of a value make the behaviour undefined where the claim is false.
import { getOrAdd } from '../../../base/maps';
import { InputSource, type Shader } from '../../../exec';
import type { Intercept, Machine } from '../../../exec/interpreter/machine';
import { positionOf } from '../../../exec/interpreter/scheduler';
import type { Invocation } from '../../../exec/interpreter/state/invocation';
import { SUBGROUP_SIZE } from '../../../exec/interpreter/state/launch';
import type { Step } from '../../../exec/interpreter/state/site';
import { isPlain, leavesOf, type Datum } from '../../../exec/interpreter/state/values';
import { fromLiteral, toLiteral } from '../../../exec/resources/literals';
import { componentOf, widthOf } from '../../../exec/shader/types';
import { decorationsOf } from '../../../ir/decorations';
import type { Inst } from '../../../ir/handles';
import { Decoration, Op, Scope } from '../../../spirv/generated/enums';
import { decorationsUsedBy } from '../declared/decorations';
import { sideAt } from '../verdict/verdict';
import { breach, type Breach, type Inquiry } from './inquiry';
import { crowdedInputOf } from './sharing';

const UNIFORMITY = [Decoration.Uniform, Decoration.UniformId];
const NO_WRAP = [Decoration.NoSignedWrap, Decoration.NoUnsignedWrap];

const EXACT: ReadonlyMap<Op, (x: bigint, y: bigint) => bigint> = new Map([
  [Op.IAdd, (x: bigint, y: bigint) => x + y],
  [Op.ISub, (x, y) => x - y],
  [Op.IMul, (x, y) => x * y],
  [Op.SNegate, (x) => -x],
  [Op.ShiftLeftLogical, (x, y) => x << (y & 63n)],
]);

/** The largest signed number, the smallest, and the largest unsigned one. */
const EXTREMES: readonly ((top: bigint) => bigint)[] = [(top) => top - 1n, (top) => top, (top) => 2n * top - 1n];

export function hasClaims({ ir }: Shader): boolean {
  return [...UNIFORMITY, ...NO_WRAP].some((claim) => decorationsUsedBy(ir).has(claim));
}

/** Checks the claims of one run. */
class Claims {
  broken: { inst: Inst; invocation: number; text: string } | undefined;
  /** The operands of each operation that claimed not to wrap. */
  readonly operands = new Map<string, bigint[]>();
  private readonly uniformValues = new Map<string, string>();

  readonly intercept: Intercept = (at, step, value) => {
    const { ir } = at.machine.shader;
    for (const inst of decorationsOf(ir, step.result)) {
      const claim: Decoration = ir.literal(inst, 1);
      const text = NO_WRAP.includes(claim)
        ? this.wraps(at, step, claim === Decoration.NoSignedWrap) && 'it overflows, and is decorated not to wrap'
        : UNIFORMITY.includes(claim) && this.varies(at, inst, value) && 'it varies, and is decorated Uniform';
      if (text) this.broken ??= { inst: step.inst, invocation: at.index, text };
    }
    return value;
  };

  private wraps({ machine, registers }: Invocation, { inst, type }: Step, isSigned: boolean): boolean {
    const { ir, slots } = machine.shader;
    const [exact, { width }] = [EXACT.get(ir.op(inst)), componentOf(type)];
    const operands = ir.idArgs(inst).map((id) => registers[slots[id]]);
    if (!exact || !operands.every(isPlain)) return false;
    const fitted = (number: bigint): bigint =>
      isSigned ? BigInt.asIntN(width, number) : BigInt.asUintN(width, number);
    const [xs, ys = xs] = operands.map((operand) => leavesOf(operand) as bigint[]);
    return xs.some((x, lane) => {
      const result = exact(fitted(x), fitted(ys[lane]));
      this.operands.set(`${isSigned} ${ir.op(inst)} ${result}`, [x, ys[lane]]);
      return fitted(result) !== result;
    });
  }

  private varies(at: Invocation, decoration: Inst, value: Datum): boolean {
    const { program, launch } = at.machine;
    const scope = program.ir.argCount(decoration) > 2 && program.types.numberOf(program.ir.arg(decoration, 2));
    if (!isPlain(value) || scope === Scope.Invocation) return false;
    const group =
      scope === false || scope === Scope.Subgroup ? Math.floor((launch.first + at.index) / SUBGROUP_SIZE) : 0;
    const [key, text] = [`${group} ${positionOf(at).join()}`, (leavesOf(value) as bigint[]).join()];
    return getOrAdd(this.uniformValues, key, () => text) !== text;
  }
}

export function falseClaimOf(first: Machine, second: Machine, inquiry: Inquiry): Breach | undefined {
  /** The operands of the claims that only the second module made, unless one was false. */
  const check = (inputs: InputSource): Breach | bigint[] => {
    const [ofA, ofB] = [new Claims(), new Claims()];
    const [a, b] = [inquiry.rerun(first, ofA, inputs), inquiry.rerun(second, ofB, inputs)];
    if (a.status !== 'finished' || ofA.broken) return [];
    if (!ofB.broken) return [...ofB.operands].flatMap(([key, operands]) => (ofA.operands.has(key) ? [] : operands));
    const { inst, invocation, text } = ofB.broken;
    return breach('claim', 'what a decoration claims', [sideAt(a, 'all hold'), sideAt(b, text, inst)], a, invocation);
  };
  const needsCrowd = UNIFORMITY.some((claim) => decorationsUsedBy(second.shader.ir).has(claim));
  const found = check(needsCrowd ? crowdedInputOf(first) : first.inputs);
  if (!Array.isArray(found)) return found;
  if (found.length === 0) return undefined;

  const { values, ...settings } = first.inputRead();
  const operands = new Set(found);
  const integers = values.filter(
    ({ type, offset, at }) => /^[iu]/.test(type) && (offset ?? at.match(/^location/)) !== null,
  );
  const direct = integers.filter(({ type, value }) => operands.has(fromLiteral(value as number, type)!));
  const moved = new Set(direct.length > 0 ? direct : integers);
  for (const extreme of EXTREMES) {
    const varied = values.map((given) =>
      moved.has(given)
        ? { ...given, value: toLiteral(extreme(1n << BigInt(widthOf(given.type) - 1)), given.type) }
        : given,
    );
    const outcome = check(new InputSource({ ...settings, values: varied }));
    if (!Array.isArray(outcome)) return outcome;
  }
  return undefined;
}
