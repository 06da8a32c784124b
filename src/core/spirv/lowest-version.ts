import { HEADER_WORDS, Version } from './binary';
import { Definitions, operandStart, resultId } from './definitions';
import { Capability, Decoration, ExecutionModel, Kind, Op, StorageClass } from './generated/enums';
import { enumerantsIn, INSTRUCTIONS, isIdKind, OPERAND_KINDS, type GrammarEntry } from './grammar';
import { isFixedConstant, isSpecConstant, isVariable } from './opcodes';
import { CONTINUATION, Layout, OperandDecoder } from './operands';
import { decodeString } from './strings';

/** Extensions that are written against a later version than 1.0. The grammar does not say so. */
export const EXTENSION_VERSIONS: ReadonlyMap<string, Version> = new Map([
  ['SPV_KHR_vulkan_memory_model', Version.V1_3],
  ['SPV_QCOM_cooperative_matrix_conversion', Version.V1_3],
  ['SPV_EXT_mesh_shader', Version.V1_4],
  ['SPV_EXT_shader_invocation_reorder', Version.V1_4],
  ['SPV_KHR_workgroup_memory_explicit_layout', Version.V1_4],
  ['SPV_NV_cluster_acceleration_structure', Version.V1_4],
  ['SPV_NV_linear_swept_spheres', Version.V1_4],
  ['SPV_NV_shader_invocation_reorder', Version.V1_4],
  ['SPV_QCOM_image_processing', Version.V1_4],
  ['SPV_QCOM_image_processing2', Version.V1_4],
]);

/** The stages that could use OpControlBarrier before 1.3. */
export const BARRIER_STAGES: readonly ExecutionModel[] = [
  ExecutionModel.GLCompute,
  ExecutionModel.TessellationControl,
  ExecutionModel.Kernel,
  ExecutionModel.TaskNV,
  ExecutionModel.MeshNV,
];

const CAPABILITIES = OPERAND_KINDS[Kind.Capability].enumerants;

/** The first SPIR-V version that allows all that a module uses. */
export function lowestVersion(words: Uint32Array): Version {
  return new Requirements(words).lowestVersion();
}

function since(version: Version, isUsed: boolean): Version {
  return isUsed ? version : Version.V1_0;
}

class Requirements {
  private readonly definitions = new Definitions();
  private readonly decoder = new OperandDecoder(this.definitions);
  /** Where each id is defined. */
  private readonly offsets: (number | undefined)[] = [];
  private readonly extensions = new Set<string>();
  private readonly capabilities = new Set<Capability>();
  private readonly stages: ExecutionModel[] = [];
  /** The opcodes and enumerants in use that 1.0 lacks. */
  private readonly laterEntries = new Set<GrammarEntry>();

  constructor(private readonly words: Uint32Array) {}

