// Reduces a module's report, of this version or an earlier one, to what a baseline compares.
import type { EntryPointReport, Finding, Place } from '../../../../core/tools/report/model/types';
import type { MeasuredEntry } from '../formats/results';
import type { KnownModule, Trace } from '../formats/baseline';

/** They stand with whichever entry point comes first. */
const OF_MODULE: readonly string[] = ['unused-binding', 'unused-capability', 'wasteful-padding'];
/** It stands at the first such instruction of a function, which any edit may change. */
const OF_FUNCTION = '64-bit-arithmetic';

const withoutIds = (text: string): string => text.replace(/[%_]\d+/g, '%');

function given(name: string | undefined): string | undefined {
  return name === undefined || /^[%_]?\d*$/.test(name) ? undefined : name;
}

export function keyOfEntry({ stage, name }: Pick<EntryPointReport, 'stage' | 'name'>): string {
  return `${stage} ${name}`;
}

function variablesOf({ interface: shader }: EntryPointReport): { place: Place; address: string; type: string }[] {
  return [
    ...shader.descriptors.map(({ place, set, binding, kind }) => ({ place, address: `${set}.${binding}`, type: kind })),
    ...(['inputs', 'outputs'] as const).flatMap((side) =>
      shader[side].map(({ place, slots, builtIn, type }) => {
        const slot = slots.at(0);
        return { place, address: `${side} ${slot ? `${slot.location}.${slot.component}` : builtIn}`, type };
      }),
    ),
  ];
}

function countOf({ id, reason }: Finding): number {
  const others = id.startsWith('loop-invariant-') ? /(one|\d+) other/.exec(reason)?.[1] : undefined;
  return 1 + (others === 'one' ? 1 : Number(others ?? 0));
}

/** In the order of the findings. */
function tracesOf(entry: EntryPointReport): Trace[] {
  const addresses = new Map(variablesOf(entry).map(({ place, address }) => [place.uid, address]));
  return entry.findings.map((finding) => {
    const { id, place, reason, expression, chain, fingerprint, resource } = finding;
    const cause = chain.at(-1)?.place;
    const isInOwn = place.functionId === undefined || place.functionId === entry.place.resultId;
    const where = {
      id,
      owner: OF_MODULE.includes(id) ? '' : keyOfEntry(entry),
      function: isInOwn ? '' : given(place.function),
      count: countOf(finding),
    };
    if (id === OF_FUNCTION) return { ...where, opcode: '', reason: '' };
    return {
      ...where,
      opcode: place.opcode,
      name: given(place.name),
      address: addresses.get(place.uid),
      reason: withoutIds(reason),
      expression: expression && withoutIds(expression),
      cause: cause && `${cause.opcode} ${given(cause.name) ?? ''}`,
      fingerprint,
      resource: resource && { ...resource, name: given(resource.name) ?? '' },
    };
  });
}

export function digestOf(file: string, folder: string | undefined, entryPoints: readonly MeasuredEntry[]): KnownModule {
  return {
    file,
    folder,
    signature: entryPoints.flatMap((entry) => [
      keyOfEntry(entry),
      ...variablesOf(entry).map(({ address, type }) => `${address} ${withoutIds(type)}`),
    ]),
    entries: entryPoints.map(({ metrics, cost: { unknownLoops, unbounded }, gpu, ...entry }) => ({
      key: keyOfEntry(entry),
      metrics,
      cost: { unknownLoops, unbounded },
      gpu: gpu && { target: gpu.target, metrics: gpu.metrics },
    })),
    traces: entryPoints.flatMap(tracesOf),
  };
}
