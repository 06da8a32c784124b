import type { Editor } from '../../../src/core/ir/editor';
import type { Inst } from '../../../src/core/ir/handles';
import { parseModule } from '../../../src/core/ir/parse';
import { runPasses } from '../../../src/core/pipeline/driver';
import { parsePipeline } from '../../../src/core/pipeline/pipelines';
import { writeBinary } from '../../../src/core/spirv/binary';
import { Op } from '../../../src/core/spirv/generated/enums';
import { assemble } from '../../../src/core/spirv/text/assembler';
import { countsOf, snapshotOf } from '../../../src/core/ir/snapshot';
import { pack } from '../../../src/main/store/history/chunks';
import type { Recording } from '../../../src/main/store/history/session';
import { PassPacker } from '../../../src/main/store/history/pass-packer';

/** For x = src[0] it sums x - i over four rounds, doubles an odd sum, and writes that plus one and then x to `dst`. */
export const SUMS = `
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
${['src', 'dst', 'x', 'i', 'term', 'sum', 'twice', 'result', 'odd', 'join'].map((name) => `OpName %${name} "${name}"`).join('\n')}
OpDecorate %words ArrayStride 4
OpDecorate %Buffer Block
OpMemberDecorate %Buffer 0 Offset 0
OpDecorate %src DescriptorSet 0
OpDecorate %src Binding 0
OpDecorate %dst DescriptorSet 0
OpDecorate %dst Binding 1
%void = OpTypeVoid  %fn = OpTypeFunction %void  %bool = OpTypeBool  %uint = OpTypeInt 32 0
%c0 = OpConstant %uint 0  %c1 = OpConstant %uint 1  %c2 = OpConstant %uint 2  %c4 = OpConstant %uint 4
%words = OpTypeArray %uint %c2  %Buffer = OpTypeStruct %words
%to_buffer = OpTypePointer StorageBuffer %Buffer  %to_word = OpTypePointer StorageBuffer %uint
%src = OpVariable %to_buffer StorageBuffer  %dst = OpVariable %to_buffer StorageBuffer
%main = OpFunction %void None %fn
%entry = OpLabel
%from = OpAccessChain %to_word %src %c0 %c0
%x = OpLoad %uint %from
%unused = OpIMul %uint %x %c4
OpBranch %header
%header = OpLabel
%i = OpPhi %uint %c0 %entry %next %body
%sum = OpPhi %uint %c1 %entry %grown %body
%more = OpULessThan %bool %i %c4
OpLoopMerge %done %body None
OpBranchConditional %more %body %done
%body = OpLabel
%term = OpISub %uint %x %i
%grown = OpIAdd %uint %sum %term
%next = OpIAdd %uint %i %c1
OpBranch %header
%done = OpLabel
%bit = OpBitwiseAnd %uint %sum %c1
%is_odd = OpIEqual %bool %bit %c1
OpSelectionMerge %join None
OpBranchConditional %is_odd %odd %join
%odd = OpLabel
%twice = OpIMul %uint %sum %c2
OpBranch %join
%join = OpLabel
%chosen = OpPhi %uint %twice %odd %sum %done
%result = OpIAdd %uint %chosen %c1
%first = OpAccessChain %to_word %dst %c0 %c0
OpStore %first %result
%second = OpAccessChain %to_word %dst %c0 %c1
OpStore %second %x
OpReturn
OpFunctionEnd
`;

/** A number times its successor is even, so %odd never runs. */
export const THIN = SUMS.replace(
  '%bit = OpBitwiseAnd %uint %sum',
  '%above = OpIAdd %uint %sum %c1  %even = OpIMul %uint %sum %above  %bit = OpBitwiseAnd %uint %even',
);

/** A specialization constant gives the number of rounds, and is 0, so a driver drops the loop. */
export const SPECIALIZED = SUMS.replace('%words =', '%rounds = OpSpecConstant %uint 0 %words =')
  .replace('%i %c4', '%i %rounds')
  .replace('OpDecorate %words', 'OpDecorate %rounds SpecId 0\nOpDecorate %words');

