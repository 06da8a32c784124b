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
  const step = async () => {
    await app.passes.focus();
    await app.nextPass();
    expect(await elementCount()).toBeLessThan(MAX_ELEMENTS);
  };
  await app.openPath(hydra!.path);
  await app.run();
  await step();
  await app.goToPass('merge-blocks');
  for (let i = 0; i < 2; i++) await step();
  await expect(app.view('CFG')).toContainText(/\d,\d{3} blocks/);

  await app.view('Code').locator('.ruler').click();
  await expect(app.view('Code').locator('.code-number').first()).toHaveText(/^\d{5}$/);
  await app.view('Code').locator('.code-row:not([data-opens]) .code-gutter').nth(25).click();
  await expect(app.view('CFG').locator('.selection-ring')).toBeInViewport();
  await step();
  await expect(app.view('Code').locator('[aria-current]')).toBeInViewport();
  await app.view('CFG').getByRole('button', { name: 'Fit' }).click();
  await expect(app.view('CFG').locator('.silhouettes').first()).toBeVisible();
  await step();

  await app.passes.press('Escape');
  await app.show('Dominators', 'Def-use');
  for (let i = 0; i < 3; i++) await step();
  await app.passes.press('End');
  await app.expectPass(await app.passes.locator('.pass-name').last().innerText());
  await expect(app.view('Dominators').locator('.node').first()).toBeVisible();
  await expect(app.view('Def-use').locator('.node').first()).toContainText('Store');

  await test.step('a step that lies deep inside a fold is brought into view, and the next is ready before its key', async () => {
    await app.show('Code', 'CFG');
    await page.reload();
    await app.goToPass('simplify-instructions');
    await page.keyboard.press('.');
    await app.expectStep();
    const scrubber = page.getByRole('slider', { name: 'Scrub' });
    const middle = Number(await scrubber.getAttribute('max')) >> 1;
    // The graphs are loaded in order, so by this one all of the next step has been asked for.
    const ahead = page.waitForResponse((response) => response.url().endsWith(`.${middle + 2}/cfg`));
    const open = new Set<unknown>();
    page.on('request', (request) => request.url().includes(`.${middle + 1}/`) && open.add(request));
    page.on('requestfinished', (request) => open.delete(request));
    await scrubber.fill(String(middle));
    expect(await app.expectStep()).toBe(middle);
    await expect(app.view('CFG').locator('.block[data-change=changed]')).toBeInViewport();

    await (await ahead).finished();
    await expect.poll(() => open.size).toBe(0);
    await page.route('**/api/**', () => undefined);
    await page.keyboard.press('.');
    expect(await app.expectStep()).toBe(middle + 1);
  });
});
