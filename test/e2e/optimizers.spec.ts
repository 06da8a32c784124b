import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { samplePath } from '../../src/main/features/record/samples';
import { UP_TO_SSA_REWRITE, writeStandIn } from '../main/toolchains/spirv-opt/stand-in';
import { hasTool } from '../support/tools';
import { test } from './app';

test.skip(!hasTool('spirv-opt') || process.platform === 'win32', 'the stand-in is a shell script around spirv-opt');

// Each goes through several runs of a program, and axe.
test.slow();

/** It crashes in `--ssa-rewrite` and hangs in `--loop-unswitch`. */
const FLAWED = `case "$*" in
  *--ssa-rewrite*) ${UP_TO_SSA_REWRITE}; echo 'out of luck' >&2; kill -SEGV $$;;
  *--loop-unswitch*) exec sleep 600;;
esac
exec "$REAL" "$@"`;

test('an optimizer is added, crashes, and runs again without that pass', async ({ app, page }) => {
  const path = writeStandIn(join(app.folder, 'flawed'), FLAWED);
  await app.openSample('Particle step');
  await app.dialog.getByRole('button', { name: 'Add or remove optimizers' }).click();
  const settings = page.getByRole('region', { name: 'Optimizers' });
  const form = settings.getByRole('form');
  await form.getByLabel('Name').fill('nightly');
  await form.getByLabel('Path').fill(`${path}-gone`);
  await page.keyboard.press('Enter');
  await expect(settings.getByRole('alert')).toContainText('no such file');
  const hung = join(app.folder, 'hung');
  writeFileSync(hung, '#!/bin/sh\nexec sleep 600', { mode: 0o755 });
  await form.getByLabel('Path').fill(hung);
  await page.keyboard.press('Enter');
  await expect(form).toContainText(`Waiting for ${hung} to answer`);
  await form.getByRole('button', { name: 'Cancel' }).click();
  await form.getByLabel('Path').fill(path);
  await page.keyboard.press('Enter');
  await expect(settings.getByRole('listitem').last()).toContainText(/From the settings · \d+\.\d+ · SHA-256 \w{8}/);
  await page.keyboard.press('Escape');

  await app.dialog.getByRole('combobox', { name: 'Optimizer' }).selectOption(path);
  await expect(app.dialog.getByRole('radio', { name: '--legalize-hlsl' })).toBeVisible();
  await app.dialog.getByRole('radio', { name: 'Custom' }).check();
  // The help lists neither `code-sink` nor a flag with its argument.
  for (const flag of ['code-sink', 'ssa-rewrite', '--loop-unroll-partial=2']) {
    await app.dialog.getByRole('combobox', { name: 'Add a pass' }).fill(flag);
    await page.keyboard.press('Enter');
  }
  await app.expectAccessible('.run-dialog');
  await app.run();
  await expect(page.getByRole('banner')).toContainText('nightly');
  await page.getByRole('button', { name: 'Go to the failure' }).click();
  await app.expectPass('code-sink');
  await expect(page.getByRole('alert')).toContainText('crashed with SIGSEGV in pass 2, --ssa-rewrite: out of luck');

  await page.keyboard.press('b');
  await app.dialog.getByRole('button', { name: 'Remove ssa-rewrite' }).click();
  await app.run();
  await expect(app.passes.getByRole('option')).toHaveText([/Input/, /loop-unroll-partial=2/]);
  await expect(page.getByRole('banner')).toContainText('nightly');

  copyFileSync(hung, path);
  await page.getByRole('button', { name: 'Settings' }).click();
  const row = settings.getByRole('listitem').last();
  await expect(row).toContainText(`Waiting for ${path} to answer`);
  await row.getByRole('button', { name: 'Cancel' }).click();
  await row.getByRole('button', { name: 'Ask again' }).click();
  await expect(row).toContainText('Waiting');
  await settings.getByRole('button', { name: 'Remove nightly' }).click();
  await expect(settings).not.toContainText(path);
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Another pipeline' }).click();
  await expect(app.dialog.getByRole('note')).toContainText('not among your optimizers');
  await expect(app.dialog.getByRole('combobox', { name: 'Optimizer' })).toHaveValue('builtin');
});

test('a survey outlives a reload, is cancelled, run, saved, and opens a row in the compare view', async ({
  app,
  page,
}) => {
  const path = writeStandIn(join(app.folder, 'flawed'), FLAWED);
  writeFileSync(join(app.folder, 'settings.json'), JSON.stringify({ optimizers: [{ name: 'old', path }] }));
  mkdirSync(join(app.folder, 'shaders'));
  for (const name of ['particles.comp.spv', 'skinning.vert.spv'])
    writeFileSync(join(app.folder, 'shaders', name), readFileSync(samplePath(name)));
  writeFileSync(join(app.folder, 'shaders', '=<i>junk.spv'), 'junk');

  await page.getByRole('button', { name: 'Go to' }).click();
  await page.getByRole('menuitemradio', { name: 'Survey' }).click();
  await page.getByRole('button', { name: 'Browse' }).click();
  await page.getByRole('option', { name: 'shaders' }).click();
  await page.getByRole('button', { name: 'Choose this folder' }).click();
  await page.getByRole('combobox', { name: 'Baseline' }).selectOption(path);
  await page.getByLabel('Flags', { exact: true }).fill('--strip-debug');
  await page.getByLabel('Flags of the baseline').fill('--loop-unswitch');
  await page.keyboard.press('Enter');
  await expect.poll(() => readFileSync(`${path}.log`, 'utf8')).toContain('--loop-unswitch');
  await page.reload();
  await expect(page.getByText(/Trying the baseline \(old\) for \d+ s$/)).toBeVisible();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByRole('status')).toHaveText('Cancelled');

  await page.getByLabel('Flags of the baseline').fill('--cfg-cleanup');
  await page.keyboard.press('Enter');
  const counts = page.getByRole('group', { name: 'Show only' }).getByRole('button');
  await expect(counts).toHaveText(['Helped 2', 'Hurt 0', 'Same 0', 'Failed 1']);
  await expect(page.locator('.scatter-marks[data-outcome=helped] path')).toHaveCount(2);
  await app.expectAccessible('main');
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Save as CSV' }).click();
  expect(readFileSync(await (await download).path(), 'utf8')).toContain("\n'=<i>junk.spv,failed,");

  await page.getByLabel('Judge by').selectOption('functions');
  await expect(counts).toHaveText(['Helped 0', 'Hurt 0', 'Same 2', 'Failed 1']);
  const table = page.getByRole('grid', { name: 'Modules' });
  await table.getByRole('button', { name: 'File' }).click();
  await expect(table.getByRole('row')).toHaveText([/File/, /=<i>junk/, /particles/, /skinning/]);
  await table.focus();
  await page.keyboard.press('End');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/#\/compare\/1\/2\b/);
  await page.goBack();
  await expect(table.getByRole('row', { selected: true })).toContainText('skinning.vert.spv');
});
