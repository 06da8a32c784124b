import { getOrAdd } from '../../base/maps';
import { BuiltIn, ExecutionModel as Model, Kind } from '../../spirv/generated/enums';
import { enumerantName } from '../../spirv/grammar';
import { assemble } from '../../spirv/text/assembler';
import { UINT, vectorOf, type Port, type Scalar, type Shape } from './ports';

/** One shader of a pipeline. */
export interface StageCode {
  readonly model: Model;
  readonly entryName: string;
  readonly words: Uint32Array;
}

/** Where a port has a value for each vertex or primitive: how many there are, and the one to touch. */
export interface Element {
  readonly length: number;
  readonly index: string;
}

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
  private readonly structs = new Map<Shape, string>();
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

  type(shape: Shape): string {
    if ('members' in shape) return getOrAdd(this.structs, shape, () => this.struct(shape));
    if ('element' in shape) {
      const count = shape.kind === 'Array' ? this.constant(shape.count) : shape.count;
      return this.declare(`OpType${shape.kind} ${this.type(shape.element)} ${count}`);
    }
    const { kind, bits } = shape;
    if (bits !== 32) this.require(`${kind === 'float' ? 'Float' : 'Int'}${bits}`);
    if (bits === 16) this.require('StorageInputOutput16');
    return this.declare(kind === 'float' ? `OpTypeFloat ${bits}` : `OpTypeInt ${bits} ${kind === 'int' ? 1 : 0}`);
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
    const type = this.type(count === 1 ? scalar : vectorOf(scalar, count));
    const whole = this.value(`OpLoad ${type} ${this.variable('Input', type, `BuiltIn ${name}`)}`);
    return count === 1 ? whole : this.value(`OpCompositeExtract ${this.type(scalar)} ${whole} 0`);
  }

  /** Gives each component its own multiple of `seed`, an unsigned integer. */
  write(ports: readonly Port[], seed: string, element?: Element): void {
    const multiple = (): string =>
      this.value(`OpIMul ${this.type(UINT)} ${seed} ${this.constant(2 * this.idCount + 1)}`);
    for (const port of ports)
      this.statement(`OpStore ${this.pointerTo(port, 'Output', element)} ${this.compose(port.shape, multiple)}`);
  }

  /** Hashes `seed`, a float, with every component into `result`. In floats, a zero or a NaN would swallow the others. */
  read(ports: readonly Port[], seed: string, result: Port, element?: Element): void {
    const uint = this.type(UINT);
    const factor = this.value(`OpBitcast ${uint} ${seed}`);
    let hash = factor;
    for (const port of ports) {
      const whole = this.value(`OpLoad ${this.type(port.shape)} ${this.pointerTo(port, 'Input', element)}`);
      for (const { scalar, path } of scalarsOf(port.shape)) {
        const part = path ? this.value(`OpCompositeExtract ${this.type(scalar)} ${whole}${path}`) : whole;
        const product = this.value(`OpIMul ${uint} ${hash} ${factor}`);
        hash = this.value(`OpIAdd ${uint} ${product} ${this.convert(part, scalar, UINT)}`);
      }
    }
    this.statement(`OpStore ${this.pointerTo(result, 'Output')} ${this.compose(result.shape, () => hash)}`);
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

  private struct({ members, isBlock }: Shape & { kind: 'Struct' }): string {
    const id = this.define(this.globals, `OpTypeStruct ${members.map(({ shape }) => this.type(shape)).join(' ')}`);
    if (isBlock) this.decorations.push(`OpDecorate ${id} Block`);
    for (const [index, { decorations }] of members.entries())
      this.decorations.push(...decorations.map((decoration) => `OpMemberDecorate ${id} ${index} ${decoration}`));
    return id;
  }

  /** From an unsigned integer for each component. */
  private compose(shape: Shape, next: () => string): string {
    if ('bits' in shape) return this.convert(next(), UINT, shape);
    const parts = partsOf(shape).map((part) => this.compose(part, next));
    return this.value(`OpCompositeConstruct ${this.type(shape)} ${parts.join(' ')}`);
  }

  /** One of the two is a 32-bit unsigned integer. */
  private convert(value: string, from: Scalar, to: Scalar): string {
    if (from.kind === to.kind && from.bits === to.bits) return value;
    const ofIntegers = from.bits === to.bits ? 'OpBitcast' : to.kind === 'int' ? 'OpSConvert' : 'OpUConvert';
    const op = to.kind === 'float' ? 'OpConvertUToF' : from.kind === 'float' ? 'OpConvertFToU' : ofIntegers;
    return this.value(`${op} ${this.type(to)} ${value}`);
  }

  private pointerTo(
    { shape, rate, builtIn, decorations: own }: Port,
    storage: 'Input' | 'Output',
    element?: Element,
  ): string {
    const decorations = builtIn === undefined ? [...own] : [this.builtInDecoration(builtIn)];
    if (builtIn !== undefined && rate !== 'vertex') decorations.push(rate === 'patch' ? 'Patch' : 'PerPrimitiveEXT');
    const canInterpolate = scalarsOf(shape).every(({ scalar }) => scalar.kind === 'float' && scalar.bits < 64);
    if (this.model === Model.Fragment && storage === 'Input' && !canInterpolate) decorations.push('Flat');
    const type = this.type(shape);
    if (!element || rate === 'patch') return this.variable(storage, type, ...decorations);
    const array = this.variable(
      storage,
      this.type({ kind: 'Array', element: shape, count: element.length }),
      ...decorations,
    );
    return this.value(`OpAccessChain ${this.declare(`OpTypePointer ${storage} ${type}`)} ${array} ${element.index}`);
  }

  private builtInDecoration(builtIn: BuiltIn): string {
    const name = enumerantName(Kind.BuiltIn, builtIn);
    if (builtIn === BuiltIn.ClipDistance || builtIn === BuiltIn.CullDistance) this.require(name);
    if (builtIn === BuiltIn.PointSize && this.capabilities.has('Tessellation')) this.require('TessellationPointSize');
    if (builtIn === BuiltIn.Layer || builtIn === BuiltIn.ViewportIndex)
      this.require('ShaderViewportIndexLayerEXT', 'SPV_EXT_shader_viewport_index_layer');
    return `BuiltIn ${name}`;
  }
}

function partsOf(shape: Exclude<Shape, Scalar>): Shape[] {
  return 'members' in shape
    ? shape.members.map((member) => member.shape)
    : new Array<Shape>(shape.count).fill(shape.element);
}

/** Each with its indices, as OpCompositeExtract takes them. */
function scalarsOf(shape: Shape, path = ''): { scalar: Scalar; path: string }[] {
  if ('bits' in shape) return [{ scalar: shape, path }];
  return partsOf(shape).flatMap((part, index) => scalarsOf(part, `${path} ${index}`));
}
