import { InputError } from '../base/errors';
import { hasCapability } from '../ir/capabilities';
import { nameOf } from '../ir/decorations';
import type { Id, Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { containsType, pointeeOf } from '../ir/types';
import { dimensionsOf } from '../passes/legalize/multidim-arrays';
import { isBoundResource, isDescriptorType } from '../passes/legalize/resource-types';
import { isInterpolation } from '../semantics/codes';
import { rootOf, storageOf, withoutArrays } from '../semantics/pointers';
import { Capability, Op, StorageClass } from '../spirv/generated/enums';
import { verify, type Diagnostic, type VerifierOptions } from '../verifier';
import { locateProblems, summarizeProblems } from '../verifier/problems';

/** All passes have run, and the module is still not what `--legalize-hlsl` was to make it. */
export class NotLegalizedError extends InputError {}

/** Why a module is not legal for Vulkan, on one line, if it is not. */
export function illegalityOf(ir: Module, options: VerifierOptions): string | undefined {
  const leftovers = leftoversOf(ir);
  const diagnostics = leftovers.length > 0 ? leftovers : verify(ir, { ...options, beforeHlslLegalization: false });
  if (diagnostics.length === 0) return undefined;
  return `--legalize-hlsl could not make the module legal: ${summarizeProblems(locateProblems({ ir }, diagnostics))}`;
}

/** What HLSL allows and Vulkan does not, which the verifier lets pass. Variables come first, as they have names. */
function leftoversOf(ir: Module): Diagnostic[] {
  if (!hasCapability(ir, Capability.Shader) || hasCapability(ir, Capability.BindlessTextureNV)) return [];
  const found = ir.instructions().flatMap((inst) => {
    const message = faultOf(ir, inst);
    return message ? [{ inst, message }] : [];
  });
  const rankOf = ({ inst }: Diagnostic): number => Number(ir.op(inst) !== Op.Variable);
  return found.sort((a, b) => rankOf(a) - rankOf(b));
}

function faultOf(ir: Module, inst: Inst): string | false {
  const holdsDescriptor = (type: Id): boolean => containsType(ir, type, (part) => isDescriptorType(ir, part));
  const called = (id: Id): string => nameOf(ir, id) || `%${id}`;
  const op = ir.op(inst);
  if (op === Op.Store && holdsDescriptor(ir.typeOf(ir.arg(inst, 1))))
    return `the resource in ${called(rootOf(ir, ir.arg(inst, 0)))} cannot be traced to one binding`;
  if (isInterpolation(ir, inst)) {
    const interpolant = ir.arg(inst, 2);
    const isInput = pointeeOf(ir, ir.typeOf(interpolant)) && storageOf(ir, interpolant) === StorageClass.Input;
    return !isInput && 'only an input can be interpolated';
  }
  if (op !== Op.Variable) return false;
  const variable = ir.id(inst);
  if (isBoundResource(ir, inst)) return dimensionsOf(ir, variable).length > 1 && `${called(variable)} is an array of arrays of resources`;
  const element = withoutArrays(ir, pointeeOf(ir, ir.type(inst)));
  if (ir.opOf(element) !== Op.TypeStruct || !holdsDescriptor(element)) return false;
  const isBound = storageOf(ir, variable) === StorageClass.UniformConstant;
  return `${called(variable)} has a resource in a struct${isBound ? ' (add --descriptor-composite-scalar-replacement)' : ''}`;
}
