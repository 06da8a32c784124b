import { memoized } from '../base/maps';
import { hasCapability } from '../ir/capabilities';
import { bindingOf, decorationsOf, hasDecoration, memberDecorationsOf } from '../ir/decorations';
import type { Id, Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { perModule } from '../ir/module-cache';
import { Section } from '../ir/sections';
import { isPointerType } from '../ir/types';
import { BuiltIn, Capability, Decoration, Op, StorageClass } from '../spirv/generated/enums';
import { opName } from '../spirv/grammar';
import { isVariable } from '../spirv/opcodes';
import { Obligation } from './obligation';
import { mayReach } from './origins';
import { basePointerOf, dataTypeOf, rootOf, storageOf, withoutArrays } from './pointers';
import { statedOn } from './stated';
import { DECORATIONS } from './vocabulary';

enum Constancy {
  Never,
  /** A read-only view of a buffer. Front ends do not say which other bindings may hold the same buffer. */
  WithoutWrites,
  Always,
}

// What is declared about a global variable stays true, whatever the passes do.
const constanciesOf = perModule((ir) => memoized((variable: Id) => constancyOf(ir, variable)));

/** Some of the instructions that write resources. Empty if there is none, and no pass will add one. */
const knownOf = perModule((): { writers?: Inst[] } => ({}));

/** Whether nothing can change what a pointer points to while the shader runs. */
export function isReadOnlyMemory(ir: Module, pointer: Id): boolean {
  const root = rootOf(ir, pointer);
  const def = ir.def(root);
  if (ir.functionOf(def) || !isVariable(ir.op(def))) return false;
  const constancy = constanciesOf(ir)(root);
  return constancy === Constancy.WithoutWrites ? !writesResources(ir) : constancy === Constancy.Always;
}

function constancyOf(ir: Module, variable: Id): Constancy {
  const storage = storageOf(ir, variable);
  // The decorations of an image speak of its texels. The descriptor does not change.
  if (storage === StorageClass.UniformConstant) return Constancy.Always;
  if (mayReach(ir, variable)) return Constancy.Never;
  const isBound = storage === StorageClass.Uniform || storage === StorageClass.StorageBuffer;
  if (isBound && writableBindingsOf(ir).has(bindingOf(ir, variable))) return Constancy.Never;
  if (isBuffer(ir, variable)) return constancyOfBuffer(ir, variable);
  const isInput =
    storage === StorageClass.Uniform ||
    storage === StorageClass.PushConstant ||
    storage === StorageClass.ShaderRecordBufferKHR ||
    (storage === StorageClass.Input && !isChangingBuiltIn(ir, variable));
  return isInput ? Constancy.Always : Constancy.Never;
}

function constancyOfBuffer(ir: Module, buffer: Id): Constancy {
  const stated = statedOnWhole(ir, buffer);
  if (!(stated & Obligation.NonWritable)) return Constancy.Never;
  if (stated & Obligation.Restrict) return Constancy.Always;
  // There, a barrier can make the writes of other shaders visible without any mark on the variable.
  return hasCapability(ir, Capability.VulkanMemoryModel) ? Constancy.Never : Constancy.WithoutWrites;
}

function isBuffer(ir: Module, variable: Id): boolean {
  const block = withoutArrays(ir, dataTypeOf(ir, variable));
  return storageOf(ir, variable) === StorageClass.StorageBuffer || hasDecoration(ir, block, Decoration.BufferBlock);
}

/** By a variable, or alike by every member of its block. */
function statedOnWhole(ir: Module, variable: Id): Obligation {
  const block = withoutArrays(ir, dataTypeOf(ir, variable));
  const members: number[] = ir.opOf(block) === Op.TypeStruct ? ir.args(ir.def(block)).map(() => Obligation.None) : [];
  for (const { member, decoration } of memberDecorationsOf(ir, block)) members[member] |= DECORATIONS.of(decoration);
  return statedOn(ir, variable) | members.reduce((shared, own) => shared & own, members.at(0) ?? Obligation.None);
}

/** Two variables at one binding are the same memory, whatever either promises. */
const writableBindingsOf = perModule((ir) => {
  const isWritable = (id: Id): boolean =>
    isVariable(ir.opOf(id)) && isBuffer(ir, id) && !(statedOnWhole(ir, id) & Obligation.NonWritable);
  const globals = ir.section(Section.Globals).map((inst) => ir.id(inst));
  const writable = globals.filter((id) => hasDecoration(ir, id, Decoration.Binding) && isWritable(id));
  return new Set(writable.map((id) => bindingOf(ir, id)));
});

function writesResources(ir: Module): boolean {
  const known = knownOf(ir);
  if (known.writers?.length === 0) return false;
  while (known.writers?.length && !ir.isAttached(known.writers.at(-1)!)) known.writers.pop();
  // Those that went may have left copies.
  if (!known.writers?.length) known.writers = ir.instructions().filter((inst) => mayWriteResource(ir, inst));
  return known.writers.length > 0;
}

const RESOURCES: readonly StorageClass[] = [
  StorageClass.StorageBuffer,
  StorageClass.Uniform,
  StorageClass.PhysicalStorageBuffer,
  StorageClass.Image,
  StorageClass.AtomicCounter,
];

const ONLY_READS = /Load|ArrayLength|^Op(Phi|Select|Bitcast|ConvertPtrToU|Ptr[A-Z]\w+|ReturnValue|Composite\w+)$/;
const WRITES_UNSEEN = /^Op(Image|Tensor)Write|TraceRay|TraceNV|TraceMotion|Execute|ReportIntersection/;

enum Reach {
  Nothing,
  ItsPointers,
  Anything,
}

const reachOf = memoized((op: Op) => {
  const name = opName(op);
  return WRITES_UNSEEN.test(name) ? Reach.Anything : ONLY_READS.test(name) ? Reach.Nothing : Reach.ItsPointers;
});

/** Whether it may write memory that a descriptor other than its own can show. */
function mayWriteResource(ir: Module, inst: Inst): boolean {
  if (!ir.blockOf(inst) || ir.isDebugInfo(inst) || basePointerOf(ir, inst)) return false;
  const op = ir.op(inst);
  if (op === Op.FunctionCall) return !ir.entryBlock(ir.arg(inst, 0));
  const reach = reachOf(op);
  if (reach !== Reach.ItsPointers) return reach === Reach.Anything;
  const count = op === Op.Store || op === Op.CopyMemory ? 1 : ir.argCount(inst);
  for (let i = 0; i < count; i++) {
    const pointer = ir.arg(inst, i);
    if (!ir.isIdArg(inst, i) || !isPointerType(ir, ir.typeOf(pointer))) continue;
    if (!RESOURCES.includes(storageOf(ir, pointer))) continue;
    const root = rootOf(ir, pointer);
    if (!isVariable(ir.opOf(root)) || !(statedOnWhole(ir, root) & Obligation.Restrict)) return true;
  }
  return false;
}

/** Demoting changes HelperInvocation, a reported hit changes RayTmax, and tracing a ray may move the invocation. */
function isChangingBuiltIn(ir: Module, variable: Id): boolean {
  const canMove = hasCapability(ir, Capability.RayTracingKHR) || hasCapability(ir, Capability.RayTracingNV);
  return decorationsOf(ir, variable).some((inst) => {
    if (ir.literal(inst, 1) !== Decoration.BuiltIn) return false;
    const builtIn: BuiltIn = ir.literal(inst, 2);
    if (builtIn === BuiltIn.HelperInvocation || builtIn === BuiltIn.RayTmaxKHR) return true;
    const isPlace =
      (builtIn >= BuiltIn.SubgroupSize && builtIn <= BuiltIn.SubgroupLocalInvocationId) ||
      (builtIn >= BuiltIn.SubgroupEqMask && builtIn <= BuiltIn.SubgroupLtMask) ||
      builtIn === BuiltIn.WarpIDNV ||
      builtIn === BuiltIn.SMIDNV;
    return canMove && isPlace;
  });
}
