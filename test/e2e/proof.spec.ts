import { expect } from '@playwright/test';
import { ADDS_ZERO } from '../support/shaders';
import { test } from './app';

test('a step shows what is proved of its rule, and the step itself is proved on request', async ({ app, page }) => {
  await app.drop('zero.spvasm', ADDS_ZERO);
  await app.run();
  await app.goToPass('simplify-instructions');
  await page.keyboard.press('.');
  await app.expectStep('identity-operand');
  await expect(page.getByRole('group', { name: 'Rule' })).toContainText('Proved for i8, i16, i32, i64');

  const proof = page.getByRole('status', { name: 'Proof' });
  await page.getByRole('button', { name: 'Prove this step' }).click();
  await expect(proof).toContainText(/Proved: step 1 of pass \d+ keeps the behaviour/, { timeout: 60_000 });
  await page.getByRole('button', { name: 'Close the proof' }).click();
  await expect(proof).toBeHidden();
});
