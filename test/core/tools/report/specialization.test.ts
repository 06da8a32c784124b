import { describe, expect, it } from 'vitest';
import { analyze } from '../../../../src/core';
import { combinationsOf } from '../../../../src/core/tools/specialize/choices';
import { compile, hasGlslang } from './shaders';

const SOURCE = `#version 450
layout(local_size_x_id = 9) in;
layout(constant_id = 0) const int TAPS = 1;
layout(constant_id = 1) const float BLUR = 0.0;
layout(constant_id = 2) const int MODE = 0;
layout(constant_id = 3) const int TILE = 2;
layout(constant_id = 4) const float GAIN = 1.0;
layout(constant_id = 5) const bool FOG = false;
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform sampler2D fog;
layout(binding = 2) buffer Data { float x; };
shared float tile[TILE - 1];
float taps(int count) {
  float sum = 0.0;
  for (int i = 0; i < count; i++) sum += texelFetch(image, ivec2(i), 0).x;
  return sum;
}
float blur() { return BLUR; }
void main() {
  float sum = taps(TAPS * 2);
  if (blur() > 0.5) sum = sqrt(sum);
  switch (MODE) { case 1: barrier(); break; case 2: barrier(); barrier(); break; }
  if (FOG && x > 1.0) sum += texelFetch(fog, ivec2(0), 0).x;
  if (x * GAIN > 1.0) tile[0] = sum;
  x = tile[0];
}`;

describe.runIf(hasGlslang)('specialization constants', () => {
  const binary = hasGlslang ? compile('comp', SOURCE) : new Uint8Array();
  const entryWith = (spec?: Record<string, string>) => analyze(binary, { spec }).entryPoints[0];

  it('are named where they decide a figure, and only there', () => {
    const { dependsOn, cost } = entryWith();
    expect(Object.fromEntries(dependsOn!.map(({ specId, decides }) => [specId, decides.join()]))).toEqual({
      0: 'loops',
      1: 'branches',
      2: 'branches',
      3: 'sizes',
      5: 'branches',
      9: 'sizes',
    });
    expect(cost.unbounded).toEqual(['longestPath', 'arithmetic', 'texture', 'branch']);
  });

  it('decide trips through calls, branches, switches and sizes', () => {
    const few = entryWith({ TAPS: '3' });
    expect(few.metrics).toMatchObject({ texture: 6, transcendental: 0, barrier: 0, sharedBytes: 4, unknownLoops: 0 });
    // The code that uses it is only switched off.
    expect(few.findings.map(({ id }) => id)).not.toContain('unused-binding');
    const many = entryWith({ 0: '0x10', BLUR: '1', MODE: '2', TILE: '65', FOG: 'true', 9: '64' });
    expect(many.metrics).toMatchObject({ texture: 33, transcendental: 1, barrier: 2, sharedBytes: 256 });
    expect(many.interface.workgroup!.size).toEqual([64, 1, 1]);
    expect(many.interface.specConstants).toContainEqual(expect.objectContaining({ name: 'TAPS', defaultValue: '16' }));
  });

  it.each([
    [{ TAP: '1' }, 'no specialization constant TAP; did you mean TAPS?'],
    [{ TAPS: '1.5' }, 'TAPS takes a whole number'],
    [{ TAPS: '1', 0: '2' }, 'by its name and by its id'],
    [{ TILE: '1' }, 'the length of array type'],
    [{ 9: '0' }, 'the workgroup size of main is below 1'],
  ])('refuse %o', (spec, message) => expect(() => entryWith(spec)).toThrow(message));
});

it('limits the combinations', () => {
  expect(combinationsOf({ A: ['1', '2'], B: ['3'] })).toEqual([
    { A: '1', B: '3' },
    { A: '2', B: '3' },
  ]);
  const values = Array.from({ length: 33 }, (_, index) => String(index));
  expect(() => combinationsOf({ A: values, B: values })).toThrow('1089 combinations, and the limit is 1024');
});
