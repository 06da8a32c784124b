import { impliedBy } from '../../../ir/capabilities';
import { NO_INST, type Id, type Inst } from '../../../ir/handles';
import { imageTypeOf, isStorageImage } from '../../../ir/image-types';
import type { Module } from '../../../ir/module';
import { Section } from '../../../ir/sections';
import { bitWidthOf } from '../../../ir/types';
import { dataTypeOf } from '../../../semantics/pointers';
import { Capability, Kind, Op } from '../../../spirv/generated/enums';
import { enumerantName, enumerantsIn, INSTRUCTIONS, OPERAND_KINDS, type GrammarEntry } from '../../../spirv/grammar';
import { isExtInst, isVariable } from '../../../spirv/opcodes';
import { CONTINUATION, leadingIdCount, OperandDecoder } from '../../../spirv/operands';
import type { Capabilities, Requirement } from '../model/interface-types';
import type { Places } from '../places/places';

const CAPABILITIES = OPERAND_KINDS[Kind.Capability].enumerants;

/** The capabilities of which every need is in the grammar or in `needsByProse`, so that finding none proves something. */
const FULLY_KNOWN = new RegExp(
  '^(Float(16|64)|Int(8|16|64)|Int64Atomics|Geometry|Tessellation|GeometryStreams|TransformFeedback|MultiView|' +
    'MultiViewport|(Clip|Cull)Distance|SampleRateShading|InputAttachment|SparseResidency|MinLod|ImageQuery|' +
    'ImageGatherExtended|DerivativeControl|InterpolationFunction|DrawParameters|DeviceGroup|(Sampled|Image)(1D|Buffer|Rect|CubeArray)|' +
    'StorageImage(Multisample|ExtendedFormats|(Read|Write)WithoutFormat)|ImageMSArray|GroupNonUniform[A-Z][a-z]+(Relative)?|' +
    'GroupNonUniform|Subgroup(Ballot|Vote)KHR|Groups|ShaderNonUniform|RuntimeDescriptorArray|Ray(Query|Tracing)KHR|ShaderClockKHR|' +
    'DemoteToHelperInvocation|StencilExportEXT|Fragment(Barycentric|ShadingRate)KHR|MeshShadingEXT|CooperativeMatrixKHR|' +
    '(UniformAnd)?StorageBuffer(8|16)BitAccess|StoragePushConstant(8|16)|StorageInputOutput16)$',
);

const BY_WIDTH: Readonly<Partial<Record<number, readonly Capability[]>>> = {
  8: [
    Capability.StorageBuffer8BitAccess,
    Capability.UniformAndStorageBuffer8BitAccess,
    Capability.StoragePushConstant8,
  ],
  16: [
    Capability.StorageBuffer16BitAccess,
    Capability.UniformAndStorageBuffer16BitAccess,
    Capability.StoragePushConstant16,
    Capability.StorageInputOutput16,
  ],
};

/** What the module declares, and the first instruction that needs each. */
export function requirementsOf(places: Places): Capabilities {
  const { ir } = places;
  const declarations = ir.section(Section.Capabilities).filter((inst) => ir.op(inst) === Op.Capability);
  const declared = new Set(declarations.map((inst): Capability => ir.literal(inst, 0)));
  const implied = new Map([...declared].map((capability) => [capability, impliedBy([capability])]));
  const needers = new Map<Capability, Inst>();
  const extensionNeeders = new Map<string, Inst>();
  const indirect: [Inst, readonly Capability[]][] = [];
  const need = (inst: Inst, anyOf: readonly Capability[]): void => {
    const direct = anyOf.filter((capability) => declared.has(capability));
    for (const capability of direct) if (!needers.has(capability)) needers.set(capability, inst);
    if (direct.length === 0 && anyOf.length > 0) indirect.push([inst, anyOf]);
  };
  const needExtension = (inst: Inst, name: string): unknown =>
    extensionNeeders.has(name) || extensionNeeders.set(name, inst);
  for (const [entry, inst] of firstUsesOfGrammar(ir)) {
    need(inst, entry.capabilities);
    for (const name of entry.extensions) needExtension(inst, name);
  }
  for (const inst of ir.instructions()) {
    for (const anyOf of needsByProse(ir, inst)) need(inst, anyOf);
    if (ir.op(inst) === Op.ExtInstImport)
      needExtension(inst, ir.string(inst, 0).replace(/^NonSemantic\..*/s, 'SPV_KHR_non_semantic_info'));
  }
  // What is only implied takes the first capability that gives it, unless one that is needed anyway does.
  for (const [inst, anyOf] of indirect) {
    const givers = [...declared].filter((own) => anyOf.some((wanted) => implied.get(own)!.has(wanted)));
    if (givers.length > 0 && !givers.some((giver) => needers.has(giver))) needers.set(givers[0], inst);
  }

  const requirement = (inst: Inst, name: string, needer: Inst | undefined, isKnown: boolean): Requirement => ({
    name,
    place: places.of(inst),
    status: needer ? 'needed' : isKnown ? 'unused' : 'unknown',
    neededBy: needer && places.of(needer),
  });
  const givenByUnused = new Set<string>();
  const capabilities = declarations.map((inst) => {
    const capability: Capability = ir.literal(inst, 0);
    const name = enumerantName(Kind.Capability, capability);
    const result = requirement(inst, name, needers.get(capability), FULLY_KNOWN.test(name));
    for (const extension of CAPABILITIES.get(capability)?.extensions ?? []) {
      if (result.status === 'unused') givenByUnused.add(extension);
      else needExtension(needers.get(capability) ?? inst, extension);
    }
    return result;
  });
  const extensions = ir
    .section(Section.Extensions)
    .filter((inst) => ir.op(inst) === Op.Extension)
    .map((inst) => {
      const name = ir.string(inst, 0);
      return requirement(inst, name, extensionNeeders.get(name), givenByUnused.has(name));
    });
  return { capabilities, extensions };
}

