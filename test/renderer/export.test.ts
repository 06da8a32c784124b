import { describe, expect, it } from 'vitest';
import { toDot } from '../../src/renderer/widgets/export/dot';
import { plainLine, type Drawing, type DrawnNode } from '../../src/renderer/widgets/export/drawing';
import { fileNamePart } from '../../src/renderer/widgets/export/file-names';
import { SELECTION } from '../../src/renderer/widgets/export/shapes';
import { screenRaster, screenSheet, wholeRaster, wholeSheet } from '../../src/renderer/widgets/export/sheets';
import { toSvg } from '../../src/renderer/widgets/export/svg';

const box = { x: 0, y: 0, width: 900, height: 60 };
const node = (uid: number, text: string): DrawnNode => {
  return {
    ...box,
    y: 100 * uid,
    uid,
    title: text,
    note: text,
    change: 'same',
    lines: [{ ...plainLine(text), uid: -uid }],
  };
};
const EMPTY: Drawing = {
  title: '',
  flow: 'down',
  frames: [],
  nodes: [],
  edges: [],
  spacing: { title: 10, firstLine: 30, line: 15 },
};

describe('a name from a shader', () => {
  const name = '</text><script>&amp;"];\\N\n\0\ud800';
  const edge = {
    from: 0,
    to: 0,
    kind: 'branch',
    bounds: box,
    line: 'M0 0',
    label: { text: name, x: 0, y: 0 },
  } as const;
  const drawing = { ...EMPTY, title: name, nodes: [node(0, name)], edges: [edge] };

  it('stays text in SVG', () => {
    const svg = toSvg(drawing, wholeSheet(box));
    expect(svg.split('&#60;/text&#62;&#60;script&#62;&#38;amp;"];\\N\ufffd\ufffd\ufffd')).toHaveLength(6);
    expect(svg).not.toContain('<script');
  });

  it('stays text in DOT', () => {
    expect(toDot(drawing).split('</text><script>&amp;amp;\\"];\\\\N\ufffd\ufffd\ufffd')).toHaveLength(6);
  });

  it("is safe and short in a file's name", () => {
    expect(fileNamePart(['../@Light::eval<T>', undefined, '%größe', '?', 'cfg'])).toBe('Light_eval_T-größe-cfg');
    expect(fileNamePart(['x'.repeat(5000)])).toHaveLength(48);
  });
});

describe('a graph of 5,000 nodes', () => {
  const nodes = Array.from({ length: 5000 }, (_, uid) => node(uid, `<${uid}>`));
  const drawing = { ...EMPTY, nodes, selection: { node: 2001, line: -2001 } };
  const bounds = { ...box, height: 500_000 };
  const screen = { x: -500, y: 199_990, width: 2000, height: 300 };
  const namedIn = (svg: string) => [...new Set(svg.match(/(?<=&#60;)\d+/g))].map(Number);

  it('is exported as far as it is on screen, or whole, with its text', () => {
    const sheet = screenSheet(bounds, screen);
    expect(sheet.region).toEqual({ ...screen, x: -16, width: 932 });
    expect(namedIn(toSvg(drawing, sheet))).toEqual([2000, 2001, 2002]);
    expect(namedIn(toSvg(drawing, wholeSheet(bounds)))).toHaveLength(5000);
    expect(() => screenSheet(bounds, { ...screen, x: 3000 })).toThrow('No part');
  });

  it('has the selection marked', () => {
    const svg = toSvg(drawing, screenSheet(bounds, screen));
    expect(svg).toContain(`<path d="M-3 200097h906v66h-906z" fill="none" stroke="${SELECTION}"`);
    expect(svg).toContain('<path d="M1 200122.5h898v15h-898z"');
    expect(toDot(drawing).match(/n\d+(?= .*penwidth)/g)).toEqual(['n2001']);
  });

  it('makes a PNG that can be read, or one no larger than the screen calls for', () => {
    expect(screenRaster(bounds, screen, 1)).toMatchObject({ hasText: true, scale: 2 });
    expect(screenRaster(bounds, { ...screen, height: 6000 }, 0.1)).toMatchObject({ hasText: true, scale: 1 });
    const farOut = { x: -250_000, y: 0, width: 500_000, height: 600_000 };
    expect(screenRaster(bounds, farOut, 0.001)).toEqual({ region: farOut, hasText: false, scale: 0.002 });
    expect(wholeRaster(box)).toMatchObject({ hasText: true, scale: 2 });
    expect(() => wholeRaster(bounds)).toThrow('too large for a PNG');
  });
});
