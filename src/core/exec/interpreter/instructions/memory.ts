import { Shape } from '../../../semantics/values/values';
import { Glsl, MemoryAccess, Op } from '../../../spirv/generated/enums';
import { Packing } from '../../shader/layout';
import type { DataType } from '../../shader/types';
import { load, store } from '../state/access';
import { Atomicity, PLAIN, Reach, reachAt, type Manner } from '../state/manner';
import { SlotRegion } from '../state/regions';
import type { Compile, CompileTable, Execute, Site } from '../state/site';
import { Pointer, type Datum } from '../state/values';
import { createVariable, viewOf } from '../state/variables';
import { doNothing } from './control';
import { evaluate, glslComputationOf } from './evaluate';

function variable({ program, inst, op, count }: Site): Execute {
  if (op !== Op.Variable || count > 1) return (at) => createVariable(inst, at);
  const view = viewOf(program, inst, Packing.Slots);
  return (at) => new Pointer(new SlotRegion(view, at.machine.memory.newSpace()), 0, view.layout);
}

/** From the memory operands that start at a position. */
function mannerAt(site: Site, position: number, isWrite: boolean): Manner {
  if (position >= site.count) return PLAIN;
  const mask = site.literal(position);
  const own = isWrite ? MemoryAccess.MakePointerAvailable : MemoryAccess.MakePointerVisible;
  const before = [MemoryAccess.Aligned, MemoryAccess.MakePointerAvailable].filter((bit) => bit < own && mask & bit);
  const unscoped = mask & MemoryAccess.NonPrivatePointer ? Reach.Invocation : Reach.None;
  const reach = mask & own ? reachAt(site, position + 1 + before.length) : unscoped;
  return { atomicity: Atomicity.None, reach, isVolatile: (mask & MemoryAccess.Volatile) !== 0 };
}

function compileLoad(site: Site): Execute {
  const [pointer, { type }, manner] = [site.slot(0), site, mannerAt(site, 1, false)];
  return (at) => load(at.registers[pointer], type, at, manner);
}

function compileStore(site: Site): Execute {
  const [pointer, value, type, manner] = [site.slot(0), site.slot(1), site.typeAt(1), mannerAt(site, 2, true)];
  return (at) => store(at.registers[pointer], type, at.registers[value], at, manner);
}

function copyMemory(site: Site): Execute {
  const [target, source] = [site.slot(0), site.slot(1)];
  const types = [site.pointeeAt(0), site.pointeeAt(1)].filter(({ op }) => op !== Op.TypeVoid);
  // A second mask is the source's. Otherwise the first serves both.
  const isAligned = site.count > 2 && (site.literal(2) & MemoryAccess.Aligned) !== 0;
  let second = 3 + Number(isAligned);
  while (site.operands().includes(second)) second++;
  const [writing, reading] = [mannerAt(site, 2, true), mannerAt(site, second < site.count ? second : 2, false)];
  return (at) =>
    store(at.registers[target], types[0], load(at.registers[source], types.at(-1)!, at, reading), at, writing);
}

/** Modf and Frexp are their struct forms, with the second member stored. */
function withStoredPart(glsl: Glsl): Compile {
  return (site) => {
    const [operand, pointer, stored] = [site.slot(0), site.slot(1), site.pointeeAt(1)];
    const pair: DataType = { ...site.type, shape: Shape.Struct, parts: [site.type, stored], count: 2 };
    const computation = glslComputationOf(site, glsl, pair, [site.type]);
    return (at) => {
      const [result, part] = evaluate(computation, [at.registers[operand]], at.estimator) as readonly Datum[];
      store(at.registers[pointer], stored, part, at);
      return result;
    };
  };
}

export const MEMORY: CompileTable = [
  [Op.Variable, variable],
  [Op.UntypedVariableKHR, variable],
  [Op.Load, compileLoad],
  [Op.Store, compileStore],
  [Op.CopyMemory, copyMemory],
  [Op.LifetimeStart, doNothing],
  [Op.LifetimeStop, doNothing],
  [Op.UntypedPrefetchKHR, doNothing],
];

export const GLSL_MEMORY: CompileTable = [
  [Glsl.Modf, withStoredPart(Glsl.ModfStruct)],
  [Glsl.Frexp, withStoredPart(Glsl.FrexpStruct)],
];