/** The opcodes, extended instructions and enumerants in use. */
function firstUsesOfGrammar(ir: Module): Map<GrammarEntry, Inst> {
  const uses = new Map<GrammarEntry, Inst>();
  const decoder = new OperandDecoder({
    selectorWords: () => 1,
    extendedSet: (set) => ir.importedSet(set as Id)?.instructions,
  });
  let inst = NO_INST;
  const use = (entry: GrammarEntry | undefined): unknown => !entry || uses.has(entry) || uses.set(entry, inst);
  while ((inst = ir.next(inst))) {
    const op = ir.op(inst);
    const entry = INSTRUCTIONS.get(op)!;
    if (op === Op.Capability) continue;
    use(entry);
    if (isExtInst(op)) use(ir.importedSet(ir.arg(inst, 0))?.instructions?.get(ir.literal(inst, 1)));
    if (isExtInst(op) || op === Op.Switch || op === Op.Name || leadingIdCount(entry, ir.argCount(inst)) >= 0) continue;
    const words = ir.args(inst);
    decoder.decode(entry, words, 0, words.length);
    words.forEach((word, i) => {
      const kind: Kind = decoder.kinds[i];
      if (kind !== CONTINUATION) enumerantsIn(kind, word).forEach(use);
    });
  }
  return uses;
}

function named(...names: string[]): Capability[][] {
  return names.map((name) => [CAPABILITIES.named(name)?.value ?? []].flat());
}

/** What the specification asks only in words. Each list is of alternatives. */
function needsByProse(ir: Module, inst: Inst): (readonly Capability[])[] {
  const op = ir.op(inst);
  if (op === Op.TypeInt || op === Op.TypeFloat) {
    const width = ir.literal(inst, 0);
    return [...named(`${op === Op.TypeInt ? 'Int' : 'Float'}${width}`), BY_WIDTH[width] ?? []];
  }
  if (op === Op.TypeImage) {
    const image = imageTypeOf(ir, ir.id(inst))!;
    const { dim, isArrayed, isMultisampled } = image;
    const isStorage = isStorageImage(image);
    const shape = named(`${isStorage ? 'Image' : 'Sampled'}${dim.replace('Cube', isArrayed ? 'CubeArray' : '')}`);
    const isBoth = isMultisampled && isArrayed;
    return [
      ...shape,
      ...named(isStorage && isMultisampled ? 'StorageImageMultisample' : '', isBoth ? 'ImageMSArray' : ''),
    ];
  }
  if (op === Op.ImageRead || op === Op.ImageSparseRead || op === Op.ImageWrite) {
    const image = imageTypeOf(ir, ir.typeOf(ir.arg(inst, 0)));
    const lacksFormat = image && isStorageImage(image) && !image.hasFormat;
    return lacksFormat ? named(`StorageImage${op === Op.ImageWrite ? 'Write' : 'Read'}WithoutFormat`) : [];
  }
  if (op >= Op.AtomicLoad && op <= Op.AtomicXor) {
    return bitWidthOf(ir, ir.type(inst) || ir.typeOf(ir.arg(inst, 3))) === 64 ? [[Capability.Int64Atomics]] : [];
  }
  return isVariable(op) && ir.opOf(dataTypeOf(ir, ir.id(inst))) === Op.TypeRuntimeArray
    ? [[Capability.RuntimeDescriptorArray]]
    : [];
}
