import { describe, expect, it } from 'vitest';
import { arraysIn, contentOf, inFormOf, loadWords } from '../../../src/core/spirv/loading/load';

const HEAD = [0x07230203, 0x10000, 0, 1, 0];
const CAPABILITY = [0x20011, 1];
const words = (count: number, generator = 0) =>
  Uint32Array.from([...HEAD.with(2, generator), ...Array.from({ length: count }, () => CAPABILITY).flat()]);
const bytes = (count: number, generator = 0) => new Uint8Array(words(count, generator).buffer);
const hex = (numbers: Iterable<number>) => [...numbers].map((n) => `0x${n.toString(16).padStart(2, '0')}`).join();
const file = (text: string) => Buffer.from(text);
const withoutLists = (text: string | Uint8Array) => String(text).replace(/(?:0x03|119734787)[^}]*/g, '…');

describe('an array', () => {
  const before = `#pragma once\n#include <stdint.h>\nstatic const char* names[] = { "a/*b", "c}" };
    struct Info { int size; };\n#if 0\nOpNop\n#else\n`;
  const odd = 0xfffffffe;
  it.each([
    ['hex bytes', hex(bytes(1, odd))],
    ['decimal bytes', bytes(1, odd).join(', ')],
    ['signed bytes', new Int8Array(bytes(1, odd).buffer).join(',\r\n')],
    ['decimal words', words(1, odd).join('u, ')],
    ['signed words', new Int32Array(words(1, odd).buffer).join()],
  ])('of %s is found after other declarations, and is written back', (_, numbers) => {
    const header = file(`${before}const T blob[] = {\n${numbers} };\n#endif\n`);
    expect(contentOf(header)).toBe('module');
    expect(loadWords(header).words).toEqual(words(1, odd));
    const rewritten = inFormOf(header, bytes(2, odd)) as string;
    expect(loadWords(file(rewritten)).words).toEqual(words(2, odd));
    expect([rewritten.includes('0x'), rewritten.includes('-2')]).toEqual([
      numbers.includes('0x'),
      numbers.includes('-2'),
    ]);
  });

  it('is no module where a program only checks or makes a header', () => {
    const program =
      'int f();\nchar magic[] = {0x03, 0x02, 0x23, 0x07};\nint head[] = {0x07230203, VERSION, 0, 1, 0, 2, 3};\n';
    expect(contentOf(file(program))).toBe('embedded');
    expect(contentOf(file(`int table[] = {3, 2, 35, 7${', 1'.repeat(30)}};`))).toBe('text');
    expect(loadWords(file(`${program}int real[] = {${words(1).join()}};`)).words).toEqual(words(1));
  });
});

describe('several arrays', () => {
  const blob = (name: string, count: number) =>
    `static const uint32_t g_${name}_Bindings[] = { 36, 9 };\nstatic const uint32_t g_${name}_size = ${bytes(count).length};\n` +
    `static const unsigned char g_${name}_data[] = {${hex(bytes(count))}};\n`;

  it('have the names of their declarations', () => {
    const list = words(1).join();
    const text = `${blob('blur', 2)}pub const SKY: &[u32] = &[${list}];\nstd::array<int, 7> ns::a {{${list}}};\nint ns2::a[7] = {${list}};`;
    const arrays = arraysIn(file(text));
    expect(arrays.map(({ name }) => name)).toEqual(['g_blur_data', 'SKY', 'a.3', 'a.4']);
    expect(arrays[0].read()).toEqual(bytes(2));
    expect(arraysIn(file(blob('blur', 2)))).toEqual([]);
  });

  it('each get their own length, though the old ones were equal', () => {
    const text = (a: number, b: number) =>
      `${blob('blur', a)}${blob('blur_wide', b)}#define BLUR_WIDE_SIZE ${bytes(b).length}\n` +
      `Entry table[] = { { g_blur_data, ${bytes(a).length} } }; // 36 were there\n`;
    expect(withoutLists(inFormOf(file(text(2, 2)), bytes(1), bytes(3)))).toBe(withoutLists(text(1, 3)));
  });

  it("leave a program's other numbers alone, and refuse a length that may be anyone's", () => {
    const arrays = `int a[9] = {${words(2).join()}};\nint b[] = {${words(2).join()}};\n`;
    const rewritten = (code: string) => withoutLists(inFormOf(file(arrays + code), bytes(1), bytes(3)));
    expect(rewritten('int f() { return 36; }')).toBe('int a[7] = {…};\nint b[] = {…};\nint f() { return 36; }');
    expect(() => rewritten('int length = 36;')).toThrow('line 3, column 14: 36 may be the length');
  });
});
