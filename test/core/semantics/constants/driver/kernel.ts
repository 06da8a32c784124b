import { Domain, Shape } from '../../../../../src/core/semantics/values/values';
import { assemble } from '../../../../../src/core/spirv/text/assembler';
import { BOOL, int, partsOf, vector, type Type } from './types';

export const WORKGROUP_SIZE = 64;

const I32 = int(32);
const I64 = int(64);
const CAPABILITIES = `Shader Int8 Int16 Int64 Float16 Float64 SignedZeroInfNanPreserve RoundingModeRTE
  DotProduct DotProductInputAll DotProductInput4x8Bit DotProductInput4x8BitPacked`.split(/\s+/);

/** Builds a shader in which each invocation has a row of the buffer, with a 64-bit slot for each scalar in and out. */
export class Kernel {
  /** The slots of a row so far. */
  slots = 0;
  private readonly globals = new Map<string, string>();
  private readonly code: string[] = [];

  constructor() {
    for (const type of [I64, vector(I32, 3)]) this.type(type);
  }

  op(name: string, type: Type, ...operands: (string | number)[]) {
    const id = `%v${this.code.length}`;
    this.code.push(`${id} = Op${name} ${this.type(type)} ${operands.join(' ')}`);
    return id;
  }

  constant(type: Type, value: number | bigint) {
    const id = `%${type.name}_${value}`;
    this.globals.set(id, `OpConstant ${this.type(type)} ${value}`);
    return id;
  }

  /** Converts an unsigned integer. */
  resize(value: string, from: number, to: number) {
    return from === to ? value : this.op('UConvert', int(to), value);
  }

  load(type: Type): string {
    if (type.shape !== Shape.Scalar)
      return this.op('CompositeConstruct', type, ...partsOf(type).map((part) => this.load(part)));
    const slot = this.op('Load', I64, this.nextSlot());
    if (type.domain === Domain.Boolean) return this.op('INotEqual', BOOL, slot, this.constant(I64, 0));
    const bits = this.resize(slot, 64, type.width);
    return type.domain === Domain.Float ? this.op('Bitcast', type, bits) : bits;
  }

  store(type: Type, value: string) {
    partsOf(type).forEach((part, i) => this.store(part, this.op('CompositeExtract', part, value, i)));
    if (type.shape !== Shape.Scalar) return;
    const slot =
      type.domain === Domain.Boolean
        ? this.op('Select', I64, value, this.constant(I64, 1), this.constant(I64, 0))
        : this.resize(
            type.domain === Domain.Float ? this.op('Bitcast', int(type.width), value) : value,
            type.width,
            64,
          );
    const pointer = this.nextSlot();
    this.code.push(`OpStore ${pointer} ${slot}`);
  }

  assemble() {
    const stride = this.constant(I32, this.slots);
    const modes = ['SignedZeroInfNanPreserve', 'RoundingModeRTE'].flatMap((mode) =>
      [16, 32, 64].map((width) => `${mode} ${width}`),
    );
    const text = `
      ${CAPABILITIES.map((name) => `OpCapability ${name}`).join('\n')}
      %glsl = OpExtInstImport "GLSL.std.450"
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %buffer %invocation
      ${[`LocalSize ${WORKGROUP_SIZE} 1 1`, ...modes].map((mode) => `OpExecutionMode %main ${mode}`).join('\n')}
      OpDecorate %invocation BuiltIn GlobalInvocationId
      OpDecorate %slots ArrayStride 8
      OpDecorate %block Block
      OpMemberDecorate %block 0 Offset 0
      OpDecorate %buffer DescriptorSet 0
      OpDecorate %buffer Binding 0
      ${[...this.globals].map(([id, declaration]) => `${id} = ${declaration}`).join('\n')}
      %void = OpTypeVoid
      %signature = OpTypeFunction %void
      %slots = OpTypeRuntimeArray %i64
      %block = OpTypeStruct %slots
      %to_block = OpTypePointer StorageBuffer %block
      %to_slot = OpTypePointer StorageBuffer %i64
      %to_input = OpTypePointer Input %i32x3
      %buffer = OpVariable %to_block StorageBuffer
      %invocation = OpVariable %to_input Input
      %main = OpFunction %void None %signature
      %entry = OpLabel
      %place = OpLoad %i32x3 %invocation
      %row = OpCompositeExtract %i32 %place 0
      %start = OpIMul %i32 %row ${stride}
      ${this.code.join('\n')}
      OpReturn
      OpFunctionEnd`;
    return assemble(text, { targetEnv: 'vulkan1.3', strict: true }).words;
  }

  private nextSlot() {
    const index = this.op('IAdd', I32, '%start', this.constant(I32, this.slots++));
    this.code.push(`${index}_slot = OpAccessChain %to_slot %buffer ${this.constant(I32, 0)} ${index}`);
    return `${index}_slot`;
  }

  private type(type: Type) {
    for (const part of type.parts) this.type(part);
    this.globals.set(`%${type.name}`, type.declaration);
    return `%${type.name}`;
  }
}
