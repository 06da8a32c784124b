import { getOrAdd } from '../../../../base/maps';
import { hasDecoration } from '../../../../ir/decorations';
import { SetKind } from '../../../../ir/extended-sets';
import type { Id, Inst } from '../../../../ir/handles';
import { basePointerOf, rootOf } from '../../../../semantics/pointers';
import { Decoration, Op, StorageClass } from '../../../../spirv/generated/enums';
import { isPlainAccessChain, range } from '../../../../spirv/opcodes';
import type { Program } from '../../../interpreter/state/program';
import { initializerOf } from '../../../shader/shader';
import { isPointer, partOf, type DataType } from '../../../shader/types';

const { Function, Private, Input, Output, Workgroup, Uniform, StorageBuffer, PushConstant } = StorageClass;
const IN_WORDS = [Function, Private, Input, Output, Workgroup];
const IN_BUFFERS = [Uniform, StorageBuffer, PushConstant];

/** These use their first operand at once, and hand no pointer on. */
const ACCESSES = [
  ...[Op.Load, Op.Store, Op.ArrayLength, Op.AtomicFAddEXT, Op.AtomicFMinEXT, Op.AtomicFMaxEXT],
  ...range(Op.AtomicLoad, Op.AtomicXor),
];

/** These treat a pointer as any other value. */
const CARRIERS = [
  ...[Op.Variable, Op.Load, Op.Store, Op.Phi, Op.Select, Op.FunctionCall, Op.FunctionParameter, Op.ReturnValue],
  ...[Op.Undef, Op.CompositeConstruct, Op.CompositeExtract, Op.CompositeInsert],
];

const QUERIES = [Op.TypeRayQueryKHR, Op.TypeHitObjectNV, Op.TypeHitObjectEXT];

/**
 * Who holds which memory. Compiled code keeps variables in words and buffers in pages. A storage class whose pointers
 * are used in any rarer way stays with the interpreter, as do descriptors and physical memory.
 */
export class Residence {
  private readonly hosted = new Set<StorageClass>();
  /** The variables that are indexed at run time, or whose pointers are handed on. */
  private readonly addressed = new Set<Id>();
  private readonly queries = new Map<DataType, boolean>();

  constructor(private readonly program: Program) {
    const { ir, shader } = program;
    for (const variable of shader.variables) {
      const storage: StorageClass = ir.literal(variable, 0);
      const isLaidOut = storage === Workgroup && hasDecoration(ir, program.dataTypeOf(variable).id, Decoration.Block);
      if (isLaidOut || ir.op(variable) !== Op.Variable) this.host(storage);
      const initializer = initializerOf(ir, variable);
      if (initializer) this.noteEscape(initializer, variable);
    }
    for (const block of shader.blocks) for (const { inst } of program.stepsOf(block)) this.scan(inst);
  }

  of(pointer: DataType): 'words' | 'buffer' | 'host' {
    if (pointer.op !== Op.TypePointer) return 'host';
    const storage = this.storageOf(pointer);
    if (this.hosted.has(storage) || this.holdsQuery(this.program.pointeeOf(pointer))) return 'host';
    return IN_WORDS.includes(storage) ? 'words' : IN_BUFFERS.includes(storage) ? 'buffer' : 'host';
  }

  isAddressed(variable: Id): boolean {
    return this.addressed.has(variable);
  }

  storageOf(pointer: DataType): StorageClass {
    const { ir } = this.program;
    return ir.literal(ir.def(pointer.id), 0);
  }

  private holdsQuery(type: DataType): boolean {
    return getOrAdd(
      this.queries,
      type,
      () => QUERIES.includes(type.op) || type.parts.some((part) => this.holdsQuery(part)),
    );
  }

  private typeOf(id: Id): DataType {
    const { ir, types, shader } = this.program;
    return types.of(shader.slots[id] && ir.opOf(id) !== Op.Function ? ir.typeOf(id) : (0 as Id));
  }

  private host(storage: StorageClass): void {
    for (const each of IN_BUFFERS.includes(storage) ? IN_BUFFERS : [storage]) this.hosted.add(each);
  }

  private scan(inst: Inst): void {
    const { ir } = this.program;
    const op = ir.op(inst);
    if (op === Op.ExtInst && ir.setKind(inst) === SetKind.NonSemantic) return;
    const derives = isPlainAccessChain(op) || op === Op.CopyObject;
    if (derives && isPointer(this.typeOf(ir.id(inst)))) {
      if (!this.isFixed(inst)) this.addressed.add(rootOf(ir, basePointerOf(ir, inst)));
      return;
    }
    const takesAll = op === Op.CopyMemory || op === Op.ExtInst;
    for (const id of takesAll ? [] : ir.idArgs(inst).slice(Number(ACCESSES.includes(op)))) this.noteEscape(id, inst);
    if (op !== Op.Variable && ir.id(inst)) this.noteEscape(ir.id(inst), inst);
  }

  private noteEscape(id: Id, user: Inst): void {
    const { ir } = this.program;
    const type = this.typeOf(id);
    if (!isPointer(type) || this.holdsQuery(this.program.pointeeOf(type))) return;
    const storage = this.storageOf(type);
    if (IN_WORDS.includes(storage) && type.op === Op.TypePointer && CARRIERS.includes(ir.op(user)))
      this.addressed.add(rootOf(ir, id));
    else this.host(storage);
  }

  /** Whether every index of a chain is a constant in range. */
  private isFixed(chain: Inst): boolean {
    const { ir, types } = this.program;
    let type = this.program.pointeeOf(this.typeOf(ir.arg(chain, 0)));
    return ir.args(chain, 1).every((id) => {
      const index = types.numberOf(id) ?? Infinity;
      const isInRange = index < (type.count ?? 0);
      if (isInRange) type = partOf(type, index);
      return isInRange;
    });
  }
}
