import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { packageRoot } from '../../src/main/platform/paths';
import { History } from '../../src/main/store/history/history';
import { test } from './app';

function record(folder: string, sample: string, flags: string) {
  const input = join(packageRoot, 'resources/samples', sample);
  const args = [join(packageRoot, 'bin/spirscope.js'), '--db', join(folder, 'history.db'), 'record', input];
  execFileSync(process.execPath, [...args, ...flags.split(' ')], { stdio: 'ignore' });
}

const go = (page: Page, address: string) => page.evaluate((hash) => void (location.hash = hash), address);

test('two sessions are compared from their first divergence, and lead back into each session', async ({
  app,
  page,
}) => {
  test.slow();
  record(app.folder, 'raymarch.frag.spv', '--scalar-replacement=100 --merge-return --ssa-rewrite --merge-return');
  record(app.folder, 'raymarch.frag.spv', '--scalar-replacement=0 --ssa-rewrite');
  await go(page, '#/session/1');
  await page.getByRole('button', { name: 'Compare with…' }).click();
  await expect(page.getByRole('option', { name: 'same input' })).toContainText('#2');
  await page.keyboard.press('Enter');

  const passes = page.getByRole('listbox', { name: 'Aligned passes' });
  await expect(passes.getByRole('option', { selected: true })).toContainText(
    /merge-return.*not in B.*First divergence/,
  );
  await expect(passes.getByRole('option', { name: 'scalar-replacement' })).toContainText('A: 100, B: 0');
  const [a, b] = ['A', 'B'].map((side) => page.getByRole('group', { name: `Listing of ${side}` }));
  const selected = a.locator('[aria-current]');
  await expect(selected).toHaveAttribute('data-change', /removed|changed/);
  await expect(selected).toBeInViewport();
  await app.expectAccessible();

  await test.step('the keys lead from change to change', async () => {
    const first = await app.selection.innerText();
    await page.keyboard.press('n');
    await expect(app.selection).not.toHaveText(first, { useInnerText: true });
    await page.keyboard.press('p');
    await expect(app.selection).toHaveText(first, { useInnerText: true });
  });

  await test.step('each side leads into its session at that pass and instruction', async () => {
    const code = await selected.locator('.code-text').innerText();
    const link = page.getByRole('region', { name: 'Session A' }).getByRole('link', { name: 'Open pass 2' });
    await expect(link).toHaveAttribute('href', /session\/1\/2\/\d+$/);
    await link.click();
    await app.expectPass('merge-return');
    await expect(app.selection).toContainText(code);
    await page.goBack();
    await expect(selected).toBeInViewport();
  });

  await test.step('either side scrolls the other', async () => {
    for (const [leader, follower, top] of [
      [a, b, 300],
      [b, a, 1500],
    ] as const) {
      await leader.evaluate((element, top) => element.scrollTo({ top }), top);
      await expect(follower).toHaveJSProperty('scrollTop', top);
    }
  });

  await test.step('one graph holds the blocks and branches of both', async () => {
    await page.getByRole('tab', { name: 'CFG' }).click();
    await app.chooseFunction('march');
    await page.getByRole('button', { name: 'Fit' }).click();
    await expect(app.view('CFG').locator('.block[data-change=removed]').first()).toBeVisible();
    await expect(app.view('CFG').locator('.graph .edge-removed').first()).toBeAttached();
  });

  await test.step('the table names the functions that differ', async () => {
    await page.getByRole('tab', { name: 'Metrics' }).click();
    await page.getByRole('checkbox', { name: 'Hide identical functions' }).check();
    const rows = page.getByRole('grid', { name: 'Functions' }).getByRole('row');
    await expect(rows.filter({ hasText: '%march' })).toContainText(/differs\s*\d+ → \d+/);
    await expect(rows.filter({ hasText: 'identical' })).toHaveCount(0);
  });

  await test.step('a click in the chart goes to that pass', async () => {
    await page.getByRole('img', { name: 'Instructions over' }).click({ position: { x: 62, y: 40 } });
    await expect(page.getByRole('heading', { name: 'Input' })).toBeVisible();
    await expect(page.getByText('All functions are identical.')).toBeVisible();
  });

  await test.step('the table and the chart show the figures of shader analysis', async () => {
    await page.getByRole('radio', { name: 'Whole shader' }).click();
    await expect(page.getByRole('row', { name: 'Loops that can repeat' })).toContainText('Loops11');
    await page.getByRole('combobox', { name: 'Charted figure' }).selectOption('Loops');
    await expect(page.getByRole('region', { name: 'Charts' })).toContainText('A 1B 1');
  });
});

test('a failed run has no result, and the headings show which optimizer each side is', async ({ app, page }) => {
  const flags = '--target-env=vulkan1.2 --merge-return --inline-entry-points-exhaustive --ssa-rewrite --ccp';
  record(app.folder, 'lighting.frag.spv', flags);
  const history = new History(join(app.folder, 'history.db'));
  const whole = history.recording(1);
  const by = (version: string) => ({
    fileName: `deferred-lighting-with-clustered-shadows-${version}.frag.spv`,
    optimizer: { name: 'spirv-opt', version },
  });
  const failure = { kind: 'crash', pass: 3, message: 'spirv-opt crashed in pass 3, --ssa-rewrite' } as const;
  history.save({ ...whole, ...by('2024.3') });
  history.save({ ...whole, ...by('2026.4'), passes: whole.passes.slice(0, 2), failure });
  history.close();
  await page.setViewportSize({ width: 1280, height: 800 });
  await go(page, '#/compare/2/3');

  const pipelines = page.getByRole('navigation', { name: 'Pipelines' });
  await expect(pipelines).toContainText('The run of B failed, so it has no result to compare.');
  await expect(pipelines).not.toContainText(/divergence|%/);
  await expect(pipelines.getByRole('option', { selected: true })).toContainText('inline-entry-points');
  await pipelines.getByRole('option', { name: /not compared.*ssa-rewrite.*not run/ }).click();
  await expect(page.getByRole('status').filter({ hasText: 'B had failed' })).toBeVisible();
  for (const [side, version] of Object.entries({ A: '2024.3', B: '2026.4' })) {
    const heading = page.getByRole('region', { name: `Session ${side}` });
    for (const text of ['spirv-opt', version]) {
      const part = heading.getByText(text, { exact: true });
      await expect(part).toBeInViewport({ ratio: 1 });
      expect(await part.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
    }
  }
});

test('sessions of different inputs are picked and compared all the same', async ({ app, page }) => {
  record(app.folder, 'lighting.frag.spv', '--ccp');
  record(app.folder, 'skinning.vert.spv', '--ccp');
  await go(page, '#/compare');
  for (const name of ['lighting', 'skinning']) {
    await expect(page.getByRole('option')).toHaveCount(name === 'lighting' ? 2 : 1);
    await page.getByRole('combobox', { name: 'Find a session' }).fill(name);
    await page.keyboard.press('Enter');
    await expect(page).toHaveURL(name === 'lighting' ? /compare\/1$/ : /compare\/1\/2/);
    await expect(page.getByText(name === 'lighting' ? 'Compare it with' : 'The inputs differ')).toBeVisible();
  }
  await expect(page.getByRole('listbox').getByRole('option', { selected: true })).toContainText(
    /Input.*First divergence/,
  );

  await go(page, '#/compare/1/9');
  await expect(page.getByRole('alert')).toContainText('there is no session 9');
});
