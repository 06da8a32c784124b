import { expect, type Page } from '@playwright/test';
import { test } from './app';

test.use({ viewport: { width: 1280, height: 720 } });

/** The controls of the bars that are cut off by the window or by their pane. */
function clippedControls(page: Page) {
  return page
    .locator(':is(.top-bar, .pane-header, .view-toolbar, .analysis-bar) :is(button, select):visible')
    .evaluateAll((controls) =>
      controls
        .filter((control) => {
          const frame = (control.closest('.tabs, .pane') ?? document.body).getBoundingClientRect();
          const { left, right } = control.getBoundingClientRect();
          return left < frame.left - 1 || right > frame.right + 1;
        })
        .map(({ outerHTML }) => outerHTML),
    );
}

test('every view passes axe in both themes, and fits the smallest window', async ({ app, page }) => {
  test.slow();
  const check = async (part?: string) => {
    await app.expectAccessible(part);
    expect.soft(await clippedControls(page)).toEqual([]);
  };
  await check();
  await app.openSample('Forward lighting');
  await check();
  await app.run();
  await app.goToPass('ssa-rewrite');
  await page.keyboard.press('n');
  await expect(app.selection).toContainText('by this pass');
  await check();
  for (const [main, side] of [
    ['Dominators', 'Def-use'],
    ['Source', 'Debugger'],
  ] as const) {
    await app.show(main, side);
    await check('.panes');
  }
  await app.show('Picture');
  await expect(app.view('Picture').getByRole('button', { name: /\d discarded/ })).toBeVisible({ timeout: 60_000 });
  await check('#main-picture');
  await app.show('Analysis', 'CFG');
  for (const section of ['Interface', 'Cost', 'Pressure', 'Uniformity']) {
    await app.view('Analysis').getByRole('radio', { name: section, exact: true }).click();
    await expect(app.view('Analysis').getByRole('group', { name: section })).toHaveAttribute('aria-busy', 'false');
    await app.expectAccessible('.analysis');
  }
  await app.show('Code');
  await page.keyboard.press('.');
  await page.getByRole('button', { name: 'Inspector' }).click();
  await expect(page.locator('.inspector [aria-busy=true]')).toHaveCount(0);
  await app.expectAccessible();
});
