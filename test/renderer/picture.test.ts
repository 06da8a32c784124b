import { expect, it } from 'vitest';
import { BYTES_PER_PIXEL, frameIn } from '../../src/core/tools/picture/frame';
import { Coverage } from '../../src/core/tools/picture/picture';
import { tallyMarks } from '../../src/renderer/features/picture/marks';
import { paintDifference, paintFrame, type Painted } from '../../src/renderer/features/picture/paint';

/** One row of greys. */
function frameOf(...pixels: (number | { fate: Coverage })[]) {
  const frame = frameIn(new ArrayBuffer(pixels.length * BYTES_PER_PIXEL), pixels.length);
  pixels.forEach((pixel, at) => {
    frame.coverage[at] = typeof pixel === 'number' ? Coverage.Shaded : pixel.fate;
    if (typeof pixel === 'number') frame.pixels.set([pixel, pixel, pixel, 1], at * 4);
  });
  frame.exact.fill(1);
  return frame;
}

const hex = ({ colours }: Painted) => Buffer.from(colours).toString('hex').match(/.{8}/g)!;

const PLAIN = { channel: 'rgb', exposure: 0, isSrgb: false, hasMarks: true } as const;
const OUTPUT = { subject: { kind: 'output' } } as const;
const VALUE = { subject: { kind: 'value', id: 1 }, value: { uid: 1, name: 'x', type: 'f32', components: 1 } } as const;

it('shows colours with an exposure, as sRGB, and by channel', () => {
  const paint = (change: object) => hex(paintFrame(frameOf(0.25, 9), [], OUTPUT, { ...PLAIN, ...change }));
  expect(paint({})).toEqual(['404040ff', 'ffffffff']);
  expect(paint({ exposure: 1 })[0]).toBe('808080ff');
  expect(paint({ isSrgb: true })[0]).toBe('898989ff');
  expect(paint({ channel: 'a', isSrgb: true, exposure: -2 })[0]).toBe('404040ff');
});

it('marks and counts what is no colour, but only exact pixels count', () => {
  const frame = frameOf(NaN, -Infinity, { fate: Coverage.Discarded }, { fate: Coverage.Empty }, NaN, NaN);
  frame.exact[5] = 0;
  const colours = hex(paintFrame(frame, [], OUTPUT, PLAIN));
  expect(colours.slice(0, 4)).toEqual(['ff00d4ff', '00f0ffff', '8b7355ff', '00000000']);
  expect(hex(paintFrame(frame, [], OUTPUT, { ...PLAIN, hasMarks: false }))[0]).toBe('000000ff');
  expect(tallyMarks(frame)).toMatchObject({ nan: { count: 2, at: 0 }, infinite: { count: 1 }, empty: { at: 3 } });
});

it("fits a value's range to the finite numbers of both sides", () => {
  const frame = frameOf(-3, 5, Infinity, NaN, { fate: Coverage.Empty });
  expect(paintFrame(frame, [frameOf(7)], VALUE, PLAIN).scale).toMatchObject({ low: -3, high: 7 });
  expect(hex(paintFrame(frame, [], VALUE, PLAIN)).slice(0, 2)).toEqual(['440154ff', 'fde725ff']);
  expect(paintFrame(frameOf(NaN), [], VALUE, PLAIN).scale).toBeUndefined();
});

it('makes the least difference stand out, and a NaN that came or went', () => {
  const painted = paintDifference(frameOf(1, 0.5 + 2 ** -24, 2, NaN, 1), frameOf(1, 0.5, 0, 1, NaN), OUTPUT, PLAIN);
  const [same, least, most, ...flawed] = hex(painted);
  expect([same, least, ...flawed]).toEqual(['595959ff', expect.stringMatching(/^fed/), 'ff00d4ff', 'ff00d4ff']);
  expect(most).toMatch(/^d.1/);
  expect(painted.scale).toMatchObject({ low: 0, high: 2 });
  expect(paintDifference(frameOf(1), frameOf(0), OUTPUT, { ...PLAIN, channel: 'a' }).scale).toBeUndefined();
});
