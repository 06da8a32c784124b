import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { AVERAGE, averageInput, compile } from '../core/tools/debugger/support';
import { hasTool } from '../support/tools';
import { test } from './app';

test('a NaN is debugged: inputs, breakpoints, steps, its origin, and the same run optimized', async ({ app, page }) => {
  test.skip(!hasTool('glslangValidator'), 'glslang is not installed');
  test.slow();
  compile(app.folder, 'average.frag', AVERAGE, '-gVS');
  await app.openPath(join(app.folder, 'average.frag.spv'));
  await app.run();
  const view = await app.show('Debugger');
  const button = (name: string) => view.getByRole('button', { name, exact: true });
  const open = (name: string) => view.getByRole('tab', { name }).click();
  const valueOf = (table: string, name: string) =>
    view
      .getByRole('table', { name: table })
      .getByRole('row')
      .filter({ has: page.getByRole('rowheader', { name, exact: true }) })
      .getByRole('cell')
      .first();
  const stack = view.getByRole('list', { name: 'Call stack' }).getByRole('button');
  const load = (text: string) =>
    view
      .locator('input[type=file]')
      .setInputFiles({ name: 'mine.json', mimeType: 'application/json', buffer: Buffer.from(text) });

  await open('Inputs');
  await load('{"seed": "x"}');
  await expect(view.getByRole('alert')).toContainText('mine.json could not be loaded');
  await load(JSON.stringify(averageInput([1, 3, 5, 0], 3)));
  const weight = view.getByRole('textbox', { name: 'weights.y' });
  await expect(weight).toHaveValue('3');
  await weight.fill('much');
  await expect(view.getByRole('alert')).toHaveText('That is no f32');
  await weight.fill('0');
  await weight.press('Enter');
  await expect(view.getByRole('tab', { name: 'Results' })).toHaveAccessibleName(/2 problems/);
  const [download] = await Promise.all([page.waitForEvent('download'), button('Save').click()]);
  expect(JSON.parse(readFileSync(await download.path(), 'utf8'))).toMatchObject({
    values: expect.arrayContaining([expect.objectContaining({ name: 'weights.y', value: 0 })]) as unknown,
  });

  await open('Values');
  await button('Step through the source').click();
  await button('Breakpoint on line 11').click();
  await button('Run').click();
  await expect(stack).toHaveText([/main average.frag:11/]);
  await page.keyboard.press('F8');
  await expect(valueOf('Variables', 'i')).toHaveText('1');
  await page.keyboard.press('F11');
  await expect(stack).toHaveText([/ratio.* average.frag:6/, /main average.frag:11/]);
  await expect(valueOf('Variables', 'b')).toHaveText('0');
  await page.keyboard.press('[');
  await expect(stack).toHaveText([/main average.frag:11/]);
  await page.keyboard.press('F10');
  await expect(valueOf('Variables', 'part')).toHaveText('NaN');
  await expect(app.view('CFG').locator('.block-annotations text', { hasText: '×2' }).first()).toBeVisible();

  await app.passes.getByRole('option').last().click();
  await expect(view.getByRole('table', { name: 'Variables' })).not.toContainText('param');
  await button('Step through the instructions').click();
  await open('Results');
  await expect(valueOf('Outputs', 'color')).toHaveText('(1, NaN, 7, 1)');
  await button('NaN').click();
  await expect(view.getByRole('status', { name: 'Origin' })).toHaveText(
    /NaN was first made by .*FDiv.* at average.frag:6/,
  );
  await expect(view.locator('.run-row[aria-current]')).toHaveText(/FDiv.*NaN/);
  await expect(app.selection).toContainText('OpFDiv');
  await app.expectAccessible('#main-debugger');

  // The debugger goes on behind the code, where its values and breakpoints are drawn.
  await app.show('Code');
  const division = app.line('OpFDiv');
  await expect(division.locator('.code-annotation')).toHaveText('NaN');
  await division.locator('.code-number').click();
  await page.keyboard.press('F8');
  await page.keyboard.press('F8');
  await expect(division.locator('.code-annotation')).toHaveText('1');
  await page.getByRole('button', { name: 'Hide the overlay' }).click();
  await expect(page.locator('.code-annotation')).toHaveCount(0);
});

test('inputs and breakpoints outlast a failed save, a reload and an edit', async ({ app, page }) => {
  test.skip(!hasTool('glslangValidator'), 'glslang is not installed');
  const path = join(app.folder, 'average.frag');
  writeFileSync(path, AVERAGE);
  await app.openPath(path);
  await app.run();
  const view = await app.show('Debugger');
  const mark = (line: number) => view.getByRole('button', { name: `Breakpoint on line ${line}` });
  const weight = view.getByRole('textbox', { name: 'weights.x' });
  const inputs = view.getByRole('tab', { name: 'Inputs' });

  await view.getByRole('button', { name: 'Step through the source' }).click();
  await mark(12).click();
  await view.getByRole('button', { name: 'Continue', exact: true }).click();
  await expect(view.locator('[data-line="12"]')).toHaveAttribute('aria-current');
  await page.keyboard.press('F7');
  await expect(view.locator('[data-line="6"]')).toHaveAttribute('aria-current');
  await page.keyboard.press('F9');
  await expect(mark(6)).toHaveAttribute('aria-pressed', 'true');
  await expect(view.getByRole('tab', { name: 'Breakpoints 2' })).toBeVisible();

  const saves = /debugger\/setups\/\d+$/;
  await page.route(saves, (route) => route.fulfill({ status: 500, body: 'the disk is full' }));
  await inputs.click();
  await weight.fill('42');
  await weight.press('Enter');
  await expect(page.getByRole('alert')).toContainText('the disk is full');
  await page.unroute(saves);
  await page.reload();
  await app.show('Debugger');
  await inputs.click();
  await expect(weight).toHaveValue('42');

  const edited = AVERAGE.replace('location = 0) in', 'location = 3) in').replace('    sum += part;\n', '');
  writeFileSync(path, edited.replace('float ratio', '// Divides.\nfloat ratio'));
  await page.getByRole('button', { name: 'Run again' }).click();
  await expect(page).toHaveURL(/session\/2/);
  await app.show('Debugger');
  await expect(view.getByRole('note')).toContainText('average.frag:12 was cleared');
  await expect(mark(7)).toHaveAttribute('aria-pressed', 'true');
  await inputs.click();
  await expect(weight).toHaveValue('42');
});
