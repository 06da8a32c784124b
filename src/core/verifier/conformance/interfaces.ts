import { decorationValue, hasDecoration, isBlock, memberDecorationsOf } from '../../ir/decorations';
import type { Id } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { bitWidthOf, containsType, pointeeOf, scalarTypeOf } from '../../ir/types';
import { withoutArrays } from '../../semantics/pointers';
import { Decoration, ExecutionModel as Model, Op, StorageClass } from '../../spirv/generated/enums';
import { storageName } from '../utils/describe';
import type { Verification } from '../utils/verification';
import { INTERPOLATIONS } from './decorations';
import type { Reach } from './reach';

/** Vulkan can tell where each resource, input and output goes. */
export function checkInterfaces(check: Verification, reach: Reach): void {
  const { ir } = check;
  for (const inst of check.withOpcode(Op.Variable)) {
    const fault = resourceFault(ir, ir.id(inst));
    if (fault) check.report(inst, `in Vulkan, ${fault}`);
  }
  const seen = new Set<string>();
  for (const { model, interface: variables } of reach.entryPoints) {
    if (model > Model.Fragment) continue;
    checkLocationsDiffer(check, new Set(variables));
    for (const variable of variables) {
      const key = `${model} ${variable}`;
      const fault = !seen.has(key) && ir.opOf(variable) === Op.Variable && stageVariableFault(ir, model, variable);
      seen.add(key);
      if (fault) check.report(ir.def(variable), `in Vulkan, ${fault}`);
    }
  }
}

/** Finds variables that start at the same place, not those that overlap later. */
function checkLocationsDiffer(check: Verification, variables: ReadonlySet<Id>): void {
  const { ir } = check;
  const owners = new Map<string, Id>();
  for (const variable of variables) {
    const storage: StorageClass = ir.literal(ir.def(variable), 0);
    const location = decorationValue(ir, variable, Decoration.Location);
    if (location === undefined || (storage !== StorageClass.Input && storage !== StorageClass.Output)) continue;
    const [component, index] = [Decoration.Component, Decoration.Index].map(
      (part) => decorationValue(ir, variable, part) ?? 0,
    );
    const place = [storage, location, component, index, hasDecoration(ir, variable, Decoration.Patch)].join();
    if (owners.has(place))
      check.report(ir.def(variable), `%${variable} and %${owners.get(place)} are both at location ${location}`);
    owners.set(place, variable);
  }
}

function resourceFault(ir: Module, variable: Id): string | false {
  const storage: StorageClass = ir.literal(ir.def(variable), 0);
  const element = withoutArrays(ir, pointeeOf(ir, ir.typeOf(variable)));
  const isBuffer = storage === StorageClass.Uniform || storage === StorageClass.StorageBuffer;
  if (!isBuffer && storage !== StorageClass.PushConstant && storage !== StorageClass.UniformConstant) return false;
  const isMarked = (type: Id): boolean =>
    storage === StorageClass.Uniform ? isBlock(ir, type) : hasDecoration(ir, type, Decoration.Block);
  // spirv-val is content with a block at any depth.
  if (storage !== StorageClass.UniformConstant && !containsType(ir, element, isMarked))
    return `a ${storageName(storage)} variable must be a struct that is decorated as a Block`;
  const isBound = [Decoration.DescriptorSet, Decoration.Binding].every((wanted) => hasDecoration(ir, variable, wanted));
  return (
    storage !== StorageClass.PushConstant &&
    !isBound &&
    !hasDecoration(ir, variable, Decoration.BuiltIn) &&
    `the resource %${variable} needs a DescriptorSet and a Binding`
  );
}

function stageVariableFault(ir: Module, model: Model, variable: Id): string | false {
  const storage: StorageClass = ir.literal(ir.def(variable), 0);
  if (storage !== StorageClass.Input && storage !== StorageClass.Output) return false;
  const isInput = storage === StorageClass.Input;
  const type = pointeeOf(ir, ir.typeOf(variable));
  const isEnd = model === (isInput ? Model.Vertex : Model.Fragment);
  if (isEnd && INTERPOLATIONS.some((decoration) => hasDecoration(ir, variable, decoration)))
    return `${isInput ? 'a vertex input' : 'a fragment output'} cannot say how it is interpolated`;
  const scalar = scalarTypeOf(ir, type);
  const isExact = ir.opOf(scalar) === Op.TypeInt || (ir.opOf(scalar) === Op.TypeFloat && bitWidthOf(ir, scalar) === 64);
  if (isInput && model === Model.Fragment && isExact && !hasDecoration(ir, variable, Decoration.Flat))
    return `the fragment input %${variable} must be Flat, as it holds integers or doubles`;
  if (hasDecoration(ir, variable, Decoration.BuiltIn)) return false;
  const element = withoutArrays(ir, type);
  const members = memberDecorationsOf(ir, element);
  if (members.some(({ decoration }) => decoration === Decoration.BuiltIn)) return false;
  if (decorationValue(ir, variable, Decoration.Location) !== undefined) return false;
  const placed = members.filter(({ decoration }) => decoration === Decoration.Location).length;
  return !(isBlock(ir, element) && placed >= ir.argCount(ir.def(element))) && `%${variable} needs a Location`;
}
