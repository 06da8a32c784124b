import { Glsl, MemorySemantics, Op } from '../../../spirv/generated/enums';
import { BOOL, type DataType } from '../../shader/types';
import { load, store } from '../state/access';
import { Atomicity, Reach, reachAt, semanticsAt, type Fence, type Manner } from '../state/manner';
import type { Estimator } from '../state/rounding';
import type { Compile, CompileTable, Execute, Site } from '../state/site';
import { Undefined, type Datum } from '../state/values';
import { ACQUIRING, RELEASING } from './barriers';
import { coreComputationOf, evaluate, glslComputationOf } from './evaluate';

/** Combines two values of one type. */
export type Combine = (a: Datum, b: Datum, estimator: Estimator | undefined) => Datum;
export type Combiner = (site: Site, type: DataType) => Combine;

export function byOp(op: Op): Combiner {
  return (site, type) => {
    const computation = coreComputationOf(site, op, type, [type, type]);
    return (a, b, estimator) => evaluate(computation, [a, b], estimator);
  };
}

export function byGlsl(glsl: Glsl): Combiner {
  return (site, type) => {
    const computation = glslComputationOf(site, glsl, type, [type, type]);
    return (a, b, estimator) => evaluate(computation, [a, b], estimator);
  };
}

/** The operand after the pointer, the scope and the semantics. */
const VALUE = 3;

/** Its semantics act as a release just before it, and an acquire just after it. */
function atomic(atomicity: Atomicity, compile: (site: Site, manner: Manner) => Execute): Compile {
  return (site) => {
    const [reach, semantics] = [reachAt(site, 1), semanticsAt(site, 2)];
    const execute = compile(site, { atomicity, reach, isVolatile: (semantics & MemorySemantics.Volatile) !== 0 });
    const half = (own: number, other: number): Fence | undefined =>
      semantics & own ? { execution: Reach.None, reach, semantics: semantics & ~other } : undefined;
    const before = site.op === Op.AtomicLoad ? undefined : half(RELEASING, ACQUIRING);
    const after = site.op === Op.AtomicStore ? undefined : half(ACQUIRING, RELEASING);
    return (at) => {
      if (before) at.pass(before);
      const old = execute(at);
      if (after) at.pass(after);
      return old;
    };
  };
}

/** One without a value counts by one. */
function update(combiner: Combiner): Compile {
  return atomic(Atomicity.Update, (site, manner) => {
    const { type } = site;
    const [pointer, value, combine] = [site.slot(0), site.count > VALUE && site.slot(VALUE), combiner(site, type)];
    return (at) => {
      const old = load(at.registers[pointer], type, at, manner);
      store(at.registers[pointer], type, combine(old, value ? at.registers[value] : 1n, at.estimator), at, manner);
      return old;
    };
  });
}

const compareExchange = atomic(Atomicity.Update, (site, manner) => {
  const { type } = site;
  const [pointer, value, comparator] = [0, 4, 5].map((position) => site.slot(position));
  const equality = coreComputationOf(site, Op.IEqual, BOOL, [type, type]);
  return (at) => {
    const { registers } = at;
    const old = load(registers[pointer], type, at, manner);
    const isEqual = at.settle(evaluate(equality, [old, registers[comparator]], at.estimator));
    if (isEqual) store(registers[pointer], type, isEqual instanceof Undefined ? isEqual : registers[value], at, manner);
    return old;
  };
});

const atomicLoad = atomic(Atomicity.LoadOrStore, (site, manner) => {
  const pointer = site.slot(0);
  return (at) => load(at.registers[pointer], site.type, at, manner);
});

const atomicStore = atomic(Atomicity.LoadOrStore, (site, manner) => {
  const [pointer, value, type] = [site.slot(0), site.slot(VALUE), site.typeAt(VALUE)];
  return (at) => store(at.registers[pointer], type, at.registers[value], at, manner);
});

export const ATOMICS: CompileTable = [
  [Op.AtomicLoad, atomicLoad],
  [Op.AtomicStore, atomicStore],
  [Op.AtomicExchange, update(() => (_, value) => value)],
  [Op.AtomicCompareExchange, compareExchange],
  [Op.AtomicCompareExchangeWeak, compareExchange],
  [Op.AtomicIIncrement, update(byOp(Op.IAdd))],
  [Op.AtomicIDecrement, update(byOp(Op.ISub))],
  [Op.AtomicIAdd, update(byOp(Op.IAdd))],
  [Op.AtomicISub, update(byOp(Op.ISub))],
  [Op.AtomicSMin, update(byGlsl(Glsl.SMin))],
  [Op.AtomicUMin, update(byGlsl(Glsl.UMin))],
  [Op.AtomicSMax, update(byGlsl(Glsl.SMax))],
  [Op.AtomicUMax, update(byGlsl(Glsl.UMax))],
  [Op.AtomicAnd, update(byOp(Op.BitwiseAnd))],
  [Op.AtomicOr, update(byOp(Op.BitwiseOr))],
  [Op.AtomicXor, update(byOp(Op.BitwiseXor))],
  [Op.AtomicFAddEXT, update(byOp(Op.FAdd))],
  [Op.AtomicFMinEXT, update(byGlsl(Glsl.NMin))],
  [Op.AtomicFMaxEXT, update(byGlsl(Glsl.NMax))],
];
