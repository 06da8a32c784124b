import { CallGraph } from '../../analysis/call-graph';
import { InputError } from '../../base/errors';
import { decorationValue } from '../../ir/decorations';
import type { EntryPoint } from '../../ir/entry-points';
import type { Id } from '../../ir/handles';
import { imageTypeOf } from '../../ir/image-types';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { dataTypeOf, storageOf } from '../../semantics/pointers';
import { Decoration, StorageClass } from '../../spirv/generated/enums';
import { isVariable } from '../../spirv/opcodes';
import { layoutsOf } from '../report/interface/layouts';
import { descriptorKindOf, isDescriptor } from '../report/interface/shader-interface';
import { typeName, unwrapArrays } from '../report/interface/type-names';
import type { DescriptorKind } from '../report/model/interface-types';

export interface Binding {
  readonly set: number;
  readonly binding: number;
  readonly kind: Exclude<DescriptorKind, 'tensor' | 'atomic-counter' | 'other'>;
  readonly count: number;
}

export interface Layout {
  readonly bindings: readonly Binding[];
  readonly pushConstantBytes: number;
  readonly inputAttachments: readonly { readonly index: number; readonly isMultisampled: boolean }[];
  readonly assumed: readonly string[];
}

const RUNTIME_ARRAY_LENGTH = 1024;
const SAMPLING: readonly DescriptorKind[] = ['sampler', 'sampled-image', 'combined-image-sampler'];

/** It holds all that the module declares, as an application's would. Where a binding is shared, the entry point decides. */
export function layoutOf(ir: Module, entry: EntryPoint): Layout {
  const variables = ir.section(Section.Globals).flatMap((inst) => (isVariable(ir.op(inst)) ? ir.id(inst) : []));
  const functions = new Set(new CallGraph(ir).bottomUp([entry.func]));
  const used = new Set(variables.filter((id) => ir.users(id).some((user) => functions.has(ir.functionOf(user)))));
  const bindings = new Map<string, Binding>();
  const inputAttachments: Layout['inputAttachments'][number][] = [];
  const assumed = new Set<string>();

  for (const variable of [...used, ...variables.filter((id) => !used.has(id))]) {
    if (!isDescriptor(ir, variable)) continue;
    const own = bindingFor(ir, variable);
    if (!own && used.has(variable))
      throw new InputError(
        `it uses a resource of type ${typeName(ir, dataTypeOf(ir, variable))}, for which no layout can be made`,
      );
    if (!own) continue;
    const place = `${own.set}.${own.binding}`;
    const earlier = bindings.get(place);
    if (earlier && !used.has(variable)) continue;
    const { element, lengths } = unwrapArrays(ir, dataTypeOf(ir, variable));
    if (lengths.includes(0)) assumed.add(`An array of descriptors without a length has ${RUNTIME_ARRAY_LENGTH}.`);
    const merged = earlier ? merge(earlier, own) : own;
    if (merged.kind !== own.kind && !(SAMPLING.includes(merged.kind) && SAMPLING.includes(own.kind)))
      assumed.add(`Binding ${place} is declared as several kinds, and is taken as ${merged.kind}.`);
    bindings.set(place, merged);
    const first = decorationValue(ir, variable, Decoration.InputAttachmentIndex);
    if (first !== undefined && own.kind === 'input-attachment') {
      const { isMultisampled } = imageTypeOf(ir, element)!;
      inputAttachments.push({ index: first + (lengths.includes(0) ? 0 : own.count - 1), isMultisampled });
    }
  }
  const pushConstantBytes = [...used]
    .filter((variable) => storageOf(ir, variable) === StorageClass.PushConstant && dataTypeOf(ir, variable))
    .reduce<number>((most, variable) => Math.max(most, layoutsOf(ir).of(dataTypeOf(ir, variable)).size), 0);
  return { bindings: [...bindings.values()], pushConstantBytes, inputAttachments, assumed: [...assumed] };
}

function bindingFor(ir: Module, variable: Id): Binding | undefined {
  const kind = descriptorKindOf(ir, variable);
  if (kind === 'tensor' || kind === 'atomic-counter' || kind === 'other') return undefined;
  const { lengths } = unwrapArrays(ir, dataTypeOf(ir, variable));
  return {
    set: decorationValue(ir, variable, Decoration.DescriptorSet) ?? 0,
    binding: decorationValue(ir, variable, Decoration.Binding) ?? 0,
    kind,
    count: lengths.reduce((product, length) => product * (length || RUNTIME_ARRAY_LENGTH), 1),
  };
}

function merge(a: Binding, b: Binding): Binding {
  const isCombined = a.kind !== b.kind && SAMPLING.includes(a.kind) && SAMPLING.includes(b.kind);
  return { ...a, kind: isCombined ? 'combined-image-sampler' : a.kind, count: Math.max(a.count, b.count) };
}
