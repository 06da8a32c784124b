import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Route } from '@playwright/test';
import { samplePath } from '../../src/main/features/record/samples';
import { ADDS_ZERO, fanOut, INVALID, NO_FUNCTIONS } from '../support/shaders';
import { test } from './app';

test('a pipeline is put together and reordered by pointer and keyboard', async ({ app, page }) => {
  await app.openSample('Particle step');
  await app.dialog.getByRole('radio', { name: 'Custom' }).check();
  const search = app.dialog.getByRole('combobox', { name: 'Add a pass' });
  for (const name of ['ssa-rewrite', 'cfg-cleanup', 'merge-return', 'set-spec-const']) {
    await search.fill(name);
    await search.press('Enter');
  }
  const chosen = app.dialog.getByRole('list', { name: 'Pipeline order' }).getByRole('listitem');
  await chosen.nth(0).dragTo(chosen.nth(1));
  await expect(chosen.first()).toContainText('cfg-cleanup');
  await chosen.nth(1).dragTo(chosen.nth(0));
  await chosen.nth(2).focus();
  for (const key of ['Alt+ArrowUp', 'Alt+ArrowUp', 'Alt+ArrowDown', 'ArrowDown', 'Delete'])
    await page.keyboard.press(key);
  await expect(chosen).toHaveText([/ssa-rewrite.+\w/, /merge-return.+\w/, /set-spec-const/]);

  await app.dialog.getByRole('button', { name: 'Run' }).click();
  await expect(app.dialog.getByRole('alert')).toContainText('needs an argument');
  await app.dialog.getByRole('textbox', { name: 'Argument of' }).fill('1:2');
  await app.dialog.getByRole('combobox', { name: 'Target environment' }).selectOption('vulkan1.2');
  await app.run();
  await expect(app.passes.getByRole('option')).toHaveText([
    /Input/,
    /ssa-rewrite/,
    /merge-return/,
    /default-value=1:2/,
  ]);
  await expect(page.getByRole('banner')).toContainText('--target-env=vulkan1.2');
});

test('a dropped file opens, and markup in it stays text', async ({ app, page }) => {
  const name = '<img src=x>.spvasm';
  await app.drop(name, ADDS_ZERO.replace('"main" %in', '"<i>main</i>" %in'));
  await app.run();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(name);
  await expect(page.getByRole('button', { name: 'Function:' })).toHaveText('<i>main</i>');
  await expect(page.locator('i, img[src=x]')).toHaveCount(0);

  await page.getByRole('link', { name: 'SpirScope' }).click();
  await page.getByRole('button', { name: 'Delete session' }).click();
  await expect(page.getByRole('link', { name })).toHaveCount(0);
  await expect(page.getByText('Each run is kept here')).toBeVisible();
  await page.goBack();
  await expect(page.getByRole('alert')).toContainText('there is no session 1');
});

test('a bad file is explained, and the choices made for it are kept', async ({ app }) => {
  const path = join(app.folder, 'cut.spv');
  const whole = readFileSync(samplePath('skinning.vert.spv'));
  writeFileSync(path, whole.subarray(0, 1002));
  await app.openPath(`"${path}"`);
  await app.dialog.getByRole('radio', { name: '-Os' }).check();
  await app.dialog.getByRole('button', { name: 'Run' }).click();
  await expect(app.dialog.getByRole('alert')).toContainText('cut.spv: word 250: the file is truncated');
  await expect(app.dialog.getByRole('radio', { name: '-Os' })).toBeChecked();
  writeFileSync(path, whole);
  await app.run();
  await expect(app.line('%main = OpFunction')).toBeVisible();
});

