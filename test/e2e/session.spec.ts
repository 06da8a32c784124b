import { expect } from '@playwright/test';
import { placeOf, test } from './app';

test('records a sample, steps through it in all four views, and reopens it after a restart', async ({ app, page }) => {
  await app.openSample('Ray marcher');
  await app.run();
  const options = app.passes.getByRole('option');
  const count = await options.count();
  await expect(options.first()).toContainText('Input');
  await expect(app.passes.getByRole('option', { name: 'wrap-opkill' })).toContainText(/[\d.]+ ms.*no change/);
  await expect(app.passes.getByRole('option', { name: 'inline-entry-points' })).toContainText(/ms \+\d+/);

  // The timeline and the listing count in different ways, and must agree.
  let size = 0;
  for (const [index, option] of (await options.all()).entries()) {
    if (index > 0) await app.nextPass();
    await expect(option).toHaveAttribute('aria-selected', 'true');
    const summary = await app.view('Code').locator('.view-toolbar').innerText();
    const figure = (noun: string) => Number(new RegExp(`(\\d+) ${noun}`).exec(summary)?.[1] ?? 0);
    size += figure('instructions') + figure('added') - figure('removed');
    await expect(option).toHaveAttribute('title', new RegExp(`\n${size} instructions`));
  }
  const lastBlockCount = parseInt(await app.view('CFG').locator('.view-toolbar').innerText());
  await expect(options.last()).toHaveAttribute('title', new RegExp(`${lastBlockCount} blocks, 1 function`));

  await page.keyboard.press('Home');
  await app.expectPass('Input');
  await expect(app.view('CFG').locator('.node')).toHaveCount(1);
  await expect(app.view('CFG')).toContainText('FunctionCall %march');
  await app.goToPass('inline-entry-points');
  await expect(app.view('CFG')).toContainText('1 loop');
  await expect(app.view('CFG').locator('.node[data-change=added]').first()).toBeVisible();
  await expect(app.line('OpFunctionCall').first()).toHaveAttribute('data-change', 'removed');

  await app.show('Dominators', 'Def-use');
  await app.passes.press('Home');
  await app.expectPass('Input');
  await expect(app.view('Dominators').locator('.node')).toHaveCount(1);
  for (let passed = 0; passed < count; passed++) {
    if (passed > 0) await app.nextPass();
    await expect(app.view('Dominators').locator('.node').first()).toContainText('entry');
    await expect(app.view('Def-use').locator('.node').first()).toContainText('Store %color');
  }
  await app.view('Dominators').getByRole('button', { name: 'Fit' }).click();
  await expect(app.view('Dominators').locator('.node')).toHaveCount(lastBlockCount);

  const timeline = await options.allInnerTexts();
  await app.stop();
  await app.start();
  await page.getByRole('link', { name: 'raymarch.frag.spv' }).click();
  await app.expectPass('Input');
  expect(await options.allInnerTexts()).toEqual(timeline);
  await app.goToPass('inline-entry-points');
  await expect(app.line('OpFunctionCall').first()).toHaveAttribute('data-change', 'removed');
});

test('one selection links the views, and stays in its place from pass to pass', async ({ app, page }) => {
  await app.openSample('Forward lighting');
  await app.run();
  await app.line('OpImageSampleImplicitLod').getByRole('link').nth(2).click();
  await expect(app.selection).toContainText('OpLoad %v2float %uv');
  await expect(app.line('OpImageSampleImplicitLod').locator('[data-selected]')).toHaveCount(1);
  await expect(app.view('CFG').locator('[aria-current]')).toContainText('Load %uv');

  await app.view('CFG').getByText('Normalize').first().click();
  const line = app.view('Code').locator('[aria-current]');
  await expect(line).toContainText('Normalize');
  const block = app.view('CFG').locator('.node:has([aria-current]) .node-frame');
  const places = async () => [(await placeOf(line))[1], await placeOf(block)];
  const before = await places();
  const number = await line.locator('.code-number').innerText();
  await page.evaluate(() => {
    const look = () => {
      if (!document.querySelector('.code-row[aria-current]') || !document.querySelector('.block-line'))
        document.body.dataset.flashed = '';
      requestAnimationFrame(look);
    };
    look();
  });
  while (!(await page.getByRole('heading', { name: 'eliminate-dead-code-aggressive' }).isVisible())) {
    await app.nextPass('ArrowRight');
    await expect.poll(places).toEqual(before);
  }
  await expect(line.locator('.code-number')).not.toHaveText(number);
  await expect(page.locator('body')).not.toHaveAttribute('data-flashed');

  await app.show('Def-use', 'Dominators');
  await expect(app.view('Def-use').locator('.node').first()).toContainText('Normalize');
  await expect(app.view('Dominators').locator('.selection-ring')).toBeInViewport();
  await app.view('Def-use').locator('.node', { hasText: 'Load %worldNormal' }).click();
  await expect(app.selection).toContainText('OpLoad %v3float %worldNormal');
  await app.show('Code');
  await expect(line).toContainText('%worldNormal');
  await expect(line).toBeInViewport();
});

