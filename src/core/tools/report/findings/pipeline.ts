import { InputError } from '../../../base/errors';
import { finding, withFindings, type FindingId } from '../model/finding-kinds';
import type { Slot, StageVariable } from '../model/interface-types';
import type { EntryPointReport, Finding } from '../model/types';

/** The stages that hand variables on, in order. A pipeline has either a mesh stage or the four before it. */
const STAGES = ['Vertex', 'TessellationControl', 'TessellationEvaluation', 'Geometry', 'MeshNV', 'MeshEXT', 'Fragment'];

interface Component {
  readonly variable: StageVariable;
  readonly slot: Slot;
}

/** Adds to the modules of one graphics pipeline what is found between each stage and the next. They may come in any order. */
export function checkPipeline<Report extends { readonly entryPoints: readonly EntryPointReport[] }>(
  modules: readonly Report[],
  disable?: readonly FindingId[],
): Report[] {
  const entryPoints = modules.flatMap((module) => module.entryPoints);
  const stages = STAGES.flatMap((stage) => {
    const own = entryPoints.filter((entry) => entry.stage === stage);
    if (own.length > 1) throw new InputError(`a pipeline has one ${stage} stage, but ${own.length} are given`);
    return own;
  });
  if (stages.length < 2) throw new InputError('a pipeline needs at least two stages that pass variables on');
  if (stages.slice(1).some(({ stage }) => stage.startsWith('Mesh')))
    throw new InputError('a mesh stage can only be followed by a fragment stage');
  const added = new Map(stages.map((stage): [EntryPointReport, Finding[]] => [stage, []]));
  stages.slice(1).forEach((consumer, index) => {
    const producer = stages[index];
    added.get(consumer)!.push(...mismatches(producer, consumer));
    added.get(producer)!.push(...unreadOutputs(producer, consumer));
  });
  return modules.map((module) => ({
    ...module,
    entryPoints: module.entryPoints.map((entry) => withFindings(entry, added.get(entry) ?? [], disable)),
  }));
}

function componentsOf({ location, component, count }: Slot): number[] {
  return Array.from({ length: count }, (_, i) => location * 4 + component + i);
}

function byComponent(variables: readonly StageVariable[]): Map<number, Component> {
  return new Map(
    variables.flatMap((variable) =>
      variable.slots.flatMap((slot) => componentsOf(slot).map((key) => [key, { variable, slot }])),
    ),
  );
}

function mismatches(producer: EntryPointReport, consumer: EntryPointReport): Finding[] {
  const provided = byComponent(producer.interface.outputs);
  const faultOf = (input: StageVariable, slot: Slot): string | undefined => {
    const sources = componentsOf(slot).map((key) => provided.get(key));
    const output = sources.find((source) => source)?.variable;
    const where = `at location ${slot.location}${slot.component ? `, component ${slot.component}` : ''}`;
    if (!output) return `${where}, where the ${producer.stage} stage has no output`;
    if (sources.some((source) => source?.slot.scalar !== slot.scalar))
      return `${where}, where the ${producer.stage} stage has ${output.type} ${output.name}`;
    const differing = ['Patch', 'PerPrimitiveEXT'].find(
      (name) => input.qualifiers.includes(name) !== output.qualifiers.includes(name),
    );
    return (
      differing && `${where}, and only one of it and ${output.name} of the ${producer.stage} stage is ${differing}`
    );
  };
  return consumer.interface.inputs.flatMap((input) => {
    const fault = input.slots.map((slot) => slot.isUsed && faultOf(input, slot)).find((text) => text);
    return fault ? finding('stage-mismatch', input.place, `Input ${input.type} ${input.name} is ${fault}.`) : [];
  });
}

function unreadOutputs(producer: EntryPointReport, consumer: EntryPointReport): Finding[] {
  const wanted = byComponent(consumer.interface.inputs);
  return producer.interface.outputs.flatMap(({ slots, place, name, qualifiers }) => {
    const unread = slots.filter((slot) => !componentsOf(slot).some((key) => wanted.get(key)?.slot.isUsed));
    if (unread.length === 0 || qualifiers.includes('XfbBuffer')) return [];
    const part =
      unread.length < slots.length ? `location ${unread.map(({ location }) => location).join(', ')} of ` : '';
    return finding('unread-output', place, `The ${consumer.stage} stage never reads ${part}${name}.`);
  });
}
