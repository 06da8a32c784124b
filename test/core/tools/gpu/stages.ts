import { readFileSync, rmSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { memoized } from '../../../../src/core/base/maps';
import { runTool } from '../../../support/tools';

const RAYS = '#extension GL_EXT_ray_tracing : require\n';
const MESHES = '#extension GL_EXT_mesh_shader : require\n';

/** Each takes a square root of an input, which only reaches an output. So it is in the code only if both stay linked. */
export const STAGES = {
  vert: `layout(location = 0) in vec2 a; layout(location = 0, component = 2) in float b; layout(location = 1) in ivec3 c;
    layout(location = 2) in mat2 d; layout(location = 4) in dvec3 e;
    layout(location = 0) out Block { mat2 m; flat ivec3 i; flat dvec3 d; float last[2]; } o;
    void main() { gl_Position = vec4(a, 0, 1); o.m = d; o.i = c; o.d = e; o.last[0] = 0; o.last[1] = sqrt(b); }`,
  frag: `layout(location = 3, component = 1) in float a; layout(location = 1) flat in uvec2 b;
    layout(input_attachment_index = 1, binding = 0) uniform subpassInput before;
    layout(location = 0) out vec4 colour; layout(location = 2) out uvec2 id;
    void main() { colour = subpassLoad(before) * gl_ClipDistance[1]; id = b + gl_Layer + uint(sqrt(a)); }`,
  geom: `layout(lines_adjacency) in; layout(points, max_vertices = 1) out;
    layout(location = 0) in float a[]; layout(location = 2) out float b;
    void main() { gl_Position = gl_in[1].gl_Position; gl_PointSize = 1; b = sqrt(a[3]); EmitVertex(); }`,
  tesc: `layout(vertices = 3) out; layout(location = 0) in float a[]; layout(location = 0) out float b[];
    layout(location = 1) patch out Patch { vec2 c; } p;
    void main() { b[gl_InvocationID] = 1; p.c = vec2(sqrt(a[0])); gl_TessLevelOuter[0] = 2; }`,
  tese: `layout(quads) in; layout(location = 0) in float a[]; layout(location = 1) patch in float b;
    layout(location = 0) out float c;
    void main() { gl_Position = gl_in[0].gl_Position * gl_TessCoord.x; c = sqrt(a[2] * gl_TessCoord.y + b); }`,
  task: `${MESHES} taskPayloadSharedEXT float payload;
    void main() { payload = sqrt(float(gl_WorkGroupID.x)); EmitMeshTasksEXT(1, 1, 1); }`,
  mesh: `${MESHES} layout(triangles, max_vertices = 3, max_primitives = 1) out; taskPayloadSharedEXT float payload;
    layout(location = 0) perprimitiveEXT out float a[];
    void main() { SetMeshOutputsEXT(3, 1); gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2); a[0] = sqrt(payload); }`,
  rchit: `${RAYS} layout(location = 0) rayPayloadInEXT float a; void main() { a = sqrt(gl_HitTEXT); }`,
  rahit: `${RAYS} layout(location = 0) rayPayloadInEXT float a; void main() { a = sqrt(a); }`,
  rcall: `${RAYS} layout(location = 0) callableDataInEXT float a; void main() { a = sqrt(a); }`,
};

export const compiledStage = memoized((stage: keyof typeof STAGES) => {
  const folder = mkdtempSync(join(tmpdir(), 'spirscope-'));
  const output = join(folder, 'out.spv');
  const flags = ['--target-env', 'vulkan1.2', '--stdin', '-S', stage, '-o', output];
  const { status, stdout } = runTool('glslangValidator', flags, `#version 460\n${STAGES[stage]}`);
  try {
    if (status !== 0) throw new Error(stdout.toString());
    return readFileSync(output);
  } finally {
    rmSync(folder, { recursive: true });
  }
});

/** Two compute entry points. `buffer` uses binding 0.1 as a buffer, and `image` as a texture and its sampler. */
export const TWO_ENTRY_POINTS = `
  OpCapability Shader
  OpCapability RuntimeDescriptorArray
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %first "buffer" %data
  OpEntryPoint GLCompute %second "image" %textures %sampler
  OpExecutionMode %first LocalSize 64 1 1
  OpExecutionMode %second LocalSize 64 1 1
  OpDecorate %Data Block
  OpMemberDecorate %Data 0 Offset 0
  ${['data', 'textures', 'sampler'].map((id) => `OpDecorate %${id} DescriptorSet 0 OpDecorate %${id} Binding 1`).join('\n')}
  %void = OpTypeVoid  %signature = OpTypeFunction %void
  %uint = OpTypeInt 32 0  %float = OpTypeFloat 32  %zero = OpConstant %uint 0
  %Data = OpTypeStruct %uint  %DataPointer = OpTypePointer StorageBuffer %Data
  %uintPointer = OpTypePointer StorageBuffer %uint
  %Image = OpTypeImage %float 2D 0 0 0 1 Unknown  %Images = OpTypeRuntimeArray %Image
  %ImagesPointer = OpTypePointer UniformConstant %Images  %ImagePointer = OpTypePointer UniformConstant %Image
  %Sampler = OpTypeSampler  %SamplerPointer = OpTypePointer UniformConstant %Sampler
  %data = OpVariable %DataPointer StorageBuffer
  %textures = OpVariable %ImagesPointer UniformConstant
  %sampler = OpVariable %SamplerPointer UniformConstant
  %first = OpFunction %void None %signature  %a = OpLabel
  %word = OpAccessChain %uintPointer %data %zero
  OpStore %word %zero
  OpReturn OpFunctionEnd
  %second = OpFunction %void None %signature  %b = OpLabel
  %texture = OpAccessChain %ImagePointer %textures %zero
  %loaded = OpLoad %Sampler %sampler
  OpReturn OpFunctionEnd`;
