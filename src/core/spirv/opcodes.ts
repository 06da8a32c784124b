import { Op } from './generated/enums';
import { INSTRUCTIONS } from './grammar';

export function isBranch(op: Op): boolean {
  return op === Op.Branch || op === Op.BranchConditional || op === Op.Switch;
}

export function isReturn(op: Op): boolean {
  return op === Op.Return || op === Op.ReturnValue;
}

/** Ends the invocation, and with it every function on the call stack. */
export function endsInvocation(op: Op): boolean {
  switch (op) {
    case Op.Kill:
    case Op.TerminateInvocation:
    case Op.IgnoreIntersectionKHR:
    case Op.TerminateRayKHR:
    case Op.EmitMeshTasksEXT:
    case Op.AbortKHR:
      return true;
    default:
      return false;
  }
}

export function isTerminator(op: Op): boolean {
  return (op >= Op.Branch && op <= Op.Unreachable) || (op >= Op.TerminateInvocation && endsInvocation(op));
}

export function isMerge(op: Op): boolean {
  return op === Op.LoopMerge || op === Op.SelectionMerge;
}

export function isVariable(op: Op): boolean {
  return op === Op.Variable || op === Op.UntypedVariableKHR;
}

export function isExtInst(op: Op): boolean {
  return op === Op.ExtInst || op === Op.ExtInstWithForwardRefsKHR;
}

/** An access chain on a typed pointer whose indices start inside the pointee. */
export function isPlainAccessChain(op: Op): boolean {
  return op === Op.AccessChain || op === Op.InBoundsAccessChain;
}

export const TYPED_ACCESS_CHAINS = [
  Op.AccessChain,
  Op.InBoundsAccessChain,
  Op.PtrAccessChain,
  Op.InBoundsPtrAccessChain,
];
export const UNTYPED_ACCESS_CHAINS = [
  Op.UntypedAccessChainKHR,
  Op.UntypedInBoundsAccessChainKHR,
  Op.UntypedPtrAccessChainKHR,
  Op.UntypedInBoundsPtrAccessChainKHR,
];
export const ACCESS_CHAINS = [...TYPED_ACCESS_CHAINS, ...UNTYPED_ACCESS_CHAINS];

/** The operand at which an access chain starts to index into its pointee. */
export function firstIndexOf(chain: Op): number {
  return INSTRUCTIONS.get(chain)!.requiredIds;
}

export function isDecoration(op: Op): boolean {
  return op === Op.Decorate || op === Op.DecorateId || op === Op.DecorateString;
}

export function isMemberDecoration(op: Op): boolean {
  return op === Op.MemberDecorate || op === Op.MemberDecorateString || op === Op.MemberDecorateIdEXT;
}

/** A constant whose value is known now. */
export function isFixedConstant(op: Op): boolean {
  return (op >= Op.ConstantTrue && op <= Op.ConstantNull) || op === Op.ConstantCompositeReplicateEXT;
}

/** A constant whose value the pipeline may change. */
export function isSpecConstant(op: Op): boolean {
  return (op >= Op.SpecConstantTrue && op <= Op.SpecConstantOp) || op === Op.SpecConstantCompositeReplicateEXT;
}

/** From `first` to `last`, both included. */
export function range<Code extends number>(first: Code, last: Code): Code[] {
  return Array.from({ length: last - first + 1 }, (_, i) => (first + i) as Code);
}

/** Holds the operands that did not fit into the instruction before it. */
export function isContinuation(op: Op): boolean {
  return (
    (op >= Op.TypeStructContinuedINTEL && op <= Op.SpecConstantCompositeContinuedINTEL) ||
    op === Op.CompositeConstructContinuedINTEL
  );
}
