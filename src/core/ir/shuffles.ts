import type { Id, Inst } from './handles';
import type { Module } from './module';
import { elementCountOf } from './types';

/** What an OpVectorShuffle picks for a component that it leaves undefined. */
export const UNDEFINED_COMPONENT = 0xffffffff;

/** The vector and the component that one component of an OpVectorShuffle comes from, if it comes from any. */
export function shuffledFrom(ir: Module, shuffle: Inst, component: number): { source: Id; index: number } | undefined {
  const pick = ir.literal(shuffle, 2 + component);
  if (pick === UNDEFINED_COMPONENT) return undefined;
  const inFirst = elementCountOf(ir, ir.typeOf(ir.arg(shuffle, 0))) ?? Infinity;
  return pick < inFirst
    ? { source: ir.arg(shuffle, 0), index: pick }
    : { source: ir.arg(shuffle, 1), index: pick - inFirst };
}
