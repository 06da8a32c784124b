import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { hasTool } from '../support/tools';
import { test } from './app';

const SHADER = `#version 450
layout(location = 0) flat in int a;
layout(location = 0) out int result;
void main() {
  result = 1;
  if (a > 3) {
    result = (a + 0) ^ 7;
  }
}
`.replaceAll('\n', '\r\n');

test('reads a pass as source, debugs it, and runs an edit', async ({ app, page }) => {
  test.skip(!hasTool('glslangValidator'));
  const path = join(app.folder, 'mask.frag');
  writeFileSync(path, SHADER);
  await app.openPath(path);
  await app.run();

  const view = await app.show('Decompiled', 'Source');
  const row = (text: string) => view.locator('.decompiled-row', { hasText: text });
  await row('^ 7').getByText('^').click();
  await expect(app.selection).toContainText('OpBitwiseXor');
  await expect(app.view('Source').locator('.source-row[aria-current]')).toContainText('^ 7');
  await row('if (').getByTitle('Fold').click();
  await expect(row('^ 7')).toBeHidden();
  await view.getByRole('textbox', { name: 'Find in the source' }).fill('+ 0');
  await page.keyboard.press('Enter');
  await expect(row('^ 7')).toHaveAttribute('aria-current');

  await app.goToPass('simplify-instructions');
  await view.locator('.decompiled-cause').first().click();
  await expect(view.locator('.decompiled-reason')).not.toBeEmpty();
  await expect(row('a ^ 7')).toHaveAttribute('data-change', 'added');
  await expect(page.getByRole('region', { name: 'Step' })).toContainText('a + 0 → a');
  await expect(page.getByRole('listbox', { name: 'Steps' })).toContainText('a + 0 → a');

  const run = await app.show('Debugger');
  await run.getByRole('button', { name: 'Step through decompiled GLSL' }).click();
  const line = run.getByRole('option', { name: 'a > 3' });
  await line.getByTitle('Set or clear a breakpoint').click();
  await page.keyboard.press('F8');
  await expect(line).toHaveAttribute('aria-current', 'step');
  await line.getByText('>').hover();
  await expect(page.getByRole('tooltip')).toHaveText(/a > 3: (true|false)/);

  const editor = await app.show('Edit');
  await editor.getByText('result = 1;').click();
  await page.keyboard.press('End');
  await page.keyboard.type(' result++');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(editor.locator('.cm-line:has(.cm-lintRange-error)')).toContainText('if (a > 3)');
  // As on another port, where the browser has nothing of this page.
  await page.waitForFunction(() => !Object.keys(localStorage).some((key) => key.startsWith('drafts')));
  await page.reload();
  await editor.getByText('result++').click();
  await page.keyboard.press('End');
  await page.keyboard.type(';');
  await editor.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(editor.getByRole('status', { name: 'Recorded' })).toContainText('session 2');
  expect(readFileSync(path, 'utf8')).toBe(SHADER);
  await editor.getByRole('button', { name: 'Save to the file' }).click();
  await expect(editor.getByRole('status', { name: 'Text being edited' })).toContainText('Saved');
  expect(readFileSync(path, 'utf8')).toBe(SHADER.replace('1;', '1; result++;'));

  await editor.getByRole('link', { name: 'Compare' }).click();
  await page.getByRole('tab', { name: 'Decompiled' }).click();
  await expect(page.getByRole('group', { name: 'Source of B' }).locator('[data-change=added]')).not.toHaveCount(0);
});
