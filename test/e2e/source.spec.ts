import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { INCLUDED, writeShaders } from '../main/toolchains/compilers/shaders';
import { hasTool, toolPath } from '../support/tools';
import { test } from './app';

test('links a sample’s source with its code and graph, both ways', async ({ app, page }) => {
  await app.openSample('Skinning');
  await app.run();
  const source = await app.show('Source', 'Code');
  const status = source.getByRole('status', { name: 'Source line' });
  const current = source.locator('.source-row[aria-current]');

  await source.locator('.source-row', { hasText: 'gl_Position' }).click();
  await expect(status).toContainText(/^Line \d+: 1 of \d+ instructions/);
  const count = Number(/of (\d+)/.exec(await status.innerText())![1]);
  await expect(app.view('Code').locator('[data-on-line]:not([data-opens])')).toHaveCount(count);
  await page.keyboard.press('Shift+Enter');
  await expect(status).toContainText(`${count} of ${count}`);
  await page.keyboard.press('ArrowUp');
  await expect(status).toContainText(': 1 of');
  await expect(current).not.toContainText('gl_Position');

  await app.selectLine('OpMatrixTimesVector');
  await expect(current).toContainText('*');
  await app.show('Source', 'CFG');
  await expect(app.view('CFG').locator('.line-mark')).toHaveCount(1);

  await app.passes.press('End');
  await expect(source.locator('.source-row', { hasText: 'sum.tangent +=' })).toContainText('optimized away');
});

test('explains a module without source', async ({ app }) => {
  await app.drop('bare.spvasm', 'OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450');
  await app.dialog.getByRole('button', { name: 'Run' }).click();
  await expect(await app.show('Source')).toContainText('This module holds no source');
});

test('compiles GLSL, links its errors, and offers to run again', async ({ app, page }) => {
  test.skip(!hasTool('glslangValidator'));
  const { main, included } = writeShaders(app.folder);
  await app.openPath(main);

  await app.dialog.getByRole('button', { name: 'Compilers…' }).click();
  const settings = page.getByRole('dialog', { name: 'Settings' });
  const compiler = settings.getByLabel('glslang');
  await compiler.fill(join(app.folder, 'missing'));
  await compiler.press('Enter');
  await expect(compiler).toHaveAccessibleDescription(/not the full path of a program/);
  await compiler.fill(toolPath('glslangValidator'));
  await compiler.press('Enter');
  await expect(compiler).toHaveAccessibleDescription(/From the settings/);
  await page.keyboard.press('Escape');

  await expect(app.dialog.getByLabel('Stage')).toHaveValue('frag');
  await app.dialog.getByLabel('Include folders').fill('common files');
  await app.dialog.getByRole('button', { name: 'Run' }).click();
  const errors = app.dialog.getByRole('region', { name: 'Compiler messages' });
  await errors.getByRole('button', { name: 'glow.frag:' }).first().click();
  await expect(errors.getByRole('group', { name: 'Text of glow.frag' })).toContainText('<b>stays text</b>');
  await errors.getByRole('button', { name: 'shade.glsl:3' }).click();
  await expect(errors.locator('.source-row[aria-current]')).toContainText('return sqrt(x) * GAIN;');

  await app.dialog.getByLabel('Defines').fill('GAIN=2.0');
  await app.run();
  const source = await app.show('Source', 'Code');
  await source.getByLabel('Source file').selectOption('1');
  await source.locator('.source-row', { hasText: 'sqrt(x)' }).click();
  await expect(app.line('Sqrt')).toHaveAttribute('data-on-line');
  await source.getByLabel('Source file').selectOption('0');
  await app.selectLine('OpFMul');
  await expect(source.locator('.source-row[aria-current]')).toContainText('sqrt(x)');

  const offer = page.getByRole('status', { name: 'Changed on disk' });
  await expect(offer).toBeHidden();
  writeFileSync(`${included}~`, INCLUDED.replace('sqrt', 'exp2'));
  renameSync(`${included}~`, included);
  await expect(offer).toContainText('shade.glsl has changed');
  await offer.getByRole('button', { name: 'Run again' }).click();
  await expect(page).toHaveURL(/session\/2/);
  await source.getByLabel('Source file').selectOption('1');
  await expect(source).toContainText('exp2(x)');
  await expect(offer).toBeHidden();
});
