import { expect } from '@playwright/test';
import { test } from './app';

test.beforeEach(async ({ app }) => {
  await app.openSample('Lighting');
  await app.run();
});

test('a pass is stepped through, filtered, scrubbed and played, and the views follow', async ({ app, page }) => {
  const step = page.getByRole('region', { name: 'Step', exact: true });
  const steps = page.getByRole('listbox', { name: 'Steps' });
  await app.goToPass('ssa-rewrite');
  await page.keyboard.press('.');
  await page.keyboard.press('.');
  expect(await app.expectStep()).toBe(2);
  await expect(step.getByRole('group', { name: 'Before and after' })).toContainText('Op');
  await expect(app.view('Code').locator('.code-row:not([data-change=same])').first()).toBeInViewport();
  await expect(app.view('CFG').locator('.block[data-change=changed]').first()).toBeInViewport();
  await expect(page.getByRole('status', { name: 'Validity' })).toContainText('The built-in checks find no fault');
  await page.keyboard.press(',');
  expect(await app.expectStep()).toBe(1);
  await step.locator('header').getByRole('link').first().click();
  await expect(app.selection).toContainText('by this step');

  await page.getByRole('slider', { name: 'Scrub' }).fill('5');
  expect(await app.expectStep()).toBe(5);
  await page.keyboard.press('<');
  await expect.poll(() => app.expectStep()).toBe(1);
  await steps.press('Space');
  await expect(steps.getByRole('option', { selected: true })).toHaveText(/^[3-9]/);
  await page.getByRole('button', { name: 'Pause' }).click();
  await page.getByRole('button', { name: 'Play' }).click();
  await page.getByRole('button', { name: 'Show the whole pass' }).click();
  await page.keyboard.press('.');
  await expect(page.getByRole('button', { name: 'Play' })).toBeVisible();
  expect(await app.expectStep()).toBe(1);

  await app.goToPass('eliminate-dead-code-aggressive');
  await page.getByRole('combobox', { name: 'Rule' }).selectOption('dead-declaration');
  await expect(steps.getByRole('option').filter({ hasNotText: 'dead-declaration' })).toHaveCount(0);
  await page.keyboard.press('.');
  await expect(step).toContainText('Nothing that stays uses');
  await page.getByRole('button', { name: 'Show the whole pass' }).click();
  await expect(step).toBeHidden();
});

test('the address holds the pass, the step, the views and the selection', async ({ app, page }) => {
  await app.goToPass('ssa-rewrite');
  for (const key of '...') await page.keyboard.press(key);
  expect(await app.expectStep()).toBe(3);
  await page.getByRole('region', { name: 'Step', exact: true }).locator('header').getByRole('link').first().click();
  await expect(app.selection).toContainText('Op');
  const selection = await app.selection.innerText();
  await app.show('Code', 'Dominators');
  await expect(page).toHaveURL(/#\/session\/1\/\d+\/[1-9]\d*\/3\?view=code&side=dominators$/);

  const expectPlace = async () => {
    expect(await app.expectStep()).toBe(3);
    await app.expectPass('ssa-rewrite');
    await expect(app.selection).toHaveText(selection, { useInnerText: true });
    await expect(app.view('Dominators')).toBeVisible();
  };
  // As in another window, which remembers no panes.
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await expectPlace();

  // A link to where the visit began opens that place anew, and Back returns.
  await page.evaluate(() => (location.hash = '#/session/1'));
  await app.expectPass('Input');
  await page.goBack();
  await expect(app.passes.getByRole('option', { selected: true })).toContainText('ssa-rewrite');
  await expectPlace();
});

test('the inspector answers the three questions', async ({ app, page }) => {
  const answer = (name: string) => page.getByRole('region', { name: 'Inspector' }).getByRole('group', { name });
  await app.goToPass('loop-unroll');
  await page.keyboard.press('r');
  await page.keyboard.press('i');
  await page.getByRole('listbox', { name: 'Remarks' }).press('ArrowDown');
  await expect(app.view('Code').locator('[aria-current]')).toContainText('OpLoopMerge');
  await expect(app.view('Code').locator('[aria-current]').getByRole('button', { name: 'says why' })).toBeVisible();
  await expect(answer('Why did nothing happen?')).toContainText('is not unrolled');

  const keepers = answer('Why is this still here?');
  await expect(keepers).toContainText('It decides whether, or how often, this runs');
  await keepers.locator('.instruction').last().press('Enter');
  await expect(keepers).toHaveText(/It writes memory/);
  await expect(app.selection).toContainText('OpStore %color');

  await app.passes.press('Home');
  await app.expectPass('Input');
  await app.chooseFunction('falloff');
  await app.view('CFG').getByText('FMul').click();
  await expect(app.selection).toContainText('OpFMul');
  const life = answer('Its life');
  await life.getByRole('listitem').filter({ hasText: 'Gave rise' }).getByRole('link').first().click();
  await expect(life).toContainText('Its ancestor in the input');
  await expect(app.selection).toContainText('not in the module');
  await life
    .getByRole('listitem')
    .filter({ hasText: /^\+Created/ })
    .getByRole('button', { name: 'step' })
    .click();
  await expect(app.selection).toContainText('added by this step');
  await expect(app.view('Code').locator('[aria-current]')).toBeInViewport();
});

test('the rest of the pipeline runs again as a session that links to its parent', async ({ app, page }) => {
  await app.goToPass('ssa-rewrite');
  await page.keyboard.press('b');
  await expect(app.dialog).toContainText(/Session 1 after pass \d+, ssa-rewrite/);
  await app.run();
  await expect(app.passes.getByRole('option', { name: 'merge-return' })).toHaveCount(0);
  await page.getByRole('link', { name: 'from session 1' }).click();
  await expect(app.passes.getByRole('option', { name: 'merge-return' })).toHaveCount(1);
  await app.expectPass('ssa-rewrite');
});

test('a verification that fails is not asked for again and again', async ({ app, page }) => {
  await page.clock.install();
  let requests = 0;
  await page.route(/\/problem$/, (route) => {
    requests++;
    return route.fulfill({ status: 400, json: { message: 'the job ran out of memory' } });
  });
  await app.goToPass('ssa-rewrite');
  await page.keyboard.press('.');
  await expect(page.getByRole('status', { name: 'Validity' })).toContainText('ran out of memory');
  await page.clock.runFor(5000);
  // Whatever the page asked for meanwhile is routed before the answer to this.
  await app.selectLine('OpStore');
  expect(requests).toBe(1);
});
