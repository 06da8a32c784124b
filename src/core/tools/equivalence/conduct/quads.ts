// Sampling with an implicit level, like a derivative, is undefined unless the whole quad does it together.
import { append, getOrAdd } from '../../../base/maps';
import type { Intercept, Machine } from '../../../exec/interpreter/machine';
import { positionOf } from '../../../exec/interpreter/scheduler';
import type { Invocation } from '../../../exec/interpreter/state/invocation';
import { QUAD_SIZE } from '../../../exec/interpreter/state/launch';
import { firstOfQuad } from '../../../exec/interpreter/state/quads';
import { hasSmoothQuads } from '../../../exec/interpreter/state/smooth-quads';
import { floatOf, Handle, mapLeaves, Pointer, type Datum } from '../../../exec/interpreter/state/values';
import { anyValue, Dice, hashText, styleOf } from '../../../exec/resources/generate';
import type { InputValue } from '../../../exec/resources/input';
import { toLiteral } from '../../../exec/resources/literals';
import { InputSource } from '../../../exec/resources/source';
import { decorationValue } from '../../../ir/decorations';
import type { Inst } from '../../../ir/handles';
import { takesImplicitLod } from '../../../ir/image-types';
import type { Module } from '../../../ir/module';
import { encodeFloat } from '../../../semantics/values/floats';
import { BuiltIn, Decoration, Op } from '../../../spirv/generated/enums';
import { sideAt } from '../verdict/verdict';
import { breach, type Breach, type Inquiry } from './inquiry';

/** The inputs that differ within a quad. */
const INTERPOLATED = /^(location |FragCoord\[[23]|PointCoord|BaryCoord|ClipDistance|CullDistance)/;

export function needsQuad(ir: Module, inst: Inst): boolean {
  const op = ir.op(inst);
  return (op >= Op.DPdx && op <= Op.FwidthCoarse) || takesImplicitLod(op);
}

/**
 * Where the other invocations of the quad are put, as a factor and an offset of their pixel. Two pixels that go different
 * ways have two neighbours between them that do, and those may share a quad.
 */
const PIXEL_MOVES = [
  [1, 0],
  [0, 0.5],
  [1, 2001],
  [2, 0.5],
];

function withMovedPixel(at: Invocation, load: Inst, value: Datum): Datum {
  const { ir, slots } = at.machine.shader;
  const pointer = at.registers[slots[ir.arg(load, 0)]];
  if (!(pointer instanceof Pointer) || !pointer.region.variable) return value;
  if (decorationValue(ir, pointer.region.variable, Decoration.BuiltIn) !== BuiltIn.FragCoord) return value;
  const [factor, offset] = PIXEL_MOVES[at.index % QUAD_SIZE];
  let axis = pointer.offset;
  return mapLeaves(value, (leaf) =>
    axis++ < 2 ? encodeFloat(factor * floatOf(leaf as bigint, 32) + offset, 32) : leaf,
  );
}

interface Execution {
  readonly inst: Inst;
  readonly subject: string;
  readonly name: string;
  readonly invocations: number[];
}

/** The executions that a part of their quad missed, by invocation and by what they sample. */
function partialExecutionsOf(
  like: Machine,
  inputs: InputSource,
  inquiry: Inquiry,
): [Machine, Map<string, Execution[]>] {
  const { ir, slots } = like.shader;
  const executions = new Map<string, Execution>();
  const intercept: Intercept = (at, { inst }, value) => {
    if (ir.op(inst) === Op.Load) return withMovedPixel(at, inst, value);
    if (!needsQuad(ir, inst)) return value;
    const [key, image] = [`${firstOfQuad(at)} ${positionOf(at).join()}`, at.registers[slots[ir.arg(inst, 0)]]];
    const [subject, name] = image instanceof Handle ? [image.place, `sampling ${image.name}`] : ['', 'a derivative'];
    getOrAdd(executions, key, () => ({ inst, subject, name, invocations: [] })).invocations.push(at.index);
    return value;
  };
  const run = inquiry.rerun(like, { intercept }, inputs);
  const partial = new Map<string, Execution[]>();
  for (const execution of executions.values()) {
    if (execution.invocations.length === QUAD_SIZE) continue;
    for (const invocation of execution.invocations) append(partial, `${invocation} ${execution.subject}`, execution);
  }
  return [run, partial];
}

/** The first invocation keeps its input, so it goes where it went. The others get values that may lead elsewhere. */
function scatteredInputOf(run: Machine): InputSource {
  const { values: read, seed, ...settings } = run.inputRead();
  const isSmooth = ({ at, type, invocation }: InputValue): boolean =>
    (invocation === undefined || hasSmoothQuads(run)) && type.startsWith('f') && INTERPOLATED.test(at);
  const values = read.filter((value) => !value.invocation || !isSmooth(value));
  const scattered = values.filter(isSmooth).flatMap(({ at, type, name }) =>
    [1, 2, 3].map((invocation) => {
      const dice = new Dice(hashText(seed, `${at} ${invocation}`));
      const value = toLiteral(anyValue(dice, type, styleOf([seed, 2, 7][invocation - 1])), type);
      return { at, invocation, name, type, value };
    }),
  );
  const invocations = Math.max(run.launch.count, QUAD_SIZE);
  return new InputSource({ ...settings, seed, invocations, values: [...values, ...scattered] });
}

export function newDivergenceOf(first: Machine, second: Machine, inquiry: Inquiry): Breach | undefined {
  const isScattered = first.inputs.input.values?.some(({ invocation }) => invocation !== undefined);
  const inputs = isScattered && first.launch.count >= QUAD_SIZE ? first.inputs : scatteredInputOf(first);
  const [b, ofB] = partialExecutionsOf(second, inputs, inquiry);
  if (!inquiry.haveEnded('a whole quad of the second module', b) || ofB.size === 0) return undefined;
  const [a, ofA] = partialExecutionsOf(first, inputs, inquiry);
  if (!inquiry.haveEnded('a whole quad of the first module', a)) return undefined;
  for (const [key, executions] of ofB) {
    if (executions.length <= (ofA.get(key)?.length ?? 0)) continue;
    const { inst, name, invocations } = executions.at(-1)!;
    const text = `only ${invocations.length} of the quad's ${QUAD_SIZE} invocations are there`;
    const sides = [sideAt(a, 'the whole quad is there'), sideAt(b, text, inst)] as const;
    return breach('divergence', `${name}, which needs the whole quad`, sides, a, invocations[0]);
  }
  return undefined;
}
