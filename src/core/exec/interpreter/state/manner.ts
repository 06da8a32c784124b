// What an access or a barrier promises to other invocations, in terms that both memory models share.
import { getOrAdd } from '../../../base/maps';
import { decorationsOf, memberDecorationsOf } from '../../../ir/decorations';
import type { Id } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { perModule } from '../../../ir/module-cache';
import { Section } from '../../../ir/sections';
import { Decoration, MemoryModel, MemorySemantics, Op, Scope } from '../../../spirv/generated/enums';
import type { Site } from './site';

/** Scopes, each within the next. */
export enum Reach {
  None,
  Invocation,
  Subgroup,
  Workgroup,
  QueueFamily,
  Device,
  CrossDevice,
}

/** The kinds of memory that a barrier can name. */
export enum MemoryKind {
  Buffer,
  Workgroup,
  Image,
  Output,
}

export const MEMORY_KINDS = [MemoryKind.Buffer, MemoryKind.Workgroup, MemoryKind.Image, MemoryKind.Output];

const SEMANTICS_OF_KINDS = [
  MemorySemantics.UniformMemory | MemorySemantics.CrossWorkgroupMemory | MemorySemantics.AtomicCounterMemory,
  MemorySemantics.WorkgroupMemory,
  MemorySemantics.ImageMemory,
  MemorySemantics.OutputMemory,
];

export enum Atomicity {
  None,
  LoadOrStore,
  Update,
}

export interface Manner {
  readonly atomicity: Atomicity;
  /** For whom it is atomic, or else made available or visible. A plain non-private access has `Invocation`. */
  readonly reach: Reach;
  readonly isVolatile: boolean;
}

export const PLAIN: Manner = { atomicity: Atomicity.None, reach: Reach.None, isVolatile: false };

export interface Fence {
  /** Who waits for each other. */
  readonly execution: Reach;
  readonly reach: Reach;
  /** Spelled out: AcquireRelease has Acquire and Release too. */
  readonly semantics: number;
}

const memoryModelOf = perModule((ir): MemoryModel => {
  const inst = ir.section(Section.MemoryModel).find((candidate) => ir.op(candidate) === Op.MemoryModel);
  return inst ? ir.literal(inst, 1) : MemoryModel.Simple;
});

export function hasVulkanModel(ir: Module): boolean {
  return memoryModelOf(ir) === MemoryModel.Vulkan;
}

export function reachAt(site: Site, position: number): Reach {
  switch (site.program.types.numberOf(site.id(position)) as Scope | undefined) {
    case Scope.CrossDevice:
      return Reach.CrossDevice;
    case Scope.Device:
      // Without the Vulkan model, Device promises what QueueFamily does with it.
      return hasVulkanModel(site.ir) ? Reach.Device : Reach.QueueFamily;
    case Scope.QueueFamily:
      return Reach.QueueFamily;
    case Scope.Workgroup:
    case Scope.ShaderCallKHR:
      return Reach.Workgroup;
    case Scope.Subgroup:
      return Reach.Subgroup;
    default:
      return Reach.Invocation;
  }
}

export function semanticsAt(site: Site, position: number): number {
  const { Acquire, Release, AcquireRelease, SequentiallyConsistent, MakeAvailable, MakeVisible } = MemorySemantics;
  const model = memoryModelOf(site.ir);
  let semantics = site.program.types.numberOf(site.id(position)) ?? 0;
  if (semantics & (AcquireRelease | SequentiallyConsistent)) semantics |= Acquire | Release;
  if (model !== MemoryModel.OpenCL) semantics &= ~SequentiallyConsistent;
  if (model === MemoryModel.Vulkan) return semantics;
  return semantics | (semantics & Release ? MakeAvailable : 0) | (semantics & Acquire ? MakeVisible : 0);
}

export function covers({ semantics }: Fence, kind: MemoryKind): boolean {
  return (semantics & SEMANTICS_OF_KINDS[kind]) !== 0;
}

/** Nobody outside the workgroup sees its own memory, so a wider scope adds nothing there. */
export function reachIn(kind: MemoryKind, reach: Reach): Reach {
  return kind === MemoryKind.Workgroup || kind === MemoryKind.Output ? Math.min(reach, Reach.Workgroup) : reach;
}

/** The decorations of memory that say who else may change it, as bits. */
export enum Qualifier {
  Coherent = 1,
  Volatile = 2,
  Aliased = 4,
}

const QUALIFIERS: ReadonlyMap<Decoration, Qualifier> = new Map([
  [Decoration.Coherent, Qualifier.Coherent],
  [Decoration.Volatile, Qualifier.Volatile],
  [Decoration.Aliased, Qualifier.Aliased],
]);

export interface Qualifiers {
  /** Of variables and parameters. */
  readonly ofIds: ReadonlyMap<Id, number>;
  readonly ofMembers: ReadonlyMap<Id, readonly (number | undefined)[]>;
  /** The parameters that have any, by function. */
  readonly parameters: ReadonlyMap<Id, readonly Id[]>;
}

export const qualifiersOf = perModule((ir): Qualifiers => {
  const [ofIds, ofMembers, parameters] = [new Map<Id, number>(), new Map<Id, number[]>(), new Map<Id, Id[]>()];
  const read = (id: Id): boolean => {
    const bits = decorationsOf(ir, id).reduce((all, inst) => all | (QUALIFIERS.get(ir.literal(inst, 1)) ?? 0), 0);
    if (bits) ofIds.set(id, bits);
    return bits !== 0;
  };
  for (const inst of ir.section(Section.Globals)) {
    const id = ir.id(inst);
    read(id);
    for (const { member, decoration } of ir.op(inst) === Op.TypeStruct ? memberDecorationsOf(ir, id) : []) {
      if (QUALIFIERS.has(decoration)) getOrAdd(ofMembers, id, () => [])[member] |= QUALIFIERS.get(decoration)!;
    }
  }
  for (const func of ir.functions()) {
    const qualified = ir.parameters(func).filter(read);
    if (qualified.length > 0) parameters.set(func, qualified);
  }
  return { ofIds, ofMembers, parameters };
});
