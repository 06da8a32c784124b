import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { resourcesDirectory } from '../../src/main/platform/paths';
import { byteArray, wordArray } from '../support/c-arrays';
import { test } from './app';

const SHADER = `#version 310 es
layout(location = 0) in vec4 position;
void main() {
  gl_Position = position;
#if WAVES == 2
  gl_Position = sin(position) * position;
#elif WAVES == 3
  oops;
#endif
}`;
const PROJECT = { optimize: ['-Os'], budgets: { longestPath: 2 }, permutations: { WAVES: [0, 1, 2, 3] } };

test('a project opens as a tree, and a permutation as a session with its options', async ({ app, page }) => {
  mkdirSync(join(app.folder, 'shaders', 'sea'), { recursive: true });
  writeFileSync(join(app.folder, 'shaders', 'sea', 'water.vert'), SHADER);
  writeFileSync(join(app.folder, 'shaders', 'spirscope.json'), JSON.stringify(PROJECT));
  await app.openPath(join(app.folder, 'shaders', 'spirscope.json'));
  const rows = page.getByRole('grid', { name: 'Shaders' }).getByRole('row');
  await expect(rows).toHaveText([
    /^Shader/,
    /^sea1 broken, 1 over budget, of 4/,
    /^water.vert/,
    /^WAVES=0Within budget/,
    /^WAVES=1Same as WAVES=0/,
    /^WAVES=2longestPath is \d+, over its budget of 2/,
    /^WAVES=3.*water.vert:8: error: 'oops'/,
  ]);
  await app.expectAccessible();
  await page.getByRole('radio', { name: 'Only failing' }).click();
  await expect(rows).toHaveCount(5);

  await page.getByRole('button', { name: 'WAVES=2' }).click();
  await expect(app.dialog.getByRole('textbox', { name: 'Defines' })).toHaveValue('WAVES=2');
  await expect(app.dialog).toContainText('-Os');
  await app.dialog.getByRole('textbox', { name: 'More compiler flags' }).fill('--invert-y');
  await app.run();
  const code = await app.show('Decompiled');
  await expect(code).toContainText('sin(position)');

  const module = readFileSync(join(resourcesDirectory, 'samples', 'skinning.vert.spv'));
  await page.getByRole('link', { name: 'SpirScope' }).click();
  await app.drop('blobs.h', wordArray(module) + byteArray(module));
  await expect(rows).toHaveText([/^Shader/, /^blobs.h/, /^a_spv/, /^shaderSame as a_spv/]);
  await page.getByRole('button', { name: 'a_spv', exact: true }).click();
  await app.run();
});
