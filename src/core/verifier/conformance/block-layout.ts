import { memoized } from '../../base/maps';
import { decorationValue, hasDecoration, hasStride, isBlock } from '../../ir/decorations';
import type { Id } from '../../ir/handles';
import { alignUp, elementCountOf, elementTypeOf, pointeeOf, storageClassOf } from '../../ir/types';
import { isArrayType, withoutArrays } from '../../semantics/pointers';
import { Decoration, Op, StorageClass } from '../../spirv/generated/enums';
import { storageName } from '../utils/describe';
import type { Verification } from '../utils/verification';
import { Extents, type Member, type Packing } from './extents';

/** In Vulkan, a buffer says where each of its members lies, and keeps to the alignments that the options choose. */
export function checkBlockLayouts(check: Verification): void {
  const { ir } = check;
  const layoutOf = memoized((packing: Packing) => new BlockLayout(check, packing));
  const checkType = (type: Id, storage: StorageClass): void => {
    const struct = withoutArrays(ir, type);
    const packing = ir.opOf(struct) === Op.TypeStruct && packingOf(check, storage, struct);
    if (packing) layoutOf(packing).checkBlock(struct, storage);
  };
  for (const inst of check.withOpcode(Op.Variable)) checkType(pointeeOf(ir, ir.type(inst)), ir.literal(inst, 0));
  for (const inst of check.withOpcode(Op.UntypedAccessChainKHR))
    checkType(ir.arg(inst, 0), storageClassOf(ir, ir.type(inst)));
  for (const inst of check.withOpcode(Op.TypePointer)) {
    const pointer = ir.id(inst);
    const isAddress = storageClassOf(ir, pointer) === StorageClass.PhysicalStorageBuffer;
    if (isAddress && ir.hasUsers(pointer, (user) => ir.type(user) === pointer))
      checkType(pointeeOf(ir, pointer), StorageClass.PhysicalStorageBuffer);
  }
}

/** Undefined for memory that has no explicit layout. */
function packingOf({ ir, options }: Verification, storage: StorageClass, struct: Id): Packing | undefined {
  switch (storage) {
    case StorageClass.Workgroup:
      if (!isBlock(ir, struct)) return undefined;
      return options.workgroupScalarBlockLayout ? 'scalar' : 'std430';
    case StorageClass.Uniform: {
      const isUniform = !options.uniformBufferStandardLayout && hasDecoration(ir, struct, Decoration.Block);
      return options.scalarBlockLayout ? 'scalar' : isUniform ? 'std140' : 'std430';
    }
    case StorageClass.StorageBuffer:
    case StorageClass.PushConstant:
    case StorageClass.PhysicalStorageBuffer:
      return options.scalarBlockLayout ? 'scalar' : 'std430';
    default:
      return undefined;
  }
}

class BlockLayout {
  private readonly extents: Extents;
  private readonly isRelaxed: boolean;
  /** By struct, a bit for each start within 16 bytes at which it has been checked. */
  private readonly checked = new Map<Id, number>();
  private readonly work: [struct: Id, start: number][] = [];

  constructor(
    private readonly check: Verification,
    private readonly packing: Packing,
  ) {
    const { options } = check;
    this.isRelaxed = packing !== 'scalar' && (Boolean(options.relaxBlockLayout) || options.targetEnv !== 'vulkan1.0');
    this.extents = new Extents(check.ir, packing, this.isRelaxed);
  }

  checkBlock(block: Id, storage: StorageClass): void {
    const { check, work } = this;
    this.visit(block, 0);
    for (let next = work.pop(); next; next = work.pop()) {
      const [struct, start] = next;
      let end = 0;
      for (const member of this.extents.membersOf(struct)) {
        const lack = this.lackOf(member);
        const fault = lack ?? this.placeFault(member, start, end);
        if (fault) {
          const rules = lack ? '' : ` by the ${this.isRelaxed ? 'relaxed ' : ''}${this.packing} rules`;
          check.report(
            check.ir.def(struct),
            `in ${storageName(storage)} storage${rules}, member ${member.index} of %${struct} ${fault}`,
          );
          this.checked.set(struct, 0xffff);
          break;
        }
        end = this.endOf(member);
        this.visitParts(member, start);
      }
    }
  }

