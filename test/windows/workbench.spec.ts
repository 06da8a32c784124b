import { expect, type Page } from '@playwright/test';
import { App } from '../e2e/app';
import { INCLUDED, MAIN } from '../main/toolchains/compilers/shaders';
import { test } from './fixtures';
import { SAMPLE, type Windows } from './windows';

/** Chromium runs here, and its host on Windows. */
async function serve(page: Page, windows: Windows) {
  const host = windows.start(['serve', '--port', '0']);
  await expect.poll(() => host.stdout().toString()).toContain('\n');
  await page.goto(host.stdout().toString().trim());
  return new App(page, windows.folder);
}

test('the built-in optimizer runs, and its views and its bisection work', async ({ page, windows }) => {
  const app = await serve(page, windows);
  await app.openPath(`"${windows.path('in.spv')}"`);
  await expect(app.dialog.getByRole('heading', { name: 'in.spv' })).toBeVisible();
  await app.run();
  await app.goToPass('ssa-rewrite');
  await expect(await app.show('Source')).toContainText('#version');
  await expect(await app.show('Analysis')).toContainText('Longest');
  await expect(await app.show('Debugger')).toContainText(/1 of \d+/);
  await page.goto(page.url().replace(/#.*/, '#/bisection/1'));
  await expect(page.getByRole('alert')).toContainText('No pass was seen to break the shader');
});

test('GLSL with an #include is compiled from the SDK, and optimized by its spirv-opt', async ({
  page,
  windows,
  sdk,
}) => {
  // As its installer leaves them.
  windows.env.VULKAN_SDK = sdk.folder;
  windows.env.WINEPATH += `;${sdk.folder}\\Bin`;
  windows.write('glow.frag', MAIN.replaceAll('\n', '\r\n'));
  windows.write('shade.glsl', INCLUDED.replace('* GAIN', '* 2.0').replaceAll('\n', '\r\n'));
  const app = await serve(page, windows);
  await app.openPath('glow.frag');
  const optimizers = app.dialog.getByRole('combobox', { name: 'Optimizer' });
  await expect(optimizers.getByRole('option')).toHaveText([/Built-in/, /spirv-opt \d/]);
  await optimizers.selectOption({ index: 1 });
  await app.run();
  await expect(page.getByRole('banner')).toContainText('spirv-opt');
  await expect(await app.show('Source')).toContainText('colour = shade(gl_FragCoord.x)');
  expect(windows.scratchFolders()).toEqual([]);
});

test('a folder is surveyed', async ({ page, windows }) => {
  windows.write('more ü\\b.spv', SAMPLE);
  await serve(page, windows);
  await page.getByRole('button', { name: 'Go to' }).click();
  await page.getByRole('menuitemradio', { name: 'Survey' }).click();
  await page.getByLabel('Folder', { exact: true }).fill(windows.folder);
  await page.getByLabel('Flags of the baseline').fill('--ccp');
  await page.getByRole('button', { name: 'Survey', exact: true }).click();
  await expect(page.getByRole('button', { name: 'Helped 2' })).toBeVisible();
});

test('Cancel, and a reload, end a batch file with what it started', async ({ page, windows, hangs, sdk }) => {
  const path = windows.batchTool('slow opt', hangs.optimizer(sdk));
  windows.write('..\\data\\settings.json', JSON.stringify({ optimizers: [{ path }] }));
  const app = await serve(page, windows);
  await app.openPath('in.spv');
  await app.dialog.getByRole('combobox', { name: 'Optimizer' }).selectOption(path);
  for (const end of [() => app.dialog.getByRole('button', { name: 'Cancel' }).click(), () => page.reload()]) {
    await app.dialog.getByRole('button', { name: 'Run' }).click();
    await hangs.expectAlive(2);
    await end();
    await hangs.expectAlive(0);
  }
  await expect.poll(() => windows.scratchFolders()).toEqual([]);
});
