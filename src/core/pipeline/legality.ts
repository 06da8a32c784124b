import { InputError } from '../base/errors';
import { hasCapability } from '../ir/capabilities';
import { nameOrNumberOf } from '../ir/decorations';
import type { Id, Inst } from '../ir/handles';
import { hasComputedOffset } from '../ir/image-types';
import type { Module } from '../ir/module';
import { Section } from '../ir/sections';
import { containsType, pointeeOf } from '../ir/types';
import { dimensionsOf } from '../passes/legalize/multidim-arrays';
import { isBoundResource, isDescriptorType } from '../passes/legalize/resource-types';
import { resourceWebsOf } from '../passes/legalize/resource-web';
import { isInterpolation } from '../semantics/codes';
import { storageOf, withoutArrays } from '../semantics/pointers';
import { Capability, Op, StorageClass } from '../spirv/generated/enums';
import { verify, type Diagnostic } from '../verifier';
import { locateProblems } from '../verifier/problems';
import type { ReadOptions } from '../verifier/read-module';

/** All passes have run, and the module is still not what `--legalize-hlsl` was to make it. */
export class NotLegalizedError extends InputError {}

/** Throws unless the module is legal for Vulkan, or may only be warned of. Returns the warnings. */
export function requireLegal(ir: Module, options: ReadOptions): string[] {
  const mayHoldDescriptors = !hasCapability(ir, Capability.Shader) || hasCapability(ir, Capability.BindlessTextureNV);
  const fault =
    (mayHoldDescriptors ? undefined : (ambiguityIn(ir) ?? leftoverIn(ir))) ??
    verify(ir, { ...options, beforeHlslLegalization: false, allowOffsetTextureOperand: true }).at(0);
  if (fault) {
    const message = `--legalize-hlsl could not make the module legal: ${describe(ir, fault)}`;
    // A library may become legal when it is linked.
    if (options.skipValidation || hasCapability(ir, Capability.Linkage)) return [message];
    throw new NotLegalizedError(message);
  }
  const inst = ir.instructions().find((each) => hasComputedOffset(ir, each));
  return inst ? [describe(ir, { inst, message: 'an offset is not constant, which needs VK_KHR_maintenance8' })] : [];
}

/** Without a place, since the module is not the user's file any more. */
function describe(ir: Module, fault: Diagnostic): string {
  const [{ message, instruction }] = locateProblems({ ir }, [fault]);
  return `${message}, in \`${instruction}\``.replace(/\p{Cc}/gu, ' ');
}

/** The commonest cause, which the bindings' names explain best: inlined variables have none. */
function ambiguityIn(ir: Module): Diagnostic | undefined {
  for (const { origins, start } of resourceWebsOf(ir)) {
    if (origins.length < 2) continue;
    const [one, other] = origins.map((origin) => nameOrNumberOf(ir, origin));
    const message = `the choice between ${one} and ${other} is made at run time, or in a loop that was not unrolled`;
    return { inst: ir.def(start), message };
  }
  return undefined;
}

/** What HLSL allows and Vulkan does not, which the verifier lets pass. */
function leftoverIn(ir: Module): Diagnostic | undefined {
  for (const inst of ir.instructions()) {
    const message = faultOf(ir, inst);
    if (message) return { inst, message };
  }
  const isIllegalStruct = (inst: Inst): boolean => ir.op(inst) === Op.TypeStruct && holdsDescriptor(ir, ir.id(inst));
  const struct = ir.section(Section.Globals).find(isIllegalStruct);
  return struct ? { inst: struct, message: 'a struct still holds a resource' } : undefined;
}

function holdsDescriptor(ir: Module, type: Id): boolean {
  return containsType(ir, type, (part) => isDescriptorType(ir, part));
}

function faultOf(ir: Module, inst: Inst): string | false {
  const op = ir.op(inst);
  if (op === Op.Variable) return faultOfVariable(ir, inst);
  if (op === Op.Store)
    return holdsDescriptor(ir, ir.typeOf(ir.arg(inst, 1))) && 'a resource cannot be traced to its binding';
  if (!isInterpolation(ir, inst)) return false;
  const interpolant = ir.arg(inst, 2);
  const isInput = pointeeOf(ir, ir.typeOf(interpolant)) && storageOf(ir, interpolant) === StorageClass.Input;
  return !isInput && 'only an input can be interpolated';
}

function faultOfVariable(ir: Module, inst: Inst): string | false {
  const variable = ir.id(inst);
  const name = nameOrNumberOf(ir, variable);
  if (isBoundResource(ir, inst))
    return dimensionsOf(ir, variable).length > 1 && `${name} is an array of arrays of resources`;
  const element = withoutArrays(ir, pointeeOf(ir, ir.type(inst)));
  if (!holdsDescriptor(ir, element)) return false;
  const storage = storageOf(ir, variable);
  if (storage === StorageClass.UniformConstant)
    return `${name} is a struct of resources, which --descriptor-composite-scalar-replacement takes apart`;
  if (storage !== StorageClass.Function && storage !== StorageClass.Private) return false;
  return ir.opOf(element) === Op.TypeStruct
    ? `${name} has a resource in a struct that could not be taken apart`
    : `the resource in ${name} cannot be traced to a binding`;
}
