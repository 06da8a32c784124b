import { join, resolve } from 'node:path';
import { _electron, expect, test } from '@playwright/test';
import { hasDisplay, installedRuntime } from '../../src/main/hosts/desktop/runtime';
import { packageRoot, resourcesDirectory } from '../../src/main/platform/paths';

/** The executable of a packaged app, to test in place of this checkout. */
const packaged = process.env.SPIRSCOPE_APP;
const runtime = packaged ? resolve(packaged) : installedRuntime();
const maySkip = !process.env.SPIRSCOPE_NEEDS_ELECTRON;

test('the desktop app records a file and shows its passes, with no Node in the page', async () => {
  test.skip(maySkip && !runtime, "Electron's runtime is not installed; `npx install-electron` downloads it");
  test.skip(maySkip && !hasDisplay(), 'There is no display; xvfb-run gives one');

  const db = test.info().outputPath('history.db');
  const sample = join(resourcesDirectory, 'samples', 'lighting.frag.spv');
  const args = [...(packaged ? [] : [packageRoot]), `--db=${db}`, sample];
  const app = await _electron.launch({ executablePath: runtime, args });
  try {
    const page = await app.firstWindow();
    await page.getByRole('dialog', { name: 'New session' }).getByRole('button', { name: 'Run' }).click();
    await expect(page.getByRole('listbox', { name: 'Passes' })).toBeVisible();
    expect(page.url()).toMatch(/^spirscope:\/\/app\/#\/session\/1/);
    expect(await page.evaluate('[typeof require, typeof process, Object.keys(spirscope)]')).toEqual([
      'undefined',
      'undefined',
      ['pathForFile'],
    ]);
    expect(await page.evaluate('window.open("about:blank") === null')).toBe(true);
  } finally {
    await app.close();
  }
});
