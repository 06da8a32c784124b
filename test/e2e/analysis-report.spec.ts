import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { packageRoot, resourcesDirectory } from '../../src/main/platform/paths';
import { suspectShader } from '../core/tools/report/suspect-shader';

const HOSTILE = `"'></title></style></svg><img src=x.png onerror=alert(1)><script>alert(2)</script>&amp;`;

function writeReport(input: string) {
  const output = test.info().outputPath('report.html');
  spawnSync(process.execPath, [join(packageRoot, 'bin', 'spirscope.js'), 'analyze', input, '--no-save', '-o', output]);
  return pathToFileURL(output).href;
}

test("a folder's report has charts, loads nothing, and shows names as text", async ({ page }) => {
  const folder = test.info().outputPath('shaders');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "a&b's.spvasm"), suspectShader(HOSTILE));
  writeFileSync(join(folder, 'broken.spv'), '');
  copyFileSync(join(resourcesDirectory, 'samples', 'raymarch.frag.spv'), join(folder, 'raymarch.spv'));
  const url = writeReport(folder);
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(url);

  await expect(page.getByRole('table', { name: 'Not analysed' })).toContainText('broken.spv');
  await expect(page.getByRole('img', { name: 'Register pressure against cost' }).locator('circle')).toHaveCount(2);
  const overview = page.getByRole('table', { name: /^Entry points/ });
  await expect(overview.getByRole('link')).toHaveText(['raymarch.spv', "a&b's.spvasm"]);
  await overview.getByRole('link', { name: "a&b's.spvasm" }).press('Enter');
  await expect(page.getByText(`Input ${HOSTILE} is never read.`)).toBeVisible();
  await expect(page.locator('img, script')).toHaveCount(0);
  expect(requests).toEqual([url]);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
});

test("one shader's report charts its cost and its pressure, also in the dark", async ({ page }) => {
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.goto(writeReport(join(resourcesDirectory, 'samples', 'raymarch.frag.spv')));
  await expect(page.getByRole('img', { name: /^Live components, \d+ at the peak/ })).toBeVisible();
  await expect(page.getByRole('figure', { name: 'The longest path by function' })).toContainText('nearest');
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
});