test('the graph follows the selection into another block, and a hidden view keeps its place', async ({ app }) => {
  await app.openSample('Ray marcher');
  await app.run();
  await app.goToPass('merge-blocks');
  await app.selectLine('OpFunctionCall %v3float');
  await app.view('Code').getByRole('group').press('ArrowDown');
  await expect(app.selection).toContainText('in block %6');
  await expect(app.selection).not.toContainText('OpFunctionCall');
  await app.goToPass('inline-entry-points');
  await expect(app.selection).not.toContainText('in block %6');
  await expect(app.view('CFG').locator('[aria-current]')).toBeInViewport();

  const line = app.view('Code').locator('[aria-current]');
  const place = await placeOf(line);
  await app.show('Dominators');
  await app.goToPass('eliminate-dead-functions', 1);
  await app.show('Code');
  await app.expectPass('eliminate-dead-functions');
  await expect.poll(async () => (await placeOf(line))[1]).toBe(place[1]);
});

test('the code leads from change to change, and outlives a removed function', async ({ app, page }) => {
  await app.openSample('Forward lighting');
  await app.run();
  await app.goToPass('merge-return');
  await app.chooseFunction('falloff');
  await expect(app.line(/%falloff\w* = OpFunction/)).toBeInViewport();
  const seen = new Set<string>();
  for (let presses = 1; presses <= 3; presses++) {
    await page.keyboard.press('n');
    await expect
      .poll(
        async () => seen.add(await app.view('Code').locator('[aria-current]:not([data-change=same])').innerText()).size,
      )
      .toBe(presses);
  }
  await expect(app.line('OpReturnValue').locator('[data-edit=old]').first()).toHaveText('OpReturnValue');

  await app.chooseFunction('falloff');
  await app.goToPass('eliminate-dead-functions', 1);
  await expect(app.selection).toContainText('removed by this pass');
  await expect(page.getByRole('note')).toHaveText('falloff is not in the module at this pass');
  await expect(app.view('CFG')).toContainText('%albedoMap');
  await page.keyboard.press('End');
  await expect(app.selection).toContainText('not in the module');
  await page.keyboard.press('Home');
  await expect(app.view('CFG')).toContainText('FOrdGreaterThanEqual');
  await expect(app.line(/%falloff\w* = OpFunction/)).toBeInViewport();
});

test('the graphs zoom, pan, fit, collapse and expand, in panes that resize', async ({ app, page }) => {
  await app.openSample('Forward lighting');
  await app.run();
  const cfg = app.view('CFG');
  const entry = cfg.locator('.node-frame').first();
  await expect(cfg.locator('.edge-label').first()).toHaveText('T');
  const [x, y] = await placeOf(entry);
  await page.mouse.move(x, y + 8);
  await page.mouse.down();
  await page.mouse.move(x + 40, y + 68);
  await page.mouse.up();
  expect(await placeOf(entry)).toEqual([x + 40, y + 60]);
  await expect(app.selection).toContainText('Select an instruction');
  await page.mouse.wheel(0, 700);
  await expect(cfg.locator('.block-line')).toHaveCount(0);
  await cfg.getByRole('button', { name: 'Fit' }).click();
  await expect(cfg.locator('.node')).toHaveCount(10);
  await expect(cfg.locator('.node').last()).toBeInViewport({ ratio: 1 });
  await expect(cfg.locator('.loop')).toHaveCount(1);

  const tree = await app.show('Dominators', 'Def-use');
  await expect(tree.locator('.node')).toHaveCount(10);
  await tree.getByRole('button', { name: 'Collapse' }).nth(1).click();
  await expect(tree.locator('.node')).toHaveCount(3);
  await expect(tree.getByRole('button', { name: 'Expand' })).toContainText('+7');
  await tree.getByRole('radio', { name: 'Post-dominators' }).click();
  await expect(tree.locator('.node')).toHaveCount(11);
  await expect(tree.locator('.node').first()).toContainText('exit');

  const values = app.view('Def-use');
  await expect(values).not.toContainText('%sum');
  await values.getByRole('button', { name: 'Show the operands' }).first().click();
  await expect(values).toContainText('Load %sum');
  await values.getByRole('button', { name: 'Hide the operands of Store' }).click();
  await expect(values.locator('.node')).toHaveCount(1);

  const widthOfTree = async () => (await tree.boundingBox())!.width;
  const half = await widthOfTree();
  await page.getByRole('separator', { name: 'Resize the views' }).press('ArrowRight');
  await expect.poll(widthOfTree).toBeGreaterThan(half);
  await app.expectPass('Input');
  await page.getByRole('button', { name: 'Close the side view' }).click();
  await expect(page.getByRole('tabpanel')).toHaveCount(1);
  await expect.poll(widthOfTree).toBeGreaterThan(1.9 * half);
});
