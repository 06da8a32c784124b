// Makes docs/screenshot.png from the built app: `npm run build && node scripts/screenshot.js`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { chromium } from '@playwright/test';
import { findChromium } from './find-tool.js';

const SETTLE_MILLISECONDS = 1000;

const root = fileURLToPath(new URL('..', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'spirscope-screenshot-'));
const args = ['--db', join(folder, 'history.db'), 'serve', 'resources/samples/raymarch.frag.spv', '--port', '0'];
const browser = await chromium.launch({ executablePath: findChromium() });
const host = spawn(process.execPath, ['bin/spirscope.js', ...args], {
  cwd: root,
  stdio: ['ignore', 'pipe', 'inherit'],
});
const exit = once(host, 'exit');
try {
  const [url] = await once(createInterface(host.stdout), 'line');
  const page = await browser.newPage({
    viewport: { width: 1500, height: 900 },
    deviceScaleFactor: 1.5,
    colorScheme: 'dark',
  });
  await page.goto(url);
  await page.getByRole('option', { name: 'ssa-rewrite' }).first().click();
  await page.getByRole('button', { name: 'Function:' }).click();
  await page.getByRole('combobox', { name: 'Find a function' }).fill('march');
  await page.keyboard.press('Enter');
  await page.waitForTimeout(SETTLE_MILLISECONDS);
  const phi = page.locator('.code-row[data-change=added]', { hasText: 'OpPhi' }).first();
  await phi.waitFor({ state: 'attached' });
  await phi.locator('.code-gutter').click();
  await page.waitForTimeout(SETTLE_MILLISECONDS);
  await phi.evaluate((row) => row.scrollIntoView({ block: 'start' }));
  await page.mouse.wheel(0, -100);
  await page.getByRole('button', { name: 'Go to the selection' }).click();
  await page.waitForTimeout(SETTLE_MILLISECONDS);
  const graph = page.getByRole('group', { name: 'Control-flow graph' });
  for (const key of ['Shift+ArrowLeft', 'ArrowDown']) await graph.press(key);
  await page.getByRole('listbox', { name: 'Passes' }).focus();
  await page.mouse.move(0, 0);
  await page.waitForTimeout(SETTLE_MILLISECONDS);
  await page.screenshot({ path: join(root, 'docs', 'screenshot.png') });
} finally {
  await browser.close();
  host.kill();
  await exit;
  rmSync(folder, { recursive: true });
}
