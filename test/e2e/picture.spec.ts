import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { test } from './app';

test('a NaN pixel of a sample is followed to its source line, and stays marked', async ({ app, page }) => {
  test.slow();
  await app.openSample('Bubbles');
  await app.run();
  const [view, debugging] = [app.view('Picture'), app.view('Debugger')];
  const picture = view.getByRole('application', { name: 'Picture of 512 by 512 pixels' });
  const legend = view.getByRole('group', { name: 'Legend' });
  const readout = view.getByRole('status', { name: 'Pixel' });
  const output = debugging.getByRole('table', { name: 'Outputs' }).getByRole('cell').first();
  const drawn = () => expect(view.locator('[aria-busy=false]')).toBeVisible({ timeout: 60_000 });
  await drawn();
  await legend.getByRole('button', { name: 'Stop checking' }).click();
  await expect(app.passes.getByRole('img', { name: 'Picture not drawn' }).last()).toBeAttached();
  await expect(legend).toContainText(/\d NaN/);

  // On the rim of the large bubble.
  const { x, y, width } = (await picture.locator('canvas').boundingBox())!;
  await page.mouse.click(x + 0.15 * width, y + 0.6 * width);
  await expect(readout).toContainText('R NaN G NaN B NaN A 1');
  const pixel = await readout.locator('strong').innerText();
  await expect(output).toHaveText('(NaN, NaN, NaN, 1)');

  await page.reload();
  await expect(debugging.getByRole('button', { name: `Pixel ${pixel.trim()}` })).toBeVisible();
  await drawn();
  await expect(readout).toContainText(pixel);
  await debugging.getByRole('button', { name: 'Go to the first NaN' }).click();
  await expect(debugging.getByRole('status', { name: 'Origin' })).toContainText(/Sqrt .* at bubbles.frag:27/);
  await expect(legend).toContainText('not computed');
  await expect(legend.getByRole('img', { name: /Scale from 0\.\d+ to 1/ })).toBeVisible();

  await view.getByRole('radio', { name: 'Output' }).click();
  await view.getByRole('combobox', { name: 'Difference' }).selectOption('Against the input');
  await app.passes.getByRole('option', { name: 'ssa-rewrite' }).first().click();
  await expect(legend).toContainText(/pass \d+ against the input.*No pixel differs/, { timeout: 60_000 });
  await expect(readout).toContainText(pixel);

  await picture.press('Control+Shift+ArrowRight');
  await picture.press('Enter');
  const numbers = (await readout.locator('p').first().textContent())!.match(/(?<=[RGBA] )\S+/g)!;
  expect(numbers.map(Number).every(Number.isFinite)).toBe(true);
  await expect(output).toHaveText(`(${numbers.join(', ')})`);

  await view.getByRole('button', { name: 'Save the picture' }).click();
  const saving = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: 'as raw floats' }).click();
  expect(readFileSync(await (await saving).path())).toHaveLength(512 * 512 * 16);
});
