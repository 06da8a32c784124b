import { expect } from '@playwright/test';
import { ADDS_ZERO } from '../support/shaders';
import { test } from './app';

test('an invalid module opens, with its errors listed and marked', async ({ app, page }) => {
  await app.drop('bad.spvasm', ADDS_ZERO.replace('OpIMul', 'OpFMul').replace('OpStore %out', 'OpStore %in'));
  await app.run();
  const errors = page.getByRole('region', { name: 'Errors in the module' });
  await expect(errors.getByRole('listitem')).toHaveCount(2);
  await expect(errors).toContainText('refused by the built-in checks');
  await expect(app.line('✕ error')).toHaveText([/OpFMul/, /OpStore/]);
  await expect(app.view('CFG')).toContainText('holds an error');
  await errors.getByRole('link', { name: '%square' }).last().click();
  await expect(app.selection).toContainText('OpFMul');
  await app.expectAccessible('.problems');
});

test('a fault in one view leaves the others working, and the view can be tried again', async ({ app, page }) => {
  await page.route('**/cfg', (route) => route.fulfill({ json: { revision: 'broken', blocks: [null] } }));
  await app.drop('good.spvasm', ADDS_ZERO);
  await app.dialog.getByRole('button', { name: 'Run' }).click();
  await expect(app.view('CFG').getByRole('alert')).toBeVisible();
  await app.selectLine('%sum = OpIAdd');
  await page.unrouteAll();
  await app.passes.getByRole('option').last().click();
  await expect(app.line('OpStore %out %x')).toBeVisible();
  await app.view('CFG').getByRole('button', { name: 'Try again' }).click();
  await expect(app.view('CFG').locator('.node')).toHaveCount(1);
});

test('markup in names, strings and source is text in every view', async ({ app, page }) => {
  const markup = `</pre><img src=x>'=1+1`;
  const debug = `%file = OpString "${markup}.frag"\nOpSource GLSL 450 %file "${markup}"\nOpName %sum "${markup}"\nOpName %void`;
  await app.drop('a.spvasm', ADDS_ZERO.replace('OpName %void', debug).replace('%sum =', 'OpLine %file 1 0\n%sum ='));
  await app.run();
  await app.view('Code').getByRole('group').press('Home');
  await expect(app.line('OpString')).toContainText(markup);
  await expect(await app.show('Source')).toContainText(markup);
  await expect(page.locator('img[src=x]')).toHaveCount(0);
});
