import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { optimize } from '../../../src/core';
import { IndexedTrace, TraceReader } from '../../../src/core/exec/traces/reader';
import { traceRun } from '../../../src/core/tools/debugger/trace-run';
import { variablesAt } from '../../../src/core/tools/debugger/variables';
import { readRunnable, Shader } from '../../../src/core/exec';
import { compile } from '../tools/debugger/support';
import { hasTool } from '../../support/tools';

const GONE = 'optimized out';

/** Each variable has a first value that can be kept, and a later one whose code a pass can remove. */
const SOURCE = `#version 450
layout(location = 0) in vec4 v;
layout(location = 1) flat in int n;
layout(location = 0) out vec4 color;
struct Pair { float read; float unread; };
void main() {
  float kept = v.x + v.y;
  float replaced = v.x;
  replaced = v.y * v.z;
  float branched = v.x;
  if (n != 77) branched = v.w * v.y;
  float flattened = v.x, beside = v.y;
  if (n != 77) { flattened = kept + kept; beside = 5.0; }
  float looped = 1.0;
  for (int i = 0; i < 3; i++) looped += v.x;
  vec2 lanes = v.xy;
  lanes.y = v.w;
  vec2 derived = lanes * v.zw;
  float table[2] = float[2](1.0, 2.0);
  table[n & 1] = v.w;
  Pair pair = Pair(v.x, v.y);
  pair.read = v.z;
  vec2 twice = v.xy;
  twice = v.zw;
  twice[n & 1] = 9.0;
  color = vec4(kept + flattened, dFdx(derived).x, pair.read, twice.x + twice.y);
}`;

/** The scalars of each local variable when the shader ends, by name. */
function shownAtEnd(binary: Uint8Array) {
  const shader = new Shader(readRunnable(binary).ir);
  const input = {
    values: [1.5, 2.5, 3.5, 4.5].map((value, i) => ({ at: `location 0 component ${i}`, type: 'f32' as const, value })),
    seed: 2,
  };
  const reader = new TraceReader(shader.ir, new IndexedTrace(traceRun(shader, input, 0).trace));
  const rows = variablesAt(reader, reader.length - 1, reader.length - 1).filter(({ note }) => note === 'in main');
  return new Map(rows.map(({ name, scalars }) => [name, scalars.map(({ text }) => text).join()]));
}

describe.skipIf(!hasTool('glslangValidator'))('after optimizing, the debugger', () => {
  const folder = mkdtempSync(join(tmpdir(), 'spirscope-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  let binary: Uint8Array | undefined;
  const original = () => (binary ??= compile(folder, 'a.frag', SOURCE, '-gVS'));
  const after = (flags: string) => shownAtEnd(optimize(original(), flags.split(' ')).binary);

  const PROMOTE = '--scalar-replacement --convert-local-access-chains --ssa-rewrite';
  it.each([
    '-O',
    '-Os',
    '--eliminate-dead-code-aggressive',
    '--eliminate-local-single-block',
    '--scalar-replacement',
    `${PROMOTE} --if-conversion`,
    `${PROMOTE} --vector-dce`,
    `${PROMOTE} --eliminate-dead-inserts`,
    `${PROMOTE} --simplify-instructions`,
  ])('shows no value that a variable does not have: %s', (flags) => {
    const truth = [...shownAtEnd(original())];
    const trueValue = (name: string) =>
      truth.flatMap(([part, text]) => (part === name || /^[.[]/.test(part.replace(name, '')) ? [text] : [])).join();
    const shown = [...after(flags)].filter(([, text]) => text !== GONE);
    expect(shown.length).toBeGreaterThan(2);
    expect(shown).toEqual(shown.map(([name]) => [name, trueValue(name)]));
  });

  it('shows the values that stay, and says that the others are gone', () => {
    const shown = after('-O');
    expect(['kept', 'flattened', 'pair.read'].map((name) => shown.get(name))).toEqual(['4', '8', '3.5']);
    for (const name of ['replaced', 'branched', 'beside', 'looped', 'lanes', 'table'])
      expect([name, shown.get(name)]).toEqual([name, GONE]);
  });
});
