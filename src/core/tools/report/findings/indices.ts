import type { ModuleFlow } from '../../../analysis/flow/module-flow';
import { Level } from '../../../analysis/uniformity/sources';
import { hasDecoration, isBlock } from '../../../ir/decorations';
import type { Id, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { bitWidthOf, elementCountOf, elementTypeOf, isPointerType, pointeeOf } from '../../../ir/types';
import { asInteger } from '../../../semantics/constants/folder';
import { isArrayType, isHandleType, storageOf, withoutArrays } from '../../../semantics/pointers';
import { Decoration, Op, StorageClass } from '../../../spirv/generated/enums';
import { isPlainAccessChain } from '../../../spirv/opcodes';
import { typeName } from '../interface/type-names';
import type { EntryAnalysis } from '../../../analysis/uniformity/entry-analysis';
import { finding } from '../model/finding-kinds';
import type { Finding } from '../model/types';
import { divergenceChain } from '../places/chains';
import type { Places } from '../places/places';
import { canRun } from '../../../analysis/flow/live-blocks';

/** In 32-bit components. Compilers keep smaller arrays in registers and select among them. */
const LARGE_ARRAY = 32;

interface Indexing {
  readonly type: Id;
  readonly index: Id;
  readonly constant: bigint | undefined;
}

export function indexFindings(analysis: EntryAnalysis, places: Places): Finding[] {
  const module = analysis.module;
  const { ir } = module;
  const findings: Finding[] = [];
  const reportedArrays = new Set<Id>();
  analysis.forEachInstruction((op, { inst, block }, flow) => {
    if (!isPlainAccessChain(op) && op !== Op.VectorExtractDynamic && op !== Op.VectorInsertDynamic) return;
    for (const { type, index, constant } of indexingsOf(module, op, inst)) {
      const root = (): Id => module.rootOf(ir.id(inst));
      const indexValue = module.values[ir.def(index)] ?? flow.incoming.find((value) => value.inst === ir.def(index));
      if (constant !== undefined) {
        if (constant >= 0 && constant < (elementCountOf(ir, type) ?? Infinity)) continue;
        const reason = `Index ${constant} is outside ${typeName(ir, type)}.`;
        if (canRun(flow, block)) findings.push(finding('index-out-of-range', places.of(inst), reason));
      } else if (!indexValue || !isArrayType(ir, type)) {
        continue;
      } else if (isDescriptorArray(ir, ir.id(inst), type)) {
        if (analysis.levelOf(flow, indexValue) < Level.Quad || isMarkedNonUniform(ir, inst)) continue;
        const name = places.variableName(root());
        const reason = `The index into ${name} can differ between invocations, and a driver may then use one descriptor for all.`;
        const chain = divergenceChain(analysis.divergence, places, analysis.worstState(flow, indexValue));
        findings.push(finding('missing-nonuniform', places.of(inst, name), reason, chain));
      } else if (
        isLocal(ir, ir.id(inst)) &&
        module.shapes.components(type) >= LARGE_ARRAY &&
        !reportedArrays.has(root())
      ) {
        reportedArrays.add(root());
        const name = places.variableName(root());
        const reason = `A ${typeName(ir, type)} of ${module.shapes.components(type) * 4} bytes in ${name} has an index that is not constant.`;
        findings.push(finding('dynamic-local-array', places.of(inst, name), reason));
      }
    }
  });
  return findings;
}

function indexingsOf(module: ModuleFlow, op: Op, inst: Inst): Indexing[] {
  const { ir } = module;
  const indexing = (type: Id, index: Id): Indexing => {
    const constant = module.constantOf(index);
    const bits = constant && asInteger(constant);
    return {
      type,
      index,
      constant: bits === undefined ? undefined : BigInt.asIntN(bitWidthOf(ir, constant!.type), bits),
    };
  };
  if (!isPlainAccessChain(op)) return [indexing(ir.typeOf(ir.arg(inst, 0)), ir.arg(inst, ir.argCount(inst) - 1))];
  let type = pointeeOf(ir, ir.typeOf(ir.arg(inst, 0)));
  return ir.args(inst, 1).map((index) => {
    const step = indexing(type, index);
    type = elementTypeOf(ir, type, Number(step.constant ?? 0));
    return step;
  });
}

function isLocal(ir: Module, pointer: Id): boolean {
  return storageOf(ir, pointer) === StorageClass.Function || storageOf(ir, pointer) === StorageClass.Private;
}

/** Acceleration structures may always be indexed divergently. */
function isDescriptorArray(ir: Module, pointer: Id, array: Id): boolean {
  const element = withoutArrays(ir, array);
  const storage = storageOf(ir, pointer);
  if (storage === StorageClass.UniformConstant) return isHandleType(ir, element);
  const isBuffer = storage === StorageClass.Uniform || storage === StorageClass.StorageBuffer;
  return isBuffer && isBlock(ir, element);
}

/** Compilers differ in what they decorate, and drivers accept it anywhere between the index and the access. */
function isMarkedNonUniform(ir: Module, chain: Inst): boolean {
  const derived = new Set([ir.id(chain)]);
  for (const id of derived) {
    const isHandle = isPointerType(ir, ir.typeOf(id)) || isHandleType(ir, ir.typeOf(id));
    if (isHandle) for (const user of ir.users(id)) if (ir.id(user)) derived.add(ir.id(user));
  }
  return [...ir.args(chain, 1), ...derived].some((id) => hasDecoration(ir, id, Decoration.NonUniform));
}
