import { join } from 'node:path';
import { expect } from '@playwright/test';
import { History } from '../../src/main/store/history/history';
import { recordPlanted } from '../main/bisection/planted';
import { test } from './app';

test('a comparison is shrunk to a session, whose report outlives a restart', async ({ app, page }) => {
  const history = new History(join(app.folder, 'history.db'));
  const [a, b] = ['--ccp', '--eliminate-dead-code-aggressive'].map((flag) => history.save(recordPlanted([flag])));
  history.close();
  await page.evaluate((hash) => (location.hash = hash), `#/compare/${a}/${b}`);
  await page.getByRole('button', { name: 'Shrink' }).click();
  await expect(page).toHaveURL(/#\/(shrink|session)\//);
  await page.reload();
  await expect(page.getByRole('region', { name: 'Shrunk' })).toContainText(/Shrunk from \d\d instructions to \d\d?\./, {
    timeout: 100_000,
  });
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.getByRole('button', { name: 'Copy report' }).click();
  await expect(page.getByRole('region', { name: 'Shrunk' })).toContainText('Copied.');
  const report = await page.evaluate(() => navigator.clipboard.readText());
  expect(report).toMatch(
    /gives a worse result[^]*spirscope opt --ccp bug\.spv[^]*with --eliminate-dead-code-aggressive: the baseline/,
  );
  expect(report).not.toMatch(/sums|twice/);

  await page.getByRole('link', { name: 'Show the report' }).click();
  const { hash } = new URL(page.url());
  await app.stop();
  await app.start();
  await page.evaluate((address) => (location.hash = address), hash);
  await expect(page.getByRole('region', { name: 'The report' })).toHaveText(report);
  await expect(page.getByRole('img', { name: 'Instructions over time' }).locator('path')).toBeVisible();
});
