import { BuiltIn, ExecutionModel as Model, Kind } from '../../spirv/generated/enums';
import { enumerantName } from '../../spirv/grammar';
import { assemble } from '../../spirv/text/assembler';
import { FLOAT, type BuiltInPort, type LocatedPort, type Port, type Scalar } from './ports';

/** One shader of a pipeline. */
export interface StageCode {
  readonly model: Model;
  readonly entryName: string;
  readonly words: Uint32Array;
}

type Link = LocatedPort | BuiltInPort;

/** Where a port has a value for each vertex or primitive: how many there are, and the one to touch. */
export interface Element {
  readonly length: number;
  readonly index: string;
}

export const UINT = { kind: 'uint', bits: 32 } as const;

/**
 * Writes a shader that stands beside the user's. A driver links stages, and drops or folds whatever the other side does
 * not read or gives a constant. So every value that is written here differs, and every value that is read counts.
 */
export class StageWriter {
  private readonly capabilities = new Set(['Shader']);
  private readonly extensions = new Set<string>();
  private readonly modes: string[] = [];
  private readonly decorations: string[] = [];
  /** The id of each type and constant, by its instruction. */
  private readonly declared = new Map<string, string>();
  private readonly globals: string[] = [];
  private readonly variables: string[] = [];
  private readonly body: string[] = [];
  private idCount = 0;

  constructor(private readonly model: Model) {}

  require(capability: string, extension?: string): void {
    this.capabilities.add(capability);
    if (extension) this.extensions.add(extension);
  }

  addModes(...modes: readonly string[]): void {
    this.modes.push(...modes);
  }

  declare(instruction: string): string {
    if (!this.declared.has(instruction)) this.declared.set(instruction, this.define(this.globals, instruction));
    return this.declared.get(instruction)!;
  }

  type({ kind, bits }: Scalar, count = 1): string {
    if (bits !== 32) this.require(`${kind === 'float' ? 'Float' : 'Int'}${bits}`);
    const scalar = this.declare(
      kind === 'float' ? `OpTypeFloat ${bits}` : `OpTypeInt ${bits} ${kind === 'int' ? 1 : 0}`,
    );
    return count === 1 ? scalar : this.declare(`OpTypeVector ${scalar} ${count}`);
  }

  constant(value: number): string {
    return this.declare(`OpConstant ${this.type(UINT)} ${value}`);
  }

  variable(storage: string, type: string, ...decorations: readonly string[]): string {
    const id = this.define(this.globals, `OpVariable ${this.declare(`OpTypePointer ${storage} ${type}`)} ${storage}`);
    this.variables.push(id);
    this.decorations.push(...decorations.map((decoration) => `OpDecorate ${id} ${decoration}`));
    return id;
  }

  value(instruction: string): string {
    return this.define(this.body, instruction);
  }

  statement(instruction: string): void {
    this.body.push(instruction);
  }

  /** Of a vector, the first component. */
  readBuiltIn(name: string, scalar: Scalar, count = 1): string {
    const type = this.type(scalar, count);
    const whole = this.value(`OpLoad ${type} ${this.variable('Input', type, `BuiltIn ${name}`)}`);
    return count === 1 ? whole : this.value(`OpCompositeExtract ${this.type(scalar)} ${whole} 0`);
  }

  /** Gives each component its own multiple of `seed`, an unsigned integer. */
  write(ports: readonly Link[], seed: string, element?: Element): void {
    for (const port of ports) {
      const parts = Array.from({ length: port.count }, () => {
        const product = this.value(`OpIMul ${this.type(UINT)} ${seed} ${this.constant(2 * this.idCount + 1)}`);
        return this.convert(product, UINT, port);
      });
      const isComposite = port.isArray === true || port.count > 1;
      const whole = isComposite ? this.value(`OpCompositeConstruct ${this.typeOf(port)} ${parts.join(' ')}`) : parts[0];
      this.statement(`OpStore ${this.pointerTo(port, 'Output', element)} ${whole}`);
    }
  }

