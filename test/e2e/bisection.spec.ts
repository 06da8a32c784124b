import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { strFromU8, unzipSync } from 'fflate';
import { History } from '../../src/main/store/history/history';
import type { Recording } from '../../src/main/store/history/session';
import { commute, harmless, recordPlanted, SPECIALIZED, THIN } from '../main/bisection/planted';
import { hasRadv } from '../support/gpu';
import { test } from './app';

async function open(page: Page, folder: string, recording: Recording, screen: string, options = '') {
  const history = new History(join(folder, 'history.db'));
  const id = history.save(recording);
  history.close();
  await page.evaluate((hash) => (location.hash = hash), `#/${screen}/${id}${options}`);
}

test('a planted fault is followed to its step and into the debugger, and saved', async ({ app, page }) => {
  const pipeline = ['--eliminate-dead-code-aggressive', [...harmless(2), commute('term'), ...harmless(2)], '--ccp'];
  await open(page, app.folder, recordPlanted(pipeline), 'session');
  await page.getByRole('button', { name: 'Find the breaking pass' }).click();
  await expect(page.getByRole('alert')).toContainText('Pass 2, --planted, changes what the shader does', {
    timeout: 100_000,
  });
  const rewrite = page.getByRole('region', { name: 'The rewrite' });
  await expect(rewrite).toContainText('commute-term');
  await expect(page.getByRole('region', { name: 'The input' })).toContainText('src');

  const [before, after] = ['Before', 'After'].map((name) => page.getByRole('region', { name, exact: true }));
  const [atBefore, atAfter] = [before, after].map((run) => run.locator('[aria-current=step]'));
  await expect(atBefore).toContainText(/%term = .*ISub .*%x %i/);
  await expect(atAfter).toContainText(/%term = .*ISub .*%i %x/);
  const claimed = await page.locator('code[data-side]').allInnerTexts();
  await expect(page.locator('[aria-current=step] .run-value')).toHaveText(claimed);
  await app.expectAccessible();

  await after.getByRole('button', { name: 'Step', exact: true }).click();
  await expect(atAfter).toContainText('IAdd');
  await page.getByRole('button', { name: 'Go to the first value that differs' }).last().click();
  await expect(atAfter).toContainText('ISub');

  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Save the reproducer' }).click();
  const files = unzipSync(readFileSync(await (await download).path()));
  expect(strFromU8(files['reproducer/README.txt'])).toContain('spirscope opt --planted before.spv -o out.spv');

  await rewrite.getByRole('link', { name: 'Step 3 of 5' }).click();
  await expect(page.getByRole('main')).toContainText('A test says so of %term.');
  await expect(app.view('Code').locator('.code-row[data-change=changed]')).toHaveText([/OpISub/]);
});

test('a search is cancelled and started again, and clears a right pipeline', async ({ app, page }) => {
  // The first request is never answered, so the search is sure to be under way.
  const held = new Promise((resolve) => void page.route('**/api/bisections/*', resolve, { times: 1 }));
  await open(page, app.folder, recordPlanted(['--eliminate-dead-code-aggressive']), 'bisection');
  await held;
  await page.getByRole('button', { name: 'Cancel' }).press('Enter');
  await expect(page.getByRole('status')).toHaveText('Cancelled');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('No pass was seen to break the shader', { timeout: 100_000 });
  await expect(page.getByRole('main')).toContainText('This is a test, not a proof.');
});

test('a shader of which too little ran is not cleared, and what did not run is listed', async ({ app, page }) => {
  await open(page, app.folder, recordPlanted(['--eliminate-dead-code-aggressive'], THIN), 'bisection');
  await expect(page.getByRole('alert')).toContainText('only 5 of the 6 blocks', { timeout: 100_000 });
  const gaps = page.getByRole('region', { name: 'Without evidence' }).getByRole('listitem');
  await expect(gaps).toHaveText([/^Before, not reached: block %\d+/, /^After, not reached: block %\d+/]);
  await app.expectAccessible();
});

test('a worse GPU figure is followed to its step', async ({ app, page }) => {
  test.skip(!hasRadv());
  const recording = recordPlanted([harmless(1), '--set-spec-const-default-value=0:1000'], SPECIALIZED);
  await open(page, app.folder, recording, 'bisection', '?gpu=navi21&metric=spills');
  await expect(page.getByRole('alert')).toContainText('not worse', { timeout: 100_000 });
  await page.getByRole('combobox', { name: 'Metric' }).selectOption('Machine instructions');
  await expect(page.getByRole('alert')).toContainText('Pass 2, --set-spec-const-default-value', { timeout: 100_000 });
  await expect(page.getByRole('grid')).toContainText('On navi21, by radv');
  await page.getByRole('link', { name: 'Step 1 of 1' }).click();
  await app.expectPass('set-spec-const-default-value');
});
