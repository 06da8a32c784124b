import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { run } from '../../../../src/core';
import type { SourceMargin } from '../../../../src/main/features/debugger/models';
import { compile } from '../../../core/tools/debugger/support';
import { hasTool } from '../../../support/tools';
import { byName, openDebugger, textOf } from './support';

const { folder, record, trace } = openDebugger();

const HEAD = '#version 450\nlayout(location = 0) in vec2 v;\nlayout(location = 0) out vec4 color;\n';
const CHAIN = `${HEAD}void main() {
  float q = v.x / v.y;
  color = vec4(sqrt(q), pow(q, 2.2), max(q, 0.0), float(int(q)));
}`;
const GUARD = `${HEAD}void main() {
  float r = sqrt(v.x - 2.0);
  color = vec4(r);
  if (isnan(r)) color = vec4(1, 0, r, 1);
}`;
const ZEROS = { values: [0, 1].map((i) => ({ at: `location 0 component ${i}`, type: 'f32' as const, value: 0 })) };

function open(name: string, source: string, flags: string[] = []) {
  writeFileSync(join(folder, name), source);
  return record({ kind: 'path', path: join(folder, name) }, flags);
}

describe.skipIf(!hasTool('glslangValidator'))('a NaN', () => {
  test('is traced past all that only took it', async () => {
    const { page, origin } = await trace(await open('chain.frag', CHAIN), ZEROS);
    expect(byName(await page('outputs'))).toEqual({ color: 'NaN NaN NaN undefined' });
    for (const lane of [0, 1, 2, 3]) {
      const { links, cause } = await origin(0, lane);
      expect([textOf(links.at(-1)!), links.at(-1)!.source?.line, cause]).toEqual([
        expect.stringContaining('FDiv'),
        5,
        undefined,
      ]);
    }
  });

  test('from outside a domain is named, and passes a guard, unless the run is for a verdict', async () => {
    const id = await open('guard.frag', GUARD);
    const { summary, page, origin, ask, toLine } = await trace(id, ZEROS);
    expect(summary).toMatchObject({
      status: 'finished',
      findings: [{ kind: 'undefined-result', source: { line: 5 } }],
    });
    expect(byName(await page('outputs'))).toEqual({ color: '1 0 NaN 1' });
    const { links, cause } = await origin(0, 2);
    expect([textOf(links.at(-1)!), cause]).toEqual([expect.stringContaining('Sqrt'), 'not defined for its operands']);
    const strict = await trace(id, ZEROS, { isStrict: true });
    expect(strict.summary).toMatchObject({ status: 'undefined-behaviour', stop: { source: { line: 7 } } });

    // Each line that offers a breakpoint stops, and one on an instruction shows on its line.
    const { uid } = links.at(-1)!;
    const { stoppable, marked } = await ask<SourceMargin>('margin', { file: 0, uids: [uid] });
    expect([stoppable, marked]).toEqual([expect.arrayContaining([5, 6, 7]), [{ line: 5, uid }]]);
    for (const line of stoppable) expect(await toLine(line)).toMatchObject({ isAtBreakpoint: true });
  });

  test('is reported by `run` with its file and line', () => {
    const { findings, outputs } = run(compile(folder, 'chain.frag', CHAIN), ZEROS);
    expect(findings).toMatchObject([{ source: { file: 'chain.frag', line: 6 } }]);
    expect(outputs[3].because).toMatch(/OpConvertFToS \(chain.frag:6\)$/);
  });
});

test.skipIf(!hasTool('glslangValidator'))('source that is opened keeps its variables through the passes', async () => {
  const flags = ['--ssa-rewrite', '--eliminate-dead-code-aggressive'];
  const { toLine, variables } = await trace(await open('locals.frag', CHAIN, flags), ZEROS, { pass: 2 });
  expect(await variables(await toLine(6))).toMatchObject({ q: 'NaN' });
});
