import { describe, expect, it } from 'vitest';
import { analyze } from '../../../../src/core';
import { interfaceTables } from '../../../../src/main/features/analysis/formats/tables';
import { compile, entryOf, hasGlslang } from './shaders';

describe.skipIf(!hasGlslang)('the interface', () => {
  it('lists descriptors, layouts, constants, the workgroup and what needs each capability', () => {
    const report = analyze(
      compile(
        'comp',
        `#version 450
      layout(local_size_x = 8, local_size_y = 2, local_size_y_id = 3) in;
      layout(constant_id = 1) const int TILE = 6;
      struct Light { vec3 at; float power; float spare; };
      layout(set = 1, binding = 2) uniform Scene { float time; layout(row_major) mat2x3 m; Light lights[2]; } scene;
      layout(binding = 0) readonly buffer In { float source[]; };
      layout(binding = 1) buffer Out { uint count; } result;
      layout(binding = 2, rgba8) uniform image2D target;
      layout(binding = 3) uniform usampler2DArray layers[3];
      layout(push_constant) uniform Push { layout(offset = 16) ivec2 at; } push;
      shared float tile[TILE * 2]; shared vec4 sum; shared vec4 idle;
      void main() {
        tile[0] = source[0] + scene.lights[1].power; sum = vec4(tile[1]);
        imageStore(target, push.at + imageSize(target), sum);
        atomicAdd(result.count, 1);
      }`,
      ),
    );
    const { descriptors, pushConstants, specConstants, workgroup, sharedBytes } = report.entryPoints[0].interface;
    expect(
      descriptors.map((d) => [d.set, d.binding, d.name, d.kind, d.type, d.count, d.declaredAccess, d.access, d.isUsed]),
    ).toEqual([
      [0, 0, 'In', 'storage-buffer', 'In', 1, 'read', 'read', true],
      [0, 1, 'result', 'storage-buffer', 'Out', 1, 'read-write', 'read-write', true],
      [0, 2, 'target', 'storage-image', 'image2D', 1, 'read-write', 'write', true],
      [0, 3, 'layers', 'combined-image-sampler', 'usampler2DArray[3]', 3, 'read', 'none', false],
      [1, 2, 'scene', 'uniform-buffer', 'Scene', 1, 'read', 'read', true],
    ]);
    expect(descriptors[4].layout).toMatchObject({
      size: 128,
      padding: 128 - 4 - 24 - 40,
      members: [
        { name: 'time', offset: 0, size: 4, padding: 12, isUsed: false },
        { name: 'm', type: 'mat2x3', offset: 16, size: 48, matrixStride: 16, isRowMajor: true },
        {
          offset: 64,
          arrayStride: 32,
          isUsed: true,
          members: [{ isUsed: false }, { offset: 12, isUsed: true }, { isUsed: false }],
        },
      ],
    });
    expect(pushConstants).toMatchObject([
      { name: 'push', isUsed: true, layout: { size: 24, members: [{ offset: 16 }] } },
    ]);
    expect(specConstants).toContainEqual(
      expect.objectContaining({ name: 'TILE', specId: 1, type: 'int', defaultValue: '6' }),
    );
    expect(workgroup).toEqual({ size: [8, 2, 1], specIds: [null, 3, null] });
    expect(sharedBytes).toBe(12 * 4 + 16);
    expect(report.capabilities.find(({ name }) => name === 'ImageQuery')?.neededBy).toMatchObject({
      opcode: 'OpImageQuerySize',
      source: { line: 14 },
    });
  });

  it('gives locations for one vertex, and the members of built-in blocks', () => {
    const { inputs, outputs } = entryOf(
      compile(
        'tese',
        `#version 450
      layout(triangles) in;
      layout(location = 0) in dvec3 wide[];
      layout(location = 2, component = 1) patch in vec2 pair[2];
      void main() { gl_Position = vec4(wide[0], pair[1].x); }`,
      ),
    ).interface;
    expect(
      inputs.map(({ name, qualifiers, slots }) => [
        name,
        qualifiers,
        slots.map((s) => `${s.location}.${s.component}+${s.count}`),
      ]),
    ).toEqual([
      ['wide', [], ['0.0+4', '1.0+2']],
      ['pair', ['Patch'], ['2.1+2', '3.1+2']],
    ]);
    expect(outputs.slice(0, 2).map(({ builtIn, isUsed }) => [builtIn, isUsed])).toEqual([
      ['Position', true],
      ['PointSize', false],
    ]);
  });
});

it.skipIf(!hasGlslang)('tells apart the two sources of a blend, and input attachments', () => {
  const source = `#version 450
    layout(location = 0, index = 1) out vec4 weight; layout(location = 0, index = 0) out vec4 color;
    layout(location = 1) out vec4 plain;
    layout(input_attachment_index = 2, binding = 0) uniform subpassInput before;
    void main() { weight = subpassLoad(before); color = plain = vec4(1); }`;
  const [entry] = analyze(compile('frag', source)).entryPoints;
  expect(entry.interface.outputs.map(({ index }) => index)).toEqual([0, 1, undefined]);
  expect(entry.interface.descriptors[0].inputAttachmentIndex).toBe(2);
  const [, outputs, descriptors] = interfaceTables(entry);
  expect(outputs.rows.map(([location]) => location)).toEqual(['0, index 0', '0, index 1', '1']);
  expect(descriptors.rows[0]).toContain('input-attachment, index 2');
});