  private visit(struct: Id, offset: number): void {
    const start = this.isRelaxed ? offset % 16 : 0;
    const starts = this.checked.get(struct) ?? 0;
    if (starts & (1 << start)) return;
    this.checked.set(struct, starts | (1 << start));
    this.work.push([struct, start]);
  }

  /** Whether a vector straddles 16 bytes depends on where its struct starts, which may differ from element to element. */
  private visitParts({ type, offset = 0 }: Member, start: number): void {
    const { ir } = this.check;
    const struct = withoutArrays(ir, type);
    if (ir.opOf(struct) !== Op.TypeStruct) return;
    const count = isArrayType(ir, type) ? Math.min(elementCountOf(ir, type) ?? 1, 16) : 1;
    const stride = decorationValue(ir, type, Decoration.ArrayStride) ?? 0;
    for (let i = 0; i < count; i++) this.visit(struct, start + offset + i * stride);
  }

  private lackOf({ type, offset, matrixStride, isRowMajor }: Member): string | undefined {
    const { ir } = this.check;
    if (offset === undefined) return 'needs an Offset';
    let part = type;
    for (; isArrayType(ir, part); part = elementTypeOf(ir, part, 0)) {
      if (!hasStride(ir, part)) return `needs an ArrayStride on the array %${part}`;
    }
    if (ir.opOf(part) !== Op.TypeMatrix) return undefined;
    if (matrixStride === undefined) return 'needs a MatrixStride';
    return isRowMajor === undefined ? 'needs RowMajor or ColMajor' : undefined;
  }

  /** The first byte at which the next member may lie. */
  private endOf(member: Member): number {
    const { ir } = this.check;
    const { size, alignment } = this.extents.ofMember(member);
    const isPadded =
      this.packing !== 'scalar' && (isArrayType(ir, member.type) || ir.opOf(member.type) === Op.TypeStruct);
    return alignUp(member.offset! + size, isPadded ? alignment : 1);
  }

  private placeFault(member: Member, start: number, end: number): string | undefined {
    const { ir } = this.check;
    const { type, offset = 0 } = member;
    if (Number.isNaN(offset)) return undefined;
    const { size, alignment } = this.extents.ofMember(member);
    if (offset % alignment > 0) return `is at offset ${offset}, which is not a multiple of ${alignment}`;
    if (offset < end) return `is at offset ${offset}, but the member before it takes the bytes up to ${end}`;
    const within = (start + offset) % 16;
    if (this.isRelaxed && ir.opOf(type) === Op.TypeVector && within > 0 && within + size > 16)
      return `is a vector at offset ${offset} that straddles 16 bytes`;
    return this.strideFault(member);
  }

  private strideFault(member: Member): string | undefined {
    const { ir } = this.check;
    let part = member.type;
    for (; isArrayType(ir, part); part = elementTypeOf(ir, part, 0)) {
      const stride = decorationValue(ir, part, Decoration.ArrayStride) ?? NaN;
      const { alignment } = this.extents.of(part, member);
      const { size } = this.extents.of(elementTypeOf(ir, part, 0), member);
      if (stride % alignment > 0) return `has the ArrayStride ${stride}, which is not a multiple of ${alignment}`;
      if (stride === 0 || stride < size) return `has the ArrayStride ${stride}, but an element takes ${size} bytes`;
    }
    if (ir.opOf(part) !== Op.TypeMatrix) return undefined;
    const { alignment } = this.extents.of(part, member);
    const { matrixStride = 0, isRowMajor } = member;
    if (matrixStride % alignment > 0)
      return `has the MatrixStride ${matrixStride}, which is not a multiple of ${alignment}`;
    const { size } = this.extents.ofStridedVector(part, isRowMajor);
    return matrixStride < size
      ? `has the MatrixStride ${matrixStride}, but a ${isRowMajor ? 'row' : 'column'} takes ${size} bytes`
      : undefined;
  }
}
