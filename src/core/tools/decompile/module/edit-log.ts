import { getOrAdd } from '../../../base/maps';
import { NO_ID, type Block, type Func, type Id, type Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Op } from '../../../spirv/generated/enums';
import { isFixedConstant } from '../../../spirv/opcodes';
import type { Context } from './context';

/** The text asks whether a value has one user, or two, but tells no larger numbers apart. */
const FEW_USERS = 3;
/** How many levels of operands the text of an instruction looks into, not counting pointers and handles. */
const OPERAND_DEPTH = 2;
const NUMBERS = [Op.TypeBool, Op.TypeInt, Op.TypeFloat, Op.TypeVector];
const HANDLES = [Op.TypeImage, Op.TypeSampler, Op.TypeSampledImage];

/** What edits may have changed the text of. */
export interface Reach {
  readonly blocks: ReadonlySet<Block>;
  /** Those that were edited, or whose users or annotations were. */
  readonly insts: ReadonlySet<Inst>;
}

interface Edits {
  readonly blocks: Set<Block>;
  readonly insts: Set<Inst>;
  /** Those that have lost or gained a user. */
  readonly operands: Set<Id>;
}

const noEdits = (): Edits => ({ blocks: new Set(), insts: new Set(), operands: new Set() });

/** Collects, by function, what a module that follows a journal has had done to it. */
export class EditLog {
  private readonly edits = new Map<Func, Edits>();
  /** It is told of an instruction before the edit, and so has yet to see the new operands of these. */
  private readonly unseen = new Set<Inst>();
  private editCount: number;
  private globalUseCount = 0;

  constructor(private readonly ir: Module) {
    this.editCount = ir.editCount;
    ir.watchReplay((inst) => {
      this.editCount++;
      this.unseen.add(inst);
      this.note(inst);
    });
  }

  /** Grows with each edit that may change how the globals are used, other than numbers. */
  get globalUses(): number {
    return this.catchUp() ? this.globalUseCount : this.ir.editCount;
  }

  /** Since it was last asked about the function. Undefined if it has not been told of every edit. */
  take(cx: Context, func: Func): Reach | undefined {
    const { ir } = this;
    const isWhole = this.catchUp();
    const { blocks, insts, operands } = this.edits.get(func) ?? noEdits();
    this.edits.delete(func);
    if (!isWhole) return undefined;
    const isReference = (id: Id): boolean => cx.typeOf(id).isHandle || cx.typeOf(id).op === Op.TypePointer;

    const depths = new Map([...insts].map((inst) => [inst, OPERAND_DEPTH]));
    for (const [inst, depth] of depths) {
      // What is gone may still have users, until a later step removes those.
      blocks.add(ir.blockOf(inst));
      for (const user of ir.id(inst) && depth > 0 ? ir.users(ir.id(inst)) : []) {
        const left = ir.op(user) === Op.Phi ? 0 : isReference(ir.id(user)) ? depth : depth - 1;
        if (left <= (depths.get(user) ?? -1)) continue;
        depths.delete(user);
        depths.set(user, left);
      }
    }
    const isUnedited = (user: Inst): boolean => !insts.has(user);
    for (const id of operands) {
      blocks.add(ir.blockOf(ir.def(id)));
      // How a descriptor is written depends on all that is made from it.
      for (const source of isReference(id) ? ir.idArgs(ir.def(id)) : [])
        if (isReference(source) && ir.functionOf(ir.def(source)) === func) operands.add(source);
      if (!ir.hasUsers(id, isUnedited, FEW_USERS + 1)) for (const user of ir.users(id)) blocks.add(ir.blockOf(user));
    }
    for (const id of operands) insts.add(ir.def(id));
    return { blocks, insts };
  }

  /** False if something else has edited the module. */
  private catchUp(): boolean {
    const { ir, unseen } = this;
    for (const inst of unseen) if (ir.isAttached(inst)) this.note(inst);
    unseen.clear();
    return this.editCount === ir.editCount;
  }

  private note(inst: Inst): void {
    const { ir } = this;
    const func = ir.functionOf(inst);
    if (func) {
      const edits = getOrAdd(this.edits, func, noEdits);
      edits.insts.add(inst);
      edits.blocks.add(ir.blockOf(inst));
      if (ir.type(inst) && !NUMBERS.includes(ir.opOf(ir.type(inst)))) this.globalUseCount++;
    }
    for (const id of ir.idArgs(inst)) {
      const def = ir.def(id);
      const isLocal = ir.functionOf(def) !== NO_ID && ir.op(def) !== Op.Function;
      if (isLocal ? HANDLES.includes(ir.opOf(ir.type(def))) : !this.isPlain(def)) this.globalUseCount++;
      // A name or a decoration is as good as a part of its target.
      if (isLocal && func) getOrAdd(this.edits, ir.functionOf(def), noEdits).operands.add(id);
      else if (isLocal) this.note(def);
    }
  }

  /** Whether a global is declared the same way whatever uses it. */
  private isPlain(def: Inst): boolean {
    const { ir } = this;
    const op = ir.op(def);
    return op === Op.ExtInstImport || (isFixedConstant(op) && NUMBERS.includes(ir.opOf(ir.type(def))));
  }
}
