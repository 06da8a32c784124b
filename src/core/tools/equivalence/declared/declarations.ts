import { append } from '../../../base/maps';
import { InputSource, type InputValue, type Shader } from '../../../exec';
import { programOf } from '../../../exec/interpreter/specialize';
import { groupSizeOf } from '../../../exec/interpreter/state/launch';
import { hasVulkanModel } from '../../../exec/interpreter/state/manner';
import type { Program } from '../../../exec/interpreter/state/program';
import { toLiteral } from '../../../exec/resources/literals';
import { fullNameOf, stageOf, type Catalog } from '../../../exec/shader/catalog';
import type { Inst } from '../../../ir/handles';
import { BuiltIn, ExecutionModel, StorageClass } from '../../../spirv/generated/enums';
import { isVariable } from '../../../spirv/opcodes';
import { interfaceDifference, side, type Difference } from '../verdict/verdict';
import { changeOf, looseTraitsOf, traitStatedBy, type Trait } from './decorations';
import { lostInvarianceOf, type InvariantOutputs } from './invariance';
import { lostNonUniformOf } from './non-uniform';
import { otherValueOf, specConstantsOf } from './spec-constants';
import { partsOf, type Part } from './variables';

/** Any of these on an input makes a fragment shader run for each sample. */
const PER_SAMPLE = ['Sample', `BuiltIn ${BuiltIn.SampleId}`, `BuiltIn ${BuiltIn.SamplePosition}`];

/** The Vulkan memory model states these on each access, where runs compare them. */
const STATED_ON_ACCESSES = ['Coherent', 'Volatile'];

function traitDifference(output: string, a: readonly Trait[], b: readonly Trait[]): Difference | undefined {
  const change = changeOf(a, b);
  if (!change) return undefined;
  const [before, after] = change.map((trait, i) =>
    trait ? side(trait.text, trait.inst) : side(`no ${change[1 - i]!.text}`),
  );
  return interfaceDifference(output, before, after);
}

/** The interface of one entry point. */
class Interface {
  /** Several variables may show one place. */
  readonly places = new Map<string, Part[]>();
  readonly listed: readonly Part[];
  readonly used: readonly Part[];

  constructor(program: Program, cutShort: string[]) {
    const { ir, shader } = program;
    const isOfStage = (inst: Inst): boolean =>
      isVariable(ir.op(inst)) && [StorageClass.Input, StorageClass.Output].includes(ir.literal(inst, 0));
    const used = new Set(shader.variables);
    const unused = shader.entry.interface.map((id) => ir.def(id)).filter((inst) => isOfStage(inst) && !used.has(inst));
    this.used = shader.variables.flatMap((variable) => partsOf(program, variable, cutShort));
    this.listed = [...this.used, ...unused.flatMap((variable) => partsOf(program, variable, cutShort))];
    for (const part of this.listed) append(this.places, part.place, part);
  }
}

function variableDifferenceOf(a: Shader, b: Shader, ofA: Interface, ofB: Interface): Difference | undefined {
  const isOtherModel = hasVulkanModel(a.ir) !== hasVulkanModel(b.ir);
  const traitsOf = ({ traits }: Part): readonly Trait[] =>
    isOtherModel ? traits.filter(({ name }) => !STATED_ON_ACCESSES.includes(name)) : traits;
  for (const part of ofB.listed) {
    const changes = (ofA.places.get(part.place) ?? []).map((own) =>
      traitDifference(own.name ? `${own.name} (${own.place})` : own.place, traitsOf(own), traitsOf(part)),
    );
    if (changes.length > 0 && changes.every(Boolean)) return changes[0];
  }
  // It goes to the next stage although no code names it.
  const passed = ofA.listed.find(
    ({ place, traits }) => !ofB.places.has(place) && traits.some(({ name }) => name === 'PassthroughNV'),
  );
  return passed && interfaceDifference(passed.place, side('passed through', passed.variable), side('missing'));
}

