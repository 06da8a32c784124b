import type { Id, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { dataTypeOf, withoutArrays } from '../../../semantics/pointers';
import { layoutsOf } from '../interface/layouts';
import { finding } from '../model/finding-kinds';
import type { Capabilities, ShaderInterface } from '../model/interface-types';
import type { EntryPointReport, Finding } from '../model/types';
import { paddingComplaint } from './padding';

export function stageVariableFindings({ inputs, outputs }: ShaderInterface): Finding[] {
  const unread = inputs.filter(({ isUsed, builtIn }) => !isUsed && !builtIn);
  // A built-in other than the position has a meaning when it is left alone.
  const unwritten = outputs.filter(
    ({ isUsed, builtIn, slots }) => !isUsed && (slots.length > 0 || builtIn === 'Position'),
  );
  return [
    ...unread.map(({ place, name }) => finding('unused-input', place, `Input ${name} is never read.`)),
    ...unwritten.map(({ place, name }) => finding('unwritten-output', place, `Output ${name} is never written.`)),
  ];
}

/** About what the entry points share. */
export function moduleFindings(
  ir: Module,
  { capabilities }: Capabilities,
  reports: readonly EntryPointReport[],
): Finding[] {
  if (reports.length === 0) return [];
  const { descriptors, pushConstants } = reports[0].interface;
  const binding = ({ set, binding, place }: (typeof descriptors)[number]): string =>
    binding === undefined ? `%${place.uid}` : `${set} ${binding}`;
  // Several variables may be views of one binding.
  const used = new Set(
    reports.flatMap((report) => report.interface.descriptors.filter(({ isUsed }) => isUsed).map(binding)),
  );
  const checked = new Set<Id>();
  return [
    ...descriptors
      .filter((descriptor) => !used.has(binding(descriptor)))
      .map(({ place, name }) => finding('unused-binding', place, `No entry point uses ${name}.`)),
    ...capabilities
      .filter(({ status }) => status === 'unused')
      .map(({ place, name }) => finding('unused-capability', place, `No instruction needs ${name}.`)),
    ...[...descriptors, ...pushConstants].flatMap(({ place, layout }) => {
      const block = withoutArrays(ir, dataTypeOf(ir, ir.id(place.uid as Inst)));
      const complaint = layout && paddingComplaint(ir, layoutsOf(ir), block, checked);
      return complaint ? finding('wasteful-padding', place, complaint) : [];
    }),
  ];
}
