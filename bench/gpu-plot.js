// Plots a driver's registers over all passes of each sample in Chromium, and steps meanwhile:
// `npm run build && node bench/gpu-plot.js [GPU]`. Each plot starts on a new history and a new host.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from '@playwright/test';
import { findChromium } from '../scripts/find-tool.js';
import { median, printTable, samplePath, scratch, seconds, spirscope } from './harness.js';

const [gpu = 'navi21'] = process.argv.slice(2);
const [node, ...program] = spirscope;
const IDLE_STEPS = 20;

/** Runs in the page. Gives the milliseconds that the plot took, and that each step took before and during it. */
async function plot({ idleSteps, isStepping }) {
  const { document, requestAnimationFrame, Event, KeyboardEvent } = globalThis;
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const shownStep = () => document.querySelector('.code-scroller').dataset.step;
  let count = 0;
  const step = async () => {
    const [start, before] = [performance.now(), shownStep()];
    document.body.dispatchEvent(new KeyboardEvent('keydown', { key: count++ % 10 < 5 ? '.' : ',', bubbles: true }));
    while (shownStep() === before) await painted();
    return performance.now() - start;
  };
  const [idle, busy] = [[], []];
  while (isStepping && idle.length < idleSteps) idle.push(await step());
  const choice = document.querySelector('.timeline select');
  const start = performance.now();
  choice.value = 'gpu-vgprs';
  choice.dispatchEvent(new Event('change', { bubbles: true }));
  await painted();
  const timeline = document.querySelector('.timeline ul');
  while (timeline.textContent.includes('…')) await (isStepping ? step().then((time) => busy.push(time)) : painted());
  if (timeline.textContent.includes('no figure') || choice.value !== 'gpu-vgprs') throw new Error('the plot failed');
  return { milliseconds: performance.now() - start, idle, busy };
}

async function measure(browser, name, isStepping) {
  const folder = mkdtempSync(join(scratch, 'plot-'));
  const history = ['--db', join(folder, 'history.db')];
  writeFileSync(join(folder, 'settings.json'), JSON.stringify({ gpu }));
  const { id, passes } = JSON.parse(
    execFileSync(node, [...program, ...history, 'record', '-O', samplePath(name), '--json']),
  );
  const longest = passes.findIndex(({ steps }) => steps === Math.max(...passes.map((pass) => pass.steps))) + 1;
  const host = spawn(node, [...program, ...history, 'serve', '--port', '0'], { stdio: ['ignore', 'pipe', 'ignore'] });
  const exit = once(host, 'exit');
  const page = await browser.newPage({ viewport: { width: 1600, height: 1000 } });
  try {
    const [url] = await once(createInterface(host.stdout), 'line');
    await page.goto(`${url}#/session/${id}/${longest}/0/1`);
    for (const selector of ['.code-scroller[data-step]', '[value=gpu-vgprs]'])
      await page.waitForSelector(selector, { state: 'attached' });
    const modules = 1 + passes.filter(({ steps }) => steps > 0).length;
    return { modules, ...(await page.evaluate(plot, { idleSteps: IDLE_STEPS, isStepping })) };
  } finally {
    await page.close();
    host.kill();
    await exit;
  }
}

const browser = await chromium.launch({ executablePath: findChromium() });
const rows = [];
try {
  for (const name of readdirSync(samplePath('')).filter((file) => file.endsWith('.spv'))) {
    const alone = seconds([...spirscope, 'isa', samplePath(name), '--gpu', gpu, '--no-code']);
    const { modules, milliseconds } = await measure(browser, name, false);
    const { idle, busy } = await measure(browser, name, true);
    rows.push({
      Sample: name,
      Modules: modules,
      Plot: `${(milliseconds / 1000).toFixed(2)} s`,
      'Against one `isa`': (milliseconds / 1000 / alone).toFixed(1),
      'A step, median': `${median(idle).toFixed(0)} ms`,
      'During the plot': `${median(busy).toFixed(0)} ms (${(median(busy) / median(idle)).toFixed(2)})`,
    });
  }
} finally {
  await browser.close();
}
printTable(rows);