  lowestVersion(): Version {
    const { words } = this;
    for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) this.collect(at);
    let version = Version.V1_0;
    for (const entry of this.laterEntries) if (!this.isExtended(entry)) version = Math.max(version, entry.minVersion);
    for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
      version = Math.max(version, this.versionBeyondGrammar(at, at + (words[at] >>> 16)));
    }
    return version;
  }

  private collect(at: number): void {
    const { words } = this;
    const op: Op = words[at] & 0xffff;
    const end = at + (words[at] >>> 16);
    const entry = INSTRUCTIONS.get(op);
    if (!entry) return;
    this.use(entry);
    this.definitions.add(entry, words, at);
    if (entry.hasResult) this.offsets[resultId(entry, words, at)] = at;
    if (op === Op.Extension) this.extensions.add(decodeString(words, at + 1, end));
    if (op === Op.Capability) this.capabilities.add(words[at + 1]);
    if (op === Op.EntryPoint) this.stages.push(words[at + 1]);

    const start = operandStart(entry, at);
    if (this.decoder.decode(entry, words, start, end) > Layout.Unknown) return;
    for (let i = start; i < end; i++) this.useOperand(this.decoder.kinds[i - start], words[i]);
  }

  private useOperand(kind: Kind, word: number): void {
    if (isIdKind(kind) || kind === CONTINUATION) return;
    for (const entry of enumerantsIn(kind, word)) this.use(entry);
  }

  private use(entry: GrammarEntry | undefined): void {
    if (entry && entry.minVersion > (Version.V1_0 as number)) this.laterEntries.add(entry);
  }

  /** Whether a declared extension gives the entry, itself or through a capability that joined the core with it. */
  private isExtended(entry: GrammarEntry): boolean {
    const isDeclared = ({ extensions }: GrammarEntry): boolean => extensions.some((name) => this.extensions.has(name));
    const enablers = entry.capabilities.flatMap((capability) => CAPABILITIES.get(capability) ?? []);
    return (
      isDeclared(entry) || enablers.some((enabler) => enabler.minVersion === entry.minVersion && isDeclared(enabler))
    );
  }

  /** What the specification's prose asks of one instruction. */
  private versionBeyondGrammar(at: number, end: number): Version {
    const { words } = this;
    const op: Op = words[at] & 0xffff;
    switch (op) {
      case Op.Extension:
        return EXTENSION_VERSIONS.get(decodeString(words, at + 1, end)) ?? Version.V1_0;
      case Op.ExtInstImport: {
        const isNonSemantic = decodeString(words, at + 2, end).startsWith('NonSemantic.');
        return since(Version.V1_6, isNonSemantic && !this.extensions.has('SPV_KHR_non_semantic_info'));
      }
      case Op.EntryPoint:
        return since(
          Version.V1_4,
          this.operandsOfKind(Kind.IdRef, at, end).some((id) => this.isVariableOutside(id)),
        );
      case Op.Decorate:
        return since(
          Version.V1_4,
          words[at + 2] === (Decoration.NonWritable as number) && this.isUnshared(words[at + 1]),
        );
      case Op.Select:
        return since(Version.V1_4, this.selectsWholeComposite(words[at + 1], words[at + 3]));
      case Op.ControlBarrier: {
        const isAllowed = this.stages.length === 0 || BARRIER_STAGES.some((stage) => this.stages.includes(stage));
        return since(Version.V1_3, !isAllowed);
      }
      case Op.Bitcast: {
        const sides = [this.opOf(words[at + 1]), this.opOf(this.wordOf(words[at + 3], 1))];
        const isAllowed = ['KHR', 'EXT'].some((vendor) => this.extensions.has(`SPV_${vendor}_physical_storage_buffer`));
        return since(Version.V1_5, sides.includes(Op.TypePointer) && sides.includes(Op.TypeVector) && !isAllowed);
      }
      case Op.CopyMemory:
      case Op.CopyMemorySized:
        return since(Version.V1_4, this.operandsOfKind(Kind.MemoryAccess, at, end).length > 1);
      case Op.SpecConstantOp: {
        const isAllowed = this.capabilities.has(Capability.Kernel) || this.extensions.has('SPV_AMD_gpu_shader_int16');
        return since(Version.V1_4, words[at + 3] === (Op.UConvert as number) && !isAllowed);
      }
      case Op.GroupNonUniformBroadcast:
      case Op.GroupNonUniformQuadBroadcast: {
        const lane = this.opOf(words[at + 5]);
        return since(Version.V1_5, !isFixedConstant(lane) && !isSpecConstant(lane));
      }
      default:
        return Version.V1_0;
    }
  }

  /** For an instruction without a result. */
  private operandsOfKind(kind: Kind, at: number, end: number): Uint32Array {
    const entry = INSTRUCTIONS.get(this.words[at] & 0xffff);
    const isReadable = entry && this.decoder.decode(entry, this.words, at + 1, end) <= Layout.Unknown;
    return this.words.subarray(at + 1, end).filter((_, i) => isReadable && this.decoder.kinds[i] === (kind as number));
  }

  /** Whether it is a variable outside the stage's inputs and outputs. */
  private isVariableOutside(id: number): boolean {
    const storage = this.storageOf(id);
    return storage !== undefined && storage !== StorageClass.Input && storage !== StorageClass.Output;
  }

  private isUnshared(id: number): boolean {
    const storage = this.storageOf(id);
    return storage === StorageClass.Function || storage === StorageClass.Private;
  }

  private selectsWholeComposite(type: number, condition: number): boolean {
    const op = this.opOf(type);
    if (op === Op.TypeVector) return this.opOf(this.wordOf(condition, 1)) === Op.TypeBool;
    return op === Op.TypeStruct || op === Op.TypeArray || op === Op.TypeMatrix;
  }

  private storageOf(id: number): StorageClass | undefined {
    return isVariable(this.opOf(id)) ? this.wordOf(id, 3) : undefined;
  }

  private opOf(id: number): Op {
    return this.wordOf(id, 0) & 0xffff;
  }

  /** A word of the instruction that defines an id; 0 if none does. */
  private wordOf(id: number, index: number): number {
    const at = this.offsets[id];
    return at === undefined ? 0 : this.words[at + index];
  }
}