  /** Hashes `seed`, a float, with every component into `result`. In floats, a zero or a NaN would swallow the others. */
  read(ports: readonly Link[], seed: string, result: Link, element?: Element): void {
    const uint = this.type(UINT);
    const factor = this.value(`OpBitcast ${uint} ${seed}`);
    let hash = factor;
    for (const port of ports) {
      const whole = this.value(`OpLoad ${this.typeOf(port)} ${this.pointerTo(port, 'Input', element)}`);
      for (let at = 0; at < port.count; at++) {
        const isComposite = port.isArray === true || port.count > 1;
        const part = isComposite ? this.value(`OpCompositeExtract ${this.type(port)} ${whole} ${at}`) : whole;
        const product = this.value(`OpIMul ${uint} ${hash} ${factor}`);
        hash = this.value(`OpIAdd ${uint} ${product} ${this.convert(part, port, UINT)}`);
      }
    }
    const float = this.convert(hash, UINT, FLOAT);
    const whole = this.value(`OpCompositeConstruct ${this.typeOf(result)} ${`${float} `.repeat(result.count)}`);
    this.statement(`OpStore ${this.pointerTo(result, 'Output')} ${whole}`);
  }

  finish(terminator = 'OpReturn'): StageCode {
    const result = this.declare('OpTypeVoid');
    const signature = this.declare(`OpTypeFunction ${result}`);
    const lines = [
      ...[...this.capabilities].map((name) => `OpCapability ${name}`),
      ...[...this.extensions].map((name) => `OpExtension "${name}"`),
      'OpMemoryModel Logical GLSL450',
      `OpEntryPoint ${enumerantName(Kind.ExecutionModel, this.model)} %main "main" ${this.variables.join(' ')}`,
      ...this.modes.map((mode) => `OpExecutionMode %main ${mode}`),
      ...this.decorations,
      ...this.globals,
      `%main = OpFunction ${result} None ${signature}`,
      '%entry = OpLabel',
      ...this.body,
      terminator,
      'OpFunctionEnd',
    ];
    return { model: this.model, entryName: 'main', words: assemble(lines.join('\n'), { targetEnv: 'spv1.4' }).words };
  }

  private define(section: string[], instruction: string): string {
    const id = `%v${this.idCount++}`;
    section.push(`${id} = ${instruction}`);
    return id;
  }

  private arrayOf(type: string, length: number): string {
    return this.declare(`OpTypeArray ${type} ${this.constant(length)}`);
  }

  private typeOf(port: Port): string {
    return port.isArray ? this.arrayOf(this.type(port), port.count) : this.type(port, port.count);
  }

  /** One of the two is a 32-bit unsigned integer. */
  private convert(value: string, from: Scalar, to: Scalar): string {
    if (from.kind === to.kind && from.bits === to.bits) return value;
    const ofIntegers = from.bits === to.bits ? 'OpBitcast' : to.kind === 'int' ? 'OpSConvert' : 'OpUConvert';
    const op = to.kind === 'float' ? 'OpConvertUToF' : from.kind === 'float' ? 'OpConvertFToU' : ofIntegers;
    return this.value(`${op} ${this.type(to)} ${value}`);
  }

  private pointerTo(port: Link, storage: 'Input' | 'Output', element?: Element): string {
    if (port.bits === 16) this.require('StorageInputOutput16');
    const decorations =
      'builtIn' in port ? [this.builtInDecoration(port)] : [`Location ${port.location}`, `Component ${port.component}`];
    if (port.rate !== 'vertex') decorations.push(port.rate === 'patch' ? 'Patch' : 'PerPrimitiveEXT');
    const canInterpolate = port.kind === 'float' && port.bits < 64;
    if (this.model === Model.Fragment && storage === 'Input' && !canInterpolate) decorations.push('Flat');
    const type = this.typeOf(port);
    if (!element || port.rate === 'patch') return this.variable(storage, type, ...decorations);
    const array = this.variable(storage, this.arrayOf(type, element.length), ...decorations);
    return this.value(`OpAccessChain ${this.declare(`OpTypePointer ${storage} ${type}`)} ${array} ${element.index}`);
  }

  private builtInDecoration({ builtIn }: BuiltInPort): string {
    const name = enumerantName(Kind.BuiltIn, builtIn);
    if (builtIn === BuiltIn.ClipDistance || builtIn === BuiltIn.CullDistance) this.require(name);
    if (builtIn === BuiltIn.PointSize && this.capabilities.has('Tessellation')) this.require('TessellationPointSize');
    if (builtIn === BuiltIn.Layer || builtIn === BuiltIn.ViewportIndex)
      this.require('ShaderViewportIndexLayerEXT', 'SPV_EXT_shader_viewport_index_layer');
    return `BuiltIn ${name}`;
  }
}
