import { memoized } from '../../../../base/maps';
import type { Id, Inst } from '../../../../ir/handles';
import { Shape } from '../../../../semantics/values/values';
import { Op, StorageClass } from '../../../../spirv/generated/enums';
import { DescriptorArray } from '../../../interpreter/state/regions';
import { createVariable } from '../../../interpreter/state/variables';
import { initializerOf } from '../../../shader/shader';
import type { DataType } from '../../../shader/types';
import { inFrame, NotCompiled, ZERO } from '../code/code';
import { PagedBuffer, type Pages } from '../runtime/paged-buffer';
import { write } from './access';
import { callHost, operandOf, setRegisters } from './borrowed';
import type { Address, Context } from './context';

/** A larger variable lies in memory, where it is cleared in one call. */
const MAX_NAMED_SCALARS = 64;

function holdsObjects(cx: Context, type: DataType, seen = new Set<DataType>()): boolean {
  if (seen.has(type)) return false;
  seen.add(type);
  return type.shape === Shape.Scalar
    ? cx.kindOf(type) === 'o'
    : type.parts.some((part) => holdsObjects(cx, part, seen));
}

/** What is read before it is written is 0, so that no invocation sees what an earlier one left. */
function clear(cx: Context, address: Address): void {
  const { type, size } = address.layout;
  const { code } = cx;
  if (type.scalars <= MAX_NAMED_SCALARS) {
    const zeros = cx.formOf(type).leaves.map(({ kind }) => code.constant(kind === 'o' ? 0n : 0));
    return write(cx, address, zeros);
  }
  const range = `${inFrame(address.offset)},${inFrame(address.offset + size)}`;
  code.emit(`I.fill(0,${range});F.fill(0,${range});${holdsObjects(cx, type) ? `O.fill(${ZERO.o},${range});` : ''}`);
}

function createHosted(cx: Context, inst: Inst, isTimeless: boolean): void {
  const { ir } = cx.program;
  const initializer = initializerOf(ir, inst);
  const ids = initializer ? [initializer] : [];
  const pointer = callHost(cx, {
    inst,
    operands: ids.map((id) => operandOf(cx, id)),
    results: [cx.typeOf(ir.id(inst))],
    isTimeless,
    run: (values, at) => (setRegisters(at, ids, values), [createVariable(inst, at)]),
  });
  cx.define(ir.id(inst), pointer);
}

/** Makes a variable of one invocation anew. */
export function createOwn(cx: Context, inst: Inst): void {
  const { program, code } = cx;
  const { ir } = program;
  const [id, type] = [ir.id(inst), program.dataTypeOf(inst)];
  if (cx.residence.of(cx.typeOf(id)) === 'host') return createHosted(cx, inst, false);
  const layout = cx.slotsOf(type);
  const address: Address =
    cx.residence.isAddressed(id) || type.scalars > MAX_NAMED_SCALARS
      ? { home: { kind: 'frame' }, layout, offset: code.allocate(layout.size) }
      : { home: { kind: 'names', names: cx.namesFor(type) }, layout, offset: 0 };
  cx.addresses.set(id, address);
  const initializer = initializerOf(ir, inst);
  if (!initializer || [Op.ConstantNull, Op.Undef].includes(ir.opOf(initializer))) clear(cx, address);
  else write(cx, address, cx.valueOf(initializer));
}

function bindBuffer(cx: Context, inst: Inst, pages: Pages): void {
  const { region, layout } = createVariable(inst, cx.host.invocations[0]);
  let block = layout.type;
  while (block.shape === Shape.Array) [block] = block.parts;
  const home: Address['home'] =
    region instanceof DescriptorArray
      ? {
          kind: 'descriptors',
          element: memoized((index: number) => new PagedBuffer(region.element(index, block), pages)),
        }
      : { kind: 'buffer', buffer: cx.code.constant(new PagedBuffer(region, pages)) };
  cx.addresses.set(cx.program.ir.id(inst), { home, layout, offset: 0 });
}

/** Binds what the invocations share, and then writes the code that makes each one's own variables. */
export function createGlobals(cx: Context, pages: Pages): void {
  const { program, code, residence } = cx;
  const { ir, shader } = program;
  const own: Inst[] = [];
  for (const inst of shader.variables) {
    const [id, storage]: [Id, StorageClass] = [ir.id(inst), ir.literal(inst, 0)];
    const holder = residence.of(cx.typeOf(id));
    const isOfStage = storage === StorageClass.Input || storage === StorageClass.Output;
    const isOfGroup = storage === StorageClass.Workgroup;
    if (holder === 'host' && (isOfStage || (isOfGroup && initializerOf(ir, inst))))
      throw new NotCompiled('it reinterprets an input, an output or initialized workgroup memory');
    if (isOfStage || storage === StorageClass.Private) own.push(inst);
    else if (holder === 'host') createHosted(cx, inst, true);
    else if (holder === 'buffer') bindBuffer(cx, inst, pages);
    else {
      const layout = cx.slotsOf(program.dataTypeOf(inst));
      cx.addresses.set(id, { home: { kind: 'words' }, layout, offset: code.allocate(layout.size, true) });
    }
  }
  for (const inst of own) createOwn(cx, inst);
}
