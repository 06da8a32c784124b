import { join } from 'node:path';
import { _electron, expect, test } from '@playwright/test';
import { hasDisplay, installedRuntime } from '../../src/main/desktop/runtime';
import { packageRoot, resourcesDirectory } from '../../src/main/paths';

const runtime = installedRuntime();

test('the desktop app records a file and shows its passes, with no Node in the page', async () => {
  test.skip(!runtime, "Electron's runtime is not installed; `npx install-electron` downloads it");
  test.skip(!hasDisplay(), 'There is no display; xvfb-run gives one');

  const db = test.info().outputPath('history.db');
  const sample = join(resourcesDirectory, 'samples', 'lighting.frag.spv');
  const app = await _electron.launch({ executablePath: runtime, args: [packageRoot, `--db=${db}`, sample] });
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
