import { expect, it } from 'vitest';
import { EXTENDED_SET_ROWS, INSTRUCTION_ROWS, KIND_ROWS } from '../../../src/core/spirv/generated/tables';
import { GrammarTable, INSTRUCTIONS, isIdKind } from '../../../src/core/spirv/grammar';
import { Layout, leadingIdCount, OperandDecoder } from '../../../src/core/spirv/operands';

it('finds each row by its number, without having parsed the table', () => {
  const tables = [INSTRUCTION_ROWS, ...KIND_ROWS.map((row) => row[3]), ...EXTENDED_SET_ROWS.map((row) => row[1])];
  for (const json of tables) {
    const entries = new GrammarTable(json).all().sort((a, b) => b.value - a.value);
    const table = new GrammarTable(json);
    const rows = JSON.parse(json) as [string, number][];
    const names = new Map(rows.map(([name, value]) => [value, name]));
    expect(entries.map(({ value }) => table.get(value)?.name)).toEqual(entries.map(({ value }) => names.get(value)));
    expect(table.get(0xfffe)).toBeUndefined();
  }
});

it('skips decoding only where the decoder would find the same ids', () => {
  const decoder = new OperandDecoder({ selectorWords: () => 1, extendedSet: () => undefined });
  const words = new Array<number>(12).fill(1);
  let skipped = 0;
  for (const entry of INSTRUCTIONS.all()) {
    for (let count = 0; count <= words.length; count++) {
      const ids = leadingIdCount(entry, count);
      if (ids < 0) continue;
      skipped++;
      expect(decoder.decode(entry, words, 0, count), entry.name).toBe(Layout.Understood);
      const areIds = Array.from(decoder.kinds.subarray(0, count), isIdKind);
      expect(areIds, entry.name).toEqual(areIds.map((_, index) => index < ids));
    }
  }
  expect(skipped).toBeGreaterThan(500);
});
