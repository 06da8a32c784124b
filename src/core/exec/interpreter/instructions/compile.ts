import { SetKind } from '../../../ir/extended-sets';
import { NO_ID, type Block } from '../../../ir/handles';
import { phisOf } from '../../../ir/phis';
import { Effect, effectOf } from '../../../semantics/effects';
import { Op } from '../../../spirv/generated/enums';
import { isMerge } from '../../../spirv/opcodes';
import { MAX_VALUE_SCALARS, type DataType } from '../../shader/types';
import { filled, type Program } from '../state/program';
import { Site, type Collective, type Execute, type Step } from '../state/site';
import { Cause, Undefined } from '../state/values';
import { ATOMICS } from './atomics';
import { BARRIERS } from './barriers';
import { compileLabel, CONTROL, takeArgument } from './control';
import { DERIVATIVES } from './derivatives';
import { IMAGES } from './images';
import { GLSL_MEMORY, MEMORY } from './memory';
import { POINTERS } from './pointers';
import { compilePure } from './pure';
import { compileRayState, RAYS } from './rays';
import { compileNonSemantic, GLSL_INTERPOLATION, STAGES } from './stages';
import { SUBGROUPS } from './subgroups';

const SCALARS_PER_STEP = 8;

// prettier-ignore
const CORE = new Map([...CONTROL, ...MEMORY, ...POINTERS, ...ATOMICS, ...BARRIERS, ...IMAGES, ...RAYS, ...STAGES, ...SUBGROUPS, ...DERIVATIVES]);
const GLSL = new Map([...GLSL_MEMORY, ...GLSL_INTERPOLATION]);

export function compileBlock(program: Program, block: Block): Step[] {
  const { ir } = program;
  const func = ir.functionOf(ir.def(block));
  // Parameters and phis take the values that the call or the label has gathered for them.
  const parameters = ir.entryBlock(func) === block ? ir.parameters(func).map((id) => ir.def(id)) : [];
  const phis = phisOf(ir, block);
  const stepOf = (site: Site, action: Execute | Collective, scalars = 0): Step => {
    const result = site.op === Op.FunctionCall || site.type.op === Op.TypeVoid ? NO_ID : ir.id(site.inst);
    const [execute, collective]: [Execute, Collective?] =
      typeof action === 'function' ? [action] : [(at) => (at.peers ? at.received : action.alone!.execute(at)), action];
    const cost = 1 + Math.floor(scalars / SCALARS_PER_STEP);
    return { inst: site.inst, result, slot: program.shader.slots[result], type: site.type, cost, execute, collective };
  };
  const label = new Site(program, ir.def(block));
  const steps = [
    stepOf(label, compileLabel(program, block, phis)),
    ...[...parameters, ...phis].map((inst, i) => stepOf(new Site(program, inst), takeArgument(i))),
  ];
  for (const inst of ir.body(block)) {
    const op = ir.op(inst);
    if (op === Op.Phi || op === Op.Nop || isMerge(op) || effectOf(ir, inst) === Effect.Debug) continue;
    const site = new Site(program, inst);
    // A variable's initializer is the one operand that may be of any size.
    const operands = op === Op.Variable ? [] : site.operands().map((i) => site.typeAt(i));
    const types = [site.type, ...operands, ...(op === Op.CopyMemory ? [site.pointeeAt(0), site.pointeeAt(1)] : [])];
    const scalars = types.reduce((most, type) => Math.max(most, type.scalars), 0);
    if (scalars > MAX_VALUE_SCALARS) {
      steps.push(stepOf(site, (at) => at.unsupported(`a value of more than ${MAX_VALUE_SCALARS} scalars`)));
      continue;
    }
    const action = types.every((type) => type.isSupported) ? compileInstruction(site) : undefined;
    steps.push(stepOf(site, action ?? unsupported(site, types), op === Op.CompositeExtract ? 0 : scalars));
  }
  return steps;
}

function compileInstruction(site: Site): Execute | Collective | undefined {
  const { ir, inst, op } = site;
  if (site.program.floatControls.hasSpecialConversion(ir.id(inst))) return roundedToNearest(site);
  if (op !== Op.ExtInst) return CORE.get(op)?.(site) ?? compilePure(site) ?? compileRayState(site);
  if (ir.setKind(inst) === SetKind.NonSemantic) return compileNonSemantic(site);
  return (ir.setKind(inst) === SetKind.Glsl ? GLSL.get(ir.literal(inst, 1))?.(site) : undefined) ?? compilePure(site);
}

function roundedToNearest(site: Site): Execute | undefined {
  const convert = compilePure(site);
  if (!convert) return undefined;
  return (at) => {
    at.report('approximate', () => 'it rounds to nearest, whatever its decoration says');
    return convert(at);
  };
}

/** A run goes on past what only computes a value, since that value may not matter. */
function unsupported(site: Site, types: readonly DataType[]): Execute {
  const what = types.every((type) => type.isSupported) ? site.name : `${site.name} on this type`;
  if (effectOf(site.ir, site.inst) >= Effect.Observable) return (at) => at.unsupported(what);
  const value = filled(site.type, () => new Undefined(Cause.Unsupported, site.inst));
  return (at) => {
    at.report('unsupported', () => `${what} is not supported`);
    return value;
  };
}