/** Its red is u - v + lift. */
export const GRADIENT = `
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %in %out
OpExecutionMode %main OriginUpperLeft
${['u', 'v', 'slope', 'lift'].map((name) => `OpName %${name} "${name}"`).join('\n')}
OpDecorate %in Location 0
OpDecorate %out Location 0
OpDecorate %lift SpecId 0
%void = OpTypeVoid  %fn = OpTypeFunction %void  %float = OpTypeFloat 32  %vec2 = OpTypeVector %float 2
%to_in = OpTypePointer Input %vec2  %to_out = OpTypePointer Output %float
%in = OpVariable %to_in Input  %out = OpVariable %to_out Output
%lift = OpSpecConstant %float 0
%main = OpFunction %void None %fn
%entry = OpLabel
%uv = OpLoad %vec2 %in
%u = OpCompositeExtract %float %uv 0
%v = OpCompositeExtract %float %uv 1
%slope = OpFSub %float %u %v
%red = OpFAdd %float %slope %lift
OpStore %out %red
OpReturn
OpFunctionEnd
`;

/** One step of a planted pass. `find` gives an instruction by the name of its result in the source. */
export type Plant = (editor: Editor, find: (name: string) => Inst) => void;

function step(
  rule: string,
  name: string,
  edit: (editor: Editor, inst: Inst, find: Parameters<Plant>[1]) => void,
): Plant {
  return (editor, find) => {
    editor.step({ name: rule, reason: 'A test says so of {0}.' }, find(name));
    edit(editor, find(name), find);
  };
}

/** Harmless for an addition, and wrong for `term`, which subtracts. */
export const commute = (name: string) =>
  step(`commute-${name}`, name, (editor, inst) =>
    editor.rewrite(inst, editor.ir.op(inst), editor.ir.args(inst).reverse()),
  );

export const setOperand = (name: string, index: number, operand: string) =>
  step(`set-${name}`, name, (editor, inst, find) => editor.setArg(inst, index, editor.ir.id(find(operand))));

export const dropStoreTo = (pointer: string) =>
  step('drop-store', pointer, (editor, inst) => editor.remove(editor.ir.users(editor.ir.id(inst))[0]));

export const swapTargets = (condition: string) =>
  step('swap-targets', condition, (editor, inst) => {
    const [branch] = editor.ir.users(editor.ir.id(inst));
    const [test, ifTrue, ifFalse] = editor.ir.args(branch);
    editor.rewrite(branch, Op.BranchConditional, [test, ifFalse, ifTrue]);
  });

export const harmless = (count: number) => Array<Plant>(count).fill(commute('grown'));

/** Records real passes, given by their flags, and planted ones, which are called `planted`. */
export function recordPlanted(pipeline: readonly (string | readonly Plant[])[], source = SUMS): Recording {
  const { words, ids } = assemble(source, { targetEnv: 'spv1.3' });
  const ir = parseModule(words);
  const find = (name: string) => ir.def(ids.get(name)! as ReturnType<typeof ir.id>);
  const invocations = pipeline.flatMap((pass) => {
    if (typeof pass === 'string') return parsePipeline([pass]);
    const run = ({ editor }: { editor: Editor }) => pass.forEach((plant) => plant(editor, find));
    return [{ pass: { name: 'planted', description: '', run }, argument: undefined }];
  });
  const state = { snapshot: () => snapshotOf(ir), counts: () => countsOf(ir) };
  const packer = new PassPacker(state, invocations.length);
  runPasses(ir, invocations, {
    record: true,
    afterPass: ({ invocation: { pass, argument }, milliseconds, steps, journal }) =>
      packer.add({ name: pass.name, argument, milliseconds, steps }, journal!, state),
  });
  return {
    createdAt: new Date().toISOString(),
    fileName: 'sums.spv',
    filePath: undefined,
    optimizer: { name: 'builtin', version: '0' },
    flags: invocations.map(({ pass }) => `--${pass.name}`),
    targetEnv: undefined,
    warnings: [],
    file: pack(writeBinary(words)),
    input: packer.input,
    inputCounts: packer.inputCounts,
    passes: packer.passes,
  };
}
