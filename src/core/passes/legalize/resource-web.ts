import { linkageOf } from '../../ir/entry-points';
import { NO_ID, NO_INST, type Id, type Inst, type Use } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { bitWidthOf, elementCountOf, elementTypeOf, pointeeOf, storageClassOf } from '../../ir/types';
import { isPlainAccess } from '../../semantics/accesses';
import { isArrayType, storageOf, withoutArrays } from '../../semantics/pointers';
import { isOpaque } from '../../semantics/stated';
import { Op, StorageClass } from '../../spirv/generated/enums';
import { isPlainAccessChain } from '../../spirv/opcodes';
import { placeOf, type Place } from '../aggregates/places';
import { isResourceType } from './resource-types';

/** A longer array of descriptors is not followed when it is copied whole. */
const MAX_COPIED_LENGTH = 4096;

/** These hand resources on without looking at them. */
const CARRIERS: ReadonlySet<Op> = new Set([
  Op.CopyObject,
  Op.CopyLogical,
  Op.CompositeConstruct,
  Op.CompositeExtract,
  Op.CompositeInsert,
  Op.Phi,
  Op.Select,
]);

/** A resource, or arrays of them. */
function isResources(ir: Module, type: Id): boolean {
  return !isHolderType(ir, type) && isResourceType(ir, withoutArrays(ir, type));
}

/** The pointer to a local or static variable that holds nothing but resources. */
export function isHolderType(ir: Module, type: Id): boolean {
  if (ir.opOf(type) !== Op.TypePointer) return false;
  const storage = storageClassOf(ir, type);
  const isOwn = storage === StorageClass.Function || storage === StorageClass.Private;
  const held = pointeeOf(ir, type);
  return isOwn && ir.opOf(held) !== Op.TypeRuntimeArray && isResourceType(ir, withoutArrays(ir, held));
}

/** The webs of a module, each from a variable, a phi or a select. One is made when the one before has been dealt with. */
export function* resourceWebsOf(ir: Module): Generator<ResourceWeb> {
  const seen = new Set<Id>();
  for (const inst of ir.instructions()) {
    const op = ir.op(inst);
    const isChoice = (op === Op.Phi || op === Op.Select) && isResources(ir, ir.type(inst));
    if (seen.has(ir.id(inst)) || !(isChoice || (op === Op.Variable && isHolderType(ir, ir.type(inst))))) continue;
    const web = new ResourceWeb(ir, ir.id(inst));
    for (const member of web.members) seen.add(member);
    yield web;
  }
}

/** Variables and values that exchange resources with each other. */
export class ResourceWeb {
  /** The variables, the pointers into them, and the values that pass between them. */
  readonly members = new Set<Id>();
  /** The operands through which a resource enters, from a global variable or as an undefined value. */
  readonly entries: { readonly user: Inst; readonly index: number }[] = [];
  /** Where those from a global variable lie in it. */
  readonly places = new Map<Id, Place>();
  /** The operands that need the resource itself. */
  readonly exits: Use[] = [];
  /** An instruction that does something else with a member. */
  obstacle = NO_INST;
  private readonly seenStores = new Set<Inst>();

  constructor(
    private readonly ir: Module,
    readonly start: Id,
  ) {
    this.members.add(start);
    for (const member of this.members) {
      this.addDefinition(ir.def(member));
      for (const use of ir.uses(member)) this.addUse(member, use);
    }
  }

  /** The global variables that its resources come from. */
  get origins(): Id[] {
    return [...new Set([...this.places.values()].map(({ variable }) => variable))];
  }

  private addDefinition(def: Inst): void {
    const { ir } = this;
    const op = ir.op(def);
    const isHolder = isHolderType(ir, ir.type(def));
    if (isOpaque(ir, ir.id(def))) this.obstacle = def;
    if (op === Op.Variable) {
      if (!isHolder || ir.argCount(def) > 1 || linkageOf(ir, ir.id(def)) !== undefined) this.obstacle = def;
    } else if (isHolder ? isPlainAccessChain(op) || op === Op.CopyObject : op === Op.Load) {
      if (isHolderType(ir, ir.typeOf(ir.arg(def, 0)))) this.members.add(ir.arg(def, 0));
      else this.obstacle = def;
    } else if (!isHolder && CARRIERS.has(op)) {
      const carried = [...ir.args(def).keys()].filter(
        (i) => ir.isIdArg(def, i) && isResources(ir, ir.typeOf(ir.arg(def, i))),
      );
      if (carried.length === 0) this.obstacle = def;
      for (const index of carried) this.addOperand(def, index);
    } else {
      this.obstacle = def;
    }
  }

  private addOperand(user: Inst, index: number): void {
    const value = this.ir.arg(user, index);
    const place = globalPlaceOf(this.ir, value);
    if (place) this.places.set(value, place);
    if (place || this.ir.opOf(value) === Op.Undef) this.entries.push({ user, index });
    else this.members.add(value);
  }

  private addUse(member: Id, use: Use): void {
    const { ir } = this;
    const user = ir.user(use);
    const op = ir.op(user);
    const type = ir.typeOf(member);
    if (op === Op.EntryPoint || this.seenStores.has(user)) return;
    if (op === Op.Store && isHolderType(ir, ir.typeOf(ir.arg(user, 0)))) {
      this.seenStores.add(user);
      this.members.add(ir.arg(user, 0));
      this.addOperand(user, 1);
    } else if (!isHolderType(ir, type)) {
      if (CARRIERS.has(op) && isResources(ir, ir.type(user))) this.members.add(ir.id(user));
      else if (isArrayType(ir, type)) this.obstacle = user;
      else this.exits.push(use);
    } else if (op === Op.ImageTexelPointer) {
      this.exits.push(use);
    } else if (isPlainAccessChain(op) || op === Op.CopyObject || op === Op.Load) {
      this.members.add(ir.id(user));
    } else {
      this.obstacle = user;
    }
  }
}

/** Where a descriptor was loaded from or a pointer points to, if that is a global variable or one element of it. */
function globalPlaceOf(ir: Module, value: Id): Place | undefined {
  const def = ir.def(value);
  const isPointer = pointeeOf(ir, ir.type(def)) !== NO_ID;
  const isLoaded = ir.op(def) === Op.Load && storageOf(ir, ir.arg(def, 0)) === StorageClass.UniformConstant;
  const place = isPointer ? placeOf(ir, value) : isLoaded && isPlainAccess(ir, def) && placeOf(ir, ir.arg(def, 0));
  if (!place || ir.functionOf(ir.def(place.variable))) return undefined;
  const type = pointeeOf(ir, ir.typeOf(place.variable));
  if (!isArrayType(ir, type)) return place.path.length === 0 ? place : undefined;
  if (isArrayType(ir, elementTypeOf(ir, type, 0))) return undefined;
  if (place.path.length === 0)
    return !isPointer && (elementCountOf(ir, type) ?? Infinity) <= MAX_COPIED_LENGTH ? place : undefined;
  return place.path.length === 1 && bitWidthOf(ir, ir.typeOf(place.path[0].id)) === 32 ? place : undefined;
}
