import { glslOperation } from '../../constants/evaluator';
import { Shape } from '../../constants/values';
import { Glsl, Op } from '../../spirv/generated/enums';
import { load, store } from '../memory/access';
import { Packing } from '../memory/layout';
import { SlotRegion } from '../memory/regions';
import { createVariable, viewOf } from '../memory/variables';
import type { Compile, CompileTable, Execute, Site } from '../site';
import type { DataType } from '../types';
import { Pointer, type Datum } from '../values';
import { doNothing } from './control';
import { computationOf, evaluate } from './evaluate';

function variable({ program, inst, op, count }: Site): Execute {
  if (op !== Op.Variable || count > 1) return (at) => createVariable(inst, at);
  const view = viewOf(program, inst, Packing.Slots);
  return (at) => new Pointer(new SlotRegion(view, at.machine.memory.newSpace()), 0, view.layout);
}

function compileLoad(site: Site): Execute {
  const [pointer, { type }] = [site.slot(0), site];
  return (at) => load(at.registers[pointer], type, at);
}

function compileStore(site: Site): Execute {
  const [pointer, value, type] = [site.slot(0), site.slot(1), site.typeAt(1)];
  return (at) => {
    store(at.registers[pointer], type, at.registers[value], at);
    return undefined;
  };
}

function copyMemory(site: Site): Execute {
  const [target, source] = [site.slot(0), site.slot(1)];
  const types = [site.pointeeAt(0), site.pointeeAt(1)].filter(({ op }) => op !== Op.TypeVoid);
  return (at) => {
    store(at.registers[target], types[0], load(at.registers[source], types.at(-1)!, at), at);
    return undefined;
  };
}

/** Modf and Frexp are their struct forms, with the second member stored. */
function withStoredPart(glsl: Glsl): Compile {
  return (site) => {
    const [operand, pointer, stored] = [site.slot(0), site.slot(1), site.pointeeAt(1)];
    const pair: DataType = { ...site.type, shape: Shape.Struct, parts: [site.type, stored], count: 2 };
    const computation = computationOf(site, { op: site.op, glsl, operation: glslOperation(glsl)! }, pair, [site.type]);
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
  [Op.MemoryBarrier, doNothing],
];

export const GLSL_MEMORY: CompileTable = [
  [Glsl.Modf, withStoredPart(Glsl.ModfStruct)],
  [Glsl.Frexp, withStoredPart(Glsl.FrexpStruct)],
];
