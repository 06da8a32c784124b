import { expect } from '@playwright/test';
import { DEAD_ARM } from '../support/shaders';
import { test } from './app';

test.use({ viewport: { width: 1280, height: 800 } });

test('in a small window with a selection, every view is reached and follows the steps', async ({ app, page }) => {
  await app.drop('dead-arm.spvasm', DEAD_ARM);
  await app.dialog.getByRole('radio', { name: 'Custom' }).check();
  await app.dialog.getByRole('combobox', { name: 'Add a pass' }).fill('eliminate-dead-branches');
  await page.keyboard.press('Enter');
  await app.run();
  await app.goToPass('eliminate-dead-branches');
  const cfg = app.view('CFG');

  await test.step('a fold opens for a removed instruction, and its block is drawn at the step', async () => {
    await cfg.getByRole('group', { name: 'Control-flow graph' }).press('c');
    await expect(cfg.locator('[data-folded]')).toHaveCount(1);
    await app.selectLine('%lost = OpIAdd');
    await expect(cfg.locator('[data-folded]')).toHaveCount(0);
    await expect(cfg.locator('.view-toolbar')).toContainText('−1 removed');
    await page.keyboard.press('.');
    await page.keyboard.press('.');
    expect(await app.expectStep('unreachable')).toBe(2);
    await expect(cfg.locator('.block[data-change=removed] [aria-current]')).toContainText('%lost');
  });

  await test.step('Def-use follows the step, and not the selection', async () => {
    await app.show('Code', 'Def-use');
    await page.keyboard.press(',');
    await expect(app.view('Def-use').locator('.node').first()).toContainText('Branch');
  });

  await test.step('with the inspector open, no operand and no tab is cut off', async () => {
    await page.keyboard.press('i');
    await expect(app.line('OpBranchConditional %yes').getByText('%dead')).toBeInViewport({ ratio: 1 });
    await page.getByRole('button', { name: 'Put the views side by side' }).click();
    const tabs = page.getByRole('tablist', { name: 'Views' }).getByRole('tab');
    await expect(tabs.filter({ hasText: 'Analysis' })).toHaveCount(0);
    await page.getByRole('button', { name: 'More views' }).press('Enter');
    await page.getByRole('menuitemradio', { name: 'Analysis' }).press('Enter');
    await expect(tabs.last()).toHaveText('Analysis');
    for (const tab of await tabs.all()) await expect(tab).toBeInViewport({ ratio: 0.99 });
    await tabs.first().press('ArrowLeft');
    await expect(tabs.last()).toBeFocused();
  });
});
