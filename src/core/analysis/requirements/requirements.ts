import { hasUnknownCapability, impliedBy } from '../../ir/capabilities';
import { NO_INST, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { Version } from '../../spirv/binary';
import { Capability, Kind, Op } from '../../spirv/generated/enums';
import {
  enumerantName,
  enumerantsIn,
  INSTRUCTIONS,
  isKnownExtension,
  OPERAND_KINDS,
  type GrammarEntry,
} from '../../spirv/grammar';
import { isExtInst } from '../../spirv/opcodes';
import { CONTINUATION, leadingIdCount, OperandDecoder } from '../../spirv/operands';
import { ProseNeeds, SUBGROUP_SCOPE } from './prose';

const CAPABILITIES = OPERAND_KINDS[Kind.Capability].enumerants;

/** The capabilities of which every need is in the grammar or in `ProseNeeds`, so that finding none proves something. */
const FULLY_KNOWN = new RegExp(
  '^(Float(16|64)|Int(8|16|64)|Int64Atomics|Geometry|Tessellation|GeometryStreams|TransformFeedback|MultiView|' +
    'MultiViewport|(Clip|Cull)Distance|SampleRateShading|InputAttachment|SparseResidency|MinLod|ImageQuery|' +
    'ImageGatherExtended|DerivativeControl|InterpolationFunction|DrawParameters|DeviceGroup|(Sampled|Image)(1D|Buffer|Rect|CubeArray)|' +
    'StorageImage(Multisample|ExtendedFormats|(Read|Write)WithoutFormat)|ImageMSArray|GroupNonUniform[A-Z][a-z]+(Relative)?|' +
    'GroupNonUniform|Subgroup(Ballot|Vote)KHR|Groups|ShaderNonUniform|RuntimeDescriptorArray|Ray(Query|Tracing)KHR|ShaderClockKHR|' +
    'DemoteToHelperInvocation|StencilExportEXT|Fragment(Barycentric|ShadingRate)KHR|MeshShadingEXT|CooperativeMatrixKHR|' +
    '(UniformAnd)?StorageBuffer(8|16)BitAccess|StoragePushConstant(8|16)|StorageInputOutput16|QuadControlKHR|' +
    'FragmentShader\\w+InterlockEXT|ComputeDerivativeGroup\\w+|GroupNonUniformPartitionedEXT|PhysicalStorageBufferAddresses|' +
    'Denorm(Preserve|FlushToZero)|SignedZeroInfNanPreserve|RoundingModeRT[EZ])$',
);

/** A capability or an extension that a module declares. */
export interface Declared {
  readonly inst: Inst;
  readonly name: string;
  /** `unknown` where what needs it is not something that the analysis can see. */
  readonly status: 'needed' | 'unused' | 'unknown';
  /** The first instruction that needs it, or NO_INST. */
  readonly needer: Inst;
}

/** What the module declares, and the first instruction that needs each. All that is `unused` can go at once. */
export function declaredRequirementsOf(ir: Module): { capabilities: Declared[]; extensions: Declared[] } {
  const declarations = ir.section(Section.Capabilities).filter((inst) => ir.op(inst) === Op.Capability);
  const extensionInsts = ir.section(Section.Extensions).filter((inst) => ir.op(inst) === Op.Extension);
  const needs = new Needs(ir, new Set(declarations.map((inst) => ir.literal(inst, 0))));
  // What is newer than the grammar may need anything.
  const isOpen = hasUnknownCapability(ir) || extensionInsts.some((inst) => isNewExtension(ir.string(inst, 0)));
  const judge = (inst: Inst, name: string, needer: Inst | undefined, isKnown: boolean): Declared => ({
    inst,
    name,
    status: needer ? 'needed' : isKnown && !isOpen ? 'unused' : 'unknown',
    needer: needer ?? NO_INST,
  });

  const capabilities = declarations.map((inst) => {
    const capability: Capability = ir.literal(inst, 0);
    const name = enumerantName(Kind.Capability, capability);
    const result = judge(inst, name, needs.capabilities.get(capability), FULLY_KNOWN.test(name));
    for (const kept of result.status === 'unused' ? [] : impliedBy([capability]))
      needs.addExtensionsOf(result.needer || inst, CAPABILITIES.get(kept));
    return result;
  });
  const extensions = extensionInsts.map((inst) => {
    const name = ir.string(inst, 0);
    return judge(inst, name, needs.extensions.get(name), isFullyKnownExtension(name));
  });
  return { capabilities, extensions };
}

/** These bring nothing that the grammar could list. */
const WITHOUT_GRAMMAR = /^SPV_(KHR_non_semantic_info|GOOGLE_|AMD_|VALIDATOR_)/;

function isNewExtension(name: string): boolean {
  return !isKnownExtension(name) && !WITHOUT_GRAMMAR.test(name);
}

function isFullyKnownExtension(extension: string): boolean {
  return CAPABILITIES.all().some(({ name, extensions }) => extensions.includes(extension) && FULLY_KNOWN.test(name));
}

class Needs {
  readonly capabilities = new Map<Capability, Inst>();
  readonly extensions = new Map<string, Inst>();
  /** Needs that any one giver meets, so that they wait until it is known which are needed anyway. */
  private readonly waiting = new Map<string, [Inst, readonly Capability[]]>();

  constructor(
    private readonly ir: Module,
    private readonly declared: ReadonlySet<Capability>,
  ) {
    for (const [entry, inst] of firstUsesOfGrammar(ir)) {
      // An operand such as MakePointerVisible brings a scope of its own.
      if (!entry.category && entry.operands.some(({ kind }) => kind === Kind.IdScope)) this.wait(inst, SUBGROUP_SCOPE);
      // Ray queries and ray pipelines share their acceleration structures, each under its own extension.
      if ([Capability.RayQueryKHR, Capability.RayTracingKHR].every((own) => entry.capabilities.includes(own))) {
        this.wait(inst, entry.capabilities);
      } else {
        this.add(inst, entry.capabilities);
        this.addExtensionsOf(inst, entry);
      }
    }
    const prose = new ProseNeeds(ir);
    for (const inst of ir.instructions()) {
      for (const anyOf of prose.of(inst)) this.add(inst, anyOf);
      INSTRUCTIONS.get(ir.op(inst))?.operands.forEach(({ kind }, i) => {
        if (kind === Kind.IdScope) this.wait(inst, prose.ofScope(ir.arg(inst, i)));
      });
      if (ir.op(inst) === Op.ExtInstImport)
        this.addExtension(inst, ir.string(inst, 0).replace(/^NonSemantic\..*/s, 'SPV_KHR_non_semantic_info'));
    }
    for (const [inst, anyOf] of this.waiting.values()) {
      const givers = [...declared].filter((own) => anyOf.some((wanted) => impliedBy([own]).has(wanted)));
      if (givers.length > 0 && !givers.some((giver) => this.capabilities.has(giver)))
        this.capabilities.set(givers.find((giver) => anyOf.includes(giver)) ?? givers[0], inst);
    }
  }

  /** None is needed for what has since joined the core. */
  addExtensionsOf(inst: Inst, entry: GrammarEntry | undefined): void {
    if (!entry || (entry.minVersion > (Version.V1_0 as number) && entry.minVersion <= this.ir.version)) return;
    for (const name of entry.extensions) this.addExtension(inst, name);
  }

  private addExtension(inst: Inst, name: string): void {
    if (!this.extensions.has(name)) this.extensions.set(name, inst);
  }

  /** Where the grammar takes any of several, a client API may insist on one, so all count. */
  private add(inst: Inst, anyOf: readonly Capability[]): void {
    const direct = anyOf.filter((capability) => this.declared.has(capability));
    for (const capability of direct) if (!this.capabilities.has(capability)) this.capabilities.set(capability, inst);
    if (direct.length === 0) this.wait(inst, anyOf);
  }

  private wait(inst: Inst, anyOf: readonly Capability[]): void {
    if (anyOf.length > 0 && !this.waiting.has(anyOf.join())) this.waiting.set(anyOf.join(), [inst, anyOf]);
  }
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
