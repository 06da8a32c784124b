import { expect } from '@playwright/test';
import { encodePng } from '../../src/main/images/png';
import { test } from './app';

test('the scene is edited by name and by dropping a file, and outlasts a reload', async ({ app, page }) => {
  await app.openSample('Forward lighting');
  await app.run();
  await page.getByRole('button', { name: 'Scene', exact: true }).click();
  const panel = page.getByRole('region', { name: 'Scene' });
  await panel.getByRole('button', { name: 'Clear the scene' }).click();

  const binding = panel
    .getByRole('group', { name: /^Binding / })
    .filter({ hasText: '2D image' })
    .first();
  await expect(binding).toContainText('Generated');
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], 'red.png'));
      return transfer;
    },
    [...encodePng(1, 1, Float32Array.of(1, 0, 0, 1))],
  );
  await binding.dispatchEvent('drop', { dataTransfer });
  await expect(binding).toContainText('red.png, 1×1');
  await expect(app.dialog).toBeHidden();

  const size = panel.getByRole('textbox', { name: 'Size', exact: true });
  await size.fill('64 by 32');
  await size.press('Enter');
  await expect(panel.getByRole('alert')).toContainText('WIDTHxHEIGHT');
  await expect(size).toHaveValue('64 by 32');
  await size.fill('64x32');
  await size.press('Enter');
  await expect(size).toHaveValue('64×32');

  await page.reload();
  await expect(size).toHaveValue('64×32');
  await expect(binding).toContainText('red.png');
});