test('a run shows its progress and can be cancelled', async ({ app, page }) => {
  writeFileSync(join(app.folder, 'long.spvasm'), fanOut(3_000_000));
  await app.openPath('long.spvasm');
  const cancels: string[] = [];
  page.on('request', (request) => request.url().endsWith('/cancel') && cancels.push(request.url()));
  await expect(app.dialog.getByRole('button', { name: 'Run' })).toBeFocused();
  // Two quick Enters, of which the second is held.
  await Promise.all([page.keyboard.down('Enter'), page.keyboard.up('Enter'), page.keyboard.down('Enter')]);
  await expect(app.dialog.getByText(/^Pass \d+ of/)).toBeVisible();
  await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  await expect(app.dialog.getByRole('progressbar')).toBeVisible();
  expect(cancels).toEqual([]);
  await app.dialog.getByRole('button', { name: 'Cancel' }).click();
  await expect(app.dialog.getByRole('note')).toContainText('Cancelled');
  await page.reload();
  await expect(page.getByText('Each run is kept here')).toBeVisible();
});

test('a run is cancelled even before the host has answered', async ({ app, page }) => {
  writeFileSync(join(app.folder, 'long.spvasm'), fanOut(3_000_000));
  await app.openPath('long.spvasm');
  const held = new Promise<Route>((resolve) => void page.route('**/api/runs', resolve, { times: 1 }));
  await app.dialog.getByRole('button', { name: 'Run' }).click();
  const request = await held;
  await app.dialog.getByRole('button', { name: 'Cancel' }).press('Enter');
  await request.continue();
  await expect(app.dialog.getByRole('note')).toContainText('Cancelled');
});

test('an invalid module, and one without functions, break no view', async ({ app, page }) => {
  await app.drop('invalid.spvasm', INVALID);
  await app.dialog.getByRole('radio', { name: 'Custom' }).check();
  await app.dialog.getByRole('checkbox', { name: 'Skip validation' }).check();
  await app.run();
  await app.selectLine('%self = OpIAdd');
  await expect(app.view('CFG').locator('.node')).toHaveCount(3);
  await expect((await app.show('Dominators', 'Def-use')).locator('.node')).toHaveCount(2);
  await expect(app.view('Def-use').locator('.node')).toHaveText([/%self/]);

  await app.drop('types.spvasm', NO_FUNCTIONS);
  await app.dialog.getByRole('button', { name: 'Run' }).click();
  await expect(page.getByRole('button', { name: 'Function: none' })).toBeDisabled();
  await expect(app.view('Def-use').locator('.node')).toHaveText([/%int_1/]);
  await expect(app.view('Dominators')).toContainText('no function');
  await expect(await app.show('CFG')).toContainText('no function');
  await expect(await app.show('Code')).toContainText('%int_1 = OpConstant %int 1');
});

test("on the desktop, the page opens files from the host's menu and its dialog", async ({ app, page }) => {
  const setup = (await (await page.request.get(new URL('/api/setup', page.url()).href)).json()) as object;
  const command = { type: 'open-file', path: samplePath('skinning.vert.spv') };
  await page.route('**/api/setup', (route) => route.fulfill({ json: { ...setup, host: 'desktop' } }));
  await page.route('**/api/commands', (route) => route.fulfill({ body: `${JSON.stringify(command)}\n` }));
  await page.route('**/api/files/pick', (route) => route.fulfill({ json: { path: samplePath('particles.comp.spv') } }));
  await page.reload();
  await expect(app.dialog.getByRole('heading', { level: 2 })).toHaveText('skinning.vert.spv');
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Open a file' }).click();
  await app.run();
  await expect(page).toHaveTitle(/^particles\.comp\.spv/);
});

test('the theme follows the system until one is chosen, and is remembered', async ({ app, page }) => {
  const background = () => page.locator('body').evaluate((body) => getComputedStyle(body).backgroundColor);
  await app.openSample('Skinning');
  await page.keyboard.press('Escape');
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await background()).not.toBe(light);
  await page.getByRole('button', { name: 'Theme' }).click();
  await page.getByRole('menuitemradio', { name: 'Light' }).click();
  await page.reload();
  await expect.poll(background).toBe(light);
});
