import { expect } from '@playwright/test';
import { corpusModules } from '../support/corpus';
import { test } from './app';

const hydra = corpusModules().find(({ name }) => name === 'large/hydra-pathtrace.comp.spv');
const MAX_ELEMENTS = 10_000;

test('the largest shader is stepped through in all four views, with only what is on screen drawn', async ({
  app,
  page,
}) => {
  test.skip(!hydra, 'needs the corpus');
  const elementCount = () => page.locator('*').count();
  const step = async (pass: number) => {
    await app.passes.press('ArrowDown');
    await app.expectPass(pass);
    expect(await elementCount()).toBeLessThan(MAX_ELEMENTS);
  };
  await app.openPath(hydra!.path);
  await app.run();
  await step(1);
  await app.goToPass('merge-blocks');
  for (let pass = 9; pass <= 10; pass++) await step(pass);
  await expect(app.view('CFG')).toContainText(/\d,\d{3} blocks/);

  await app.view('Code').locator('.ruler').click();
  await expect(app.view('Code').locator('.code-number').first()).toHaveText(/^\d{5}$/);
  await app.view('Code').locator('.code-row:not([data-opens]) .code-gutter').nth(25).click();
  await expect(app.view('CFG').locator('.selection-ring')).toBeInViewport();
  await step(11);
  await expect(app.view('Code').locator('[aria-current]')).toBeInViewport();
  await app.view('CFG').getByRole('button', { name: 'Fit' }).click();
  await expect(app.view('CFG').locator('.silhouettes').first()).toBeVisible();
  await step(12);

  await app.passes.press('Escape');
  await app.show('Dominators', 'Def-use');
  for (let pass = 13; pass <= 15; pass++) await step(pass);
  await app.passes.press('End');
  await app.expectPass((await app.passes.getByRole('option').count()) - 1);
  await expect(app.view('Dominators').locator('.node').first()).toBeVisible();
  await expect(app.view('Def-use').locator('.node').first()).toContainText('Store');
});

test('a step that lies deep inside a fold is brought into view, and the next is ready before its key', async ({
  app,
  page,
}) => {
  test.skip(!hydra, 'needs the corpus');
  const expectStep = (step: number) => expect(page.locator(`[data-step="${step}"]:visible`)).toHaveCount(3);
  await app.openPath(hydra!.path);
  await app.run();
  await app.goToPass('simplify-instructions');
  await page.keyboard.press('.');
  await expectStep(1);
  const ahead = page.waitForResponse((response) => /901.*block-texts/.test(response.url()));
  await page.getByRole('slider', { name: 'Scrub' }).fill('900');
  await expectStep(900);
  await expect(app.view('CFG').locator('.block[data-change=changed]')).toBeInViewport();

  await (await ahead).finished();
  await page.route('**/api/**', () => undefined);
  await page.keyboard.press('.');
  await expectStep(901);
});
