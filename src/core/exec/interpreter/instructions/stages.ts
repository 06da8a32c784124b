import { Glsl, Op } from '../../../spirv/generated/enums';
import { isPointer, type DataType } from '../../shader/types';
import { load } from '../state/access';
import { addressOf } from '../state/buffers';
import { State, type Invocation } from '../state/invocation';
import { Question } from '../state/outside';
import { PRINT, type Output } from '../state/results';
import type { Compile, CompileTable, Execute, Site } from '../state/site';
import { Pointer, typedLeavesOf, type Datum } from '../state/values';
import { doNothing } from './control';
import { coreComputationOf, evaluate } from './evaluate';

/** The scalars of a value as operands of an effect. */
export function asOperands(name: string, type: DataType, value: Datum, at: Invocation): Output[] {
  return typedLeavesOf(type, value).map((leaf, i) => {
    const place = type.scalars > 1 ? `${name}[${i}]` : name;
    const scalar = leaf.value instanceof Pointer ? addressOf(leaf.value, at) : leaf.value;
    return { at: place, name: place, type: leaf.type.name, value: scalar, inst: at.inst };
  });
}

/** All operands of an instruction that are values, pointers apart. */
export function operandsOf(site: Site): (at: Invocation) => Output[] {
  const positions = site.operands().filter((i) => site.slot(i) && !isPointer(site.typeAt(i)));
  return (at) => positions.flatMap((i) => asOperands(`operand ${i}`, site.typeAt(i), at.registers[site.slot(i)], at));
}

/** What an invocation has written to the outputs that are its own. */
export function ownOutputsOf({ machine, index }: Invocation): Output[] {
  return machine.memory.outputRegions.filter(({ owner }) => owner === index).flatMap((region) => region.outputs());
}

export function effect(name: string, after?: (at: Invocation) => void): Compile {
  return (site) => {
    const operands = operandsOf(site);
    return (at) => {
      at.logEffect(name, operands(at));
      after?.(at);
    };
  };
}

export function end(at: Invocation): void {
  at.state = State.Done;
}

/** Killing and demoting leave the same behind. */
function discard(goesOn: boolean): Compile {
  return () => (at) => {
    if (!at.isDiscarded) at.logEffect('Discard');
    at.isDiscarded = at.isHelper = true;
    if (!goesOn) end(at);
  };
}

function emitVertex(site: Site): Execute {
  const stream = site.count > 0 ? site.program.types.numberOf(site.id(0)) : 0;
  return (at) => {
    at.logEffect(stream ? `EmitVertex to stream ${stream}` : 'EmitVertex', ownOutputsOf(at));
    for (const region of at.machine.memory.outputRegions) if (region.owner === at.index) region.clear();
  };
}

/** The clock only counts the invocation's effects, so that two modules can agree on it. */
function readClock(site: Site): Execute {
  return (at) => new Question(`clock ${at.effectCount}`, at).answer(site.type, 2 ** 20);
}

/** debugPrintf is an effect. Whatever else has no semantics does nothing. */
export function compileNonSemantic(site: Site): Execute {
  const { ir } = site;
  if (!site.name.startsWith('NonSemantic.DebugPrintf') || ir.opOf(site.id(0)) !== Op.String) return doNothing();
  return effect(`${PRINT} ${JSON.stringify(ir.string(ir.def(site.id(0)), 0))}`)(site) as Execute;
}

/** The input's value, moved by an amount that depends on where it is taken. */
function interpolate(site: Site): Execute {
  const { type, name } = site;
  const add = coreComputationOf(site, Op.FAdd, type, [type, type]);
  return (at) => {
    const question = new Question(name, at);
    if (site.count > 1) question.add(1, site.typeAt(1), at.registers[site.slot(1)]);
    const shift = question.answer(type.count ? type.parts[0] : type);
    const value = load(at.registers[site.slot(0)], type, at);
    return evaluate(add, [value, type.count ? new Array<Datum>(type.count).fill(shift) : shift], at.estimator);
  };
}

export const STAGES: CompileTable = [
  [Op.Kill, discard(false)],
  [Op.TerminateInvocation, discard(false)],
  [Op.DemoteToHelperInvocation, discard(true)],
  [Op.IsHelperInvocationEXT, () => (at) => at.isHelper],
  [Op.EmitVertex, emitVertex],
  [Op.EmitStreamVertex, emitVertex],
  [Op.EndPrimitive, effect('EndPrimitive')],
  [Op.EndStreamPrimitive, effect('EndStreamPrimitive')],
  [Op.SetMeshOutputsEXT, effect('SetMeshOutputs')],
  [Op.EmitMeshTasksEXT, effect('EmitMeshTasks', end)],
  [Op.WritePackedPrimitiveIndices4x8NV, effect('WritePackedPrimitiveIndices')],
  [Op.AbortKHR, effect('Abort', end)],
  [Op.ReadClockKHR, readClock],
];

export const GLSL_INTERPOLATION: CompileTable = [
  [Glsl.InterpolateAtCentroid, interpolate],
  [Glsl.InterpolateAtSample, interpolate],
  [Glsl.InterpolateAtOffset, interpolate],
];