function sampleRateDifferenceOf(a: Shader, ofA: Interface, ofB: Interface): Difference | undefined {
  if (a.entry.model !== ExecutionModel.Fragment) return undefined;
  const causeIn = (parts: readonly Part[]): Part | undefined =>
    parts.find(
      ({ place, traits }) => place.startsWith('the input') && traits.some(({ text }) => PER_SAMPLE.includes(text)),
    );
  const causes = [
    causeIn(ofB.listed) ? undefined : causeIn(ofA.used),
    causeIn(ofA.listed) ? undefined : causeIn(ofB.used),
  ];
  const [before, after] = causes.map((part) =>
    part ? side(`for each sample, because of ${part.name || part.place}`, part.variable) : side('for each fragment'),
  );
  return causes.some(Boolean) ? interfaceDifference('how often the shader runs', before, after) : undefined;
}

function specDifferenceOf(a: Shader, b: Shader): Difference | undefined {
  const ofB = specConstantsOf(b);
  for (const [at, own] of specConstantsOf(a)) {
    const other = ofB.get(at) ?? own;
    if (other.bits === own.bits && other.type.replace('i', 'u') === own.type.replace('i', 'u')) continue;
    const [before, after] = [own, other].map(({ type, bits, inst }) => side(`${type} ${toLiteral(bits, type)}`, inst));
    return interfaceDifference(`the default of ${at}`, before, after);
  }
  return undefined;
}

function sizeDifferenceOf(a: Shader, b: Shader): Difference | undefined {
  if (!a.hasEffects && !b.hasEffects) return undefined;
  const under = (values: InputValue[], output: string): Difference | undefined => {
    const [size, other] = [a, b].map((shader) =>
      groupSizeOf(programOf(shader, new InputSource({ values })))?.join(' x '),
    );
    return size === other ? undefined : interfaceDifference(output, side(size!), side(other!));
  };
  const constants = a.hasWorkgroup ? [...new Map([...specConstantsOf(b), ...specConstantsOf(a)])] : [];
  const values = constants.map(([at, constant], i) => otherValueOf(at, constant, i + 1));
  return (
    under([], 'the number of invocations') ??
    (values.length > 0 ? under(values, 'the number of invocations with other specialization constants') : undefined)
  );
}

function invarianceDifferenceOf(a: Shader, b: Shader, ofA: Interface, seen: InvariantOutputs): Difference | undefined {
  if (a.catalog.entries.length === 1) return undefined;
  const invariant = ofA.used.filter(({ traits }) => traits.some(({ name }) => name === 'Invariant'));
  const places = new Set(invariant.map(({ place }) => place));
  return places.size > 0 ? lostInvarianceOf(a, b, seen, (at) => places.has(`the output ${at}`)) : undefined;
}

/** What the second entry point declares otherwise than the first, which shows without comparing runs. */
export function declaredDifferenceOf(
  a: Shader,
  b: Shader,
  seen: InvariantOutputs,
  cutShort: string[],
): Difference | undefined {
  const [ofA, ofB] = [a, b].map((shader) => new Interface(programOf(shader), cutShort));
  const [modesOfA, modesOfB] = [a, b].map(({ ir, catalog, entry }) =>
    catalog.modesOf(entry).map((inst) => traitStatedBy(ir, inst)),
  );
  return (
    sizeDifferenceOf(a, b) ??
    traitDifference('an execution mode', modesOfA, modesOfB) ??
    specDifferenceOf(a, b) ??
    variableDifferenceOf(a, b, ofA, ofB) ??
    sampleRateDifferenceOf(a, ofA, ofB) ??
    traitDifference('a decoration', looseTraitsOf(a.ir), looseTraitsOf(b.ir)) ??
    lostNonUniformOf(a, b) ??
    invarianceDifferenceOf(a, b, ofA, seen)
  );
}

/** An entry point of the second module beyond those of the first. One that took another's place shows as missing. */
export function extraEntryOf(a: Catalog, b: Catalog): Difference | undefined {
  const extra = b.entries.length > a.entries.length && b.entries.find((entry) => !a.named(fullNameOf(entry)));
  return extra
    ? interfaceDifference(`the entry point ${extra.name}`, side('missing'), side(stageOf(extra), extra.inst))
    : undefined;
}
