// From key press to paint in Chromium, with Code and CFG side by side: `npm run build && node bench/stepping.js`.
// Arguments name modules of the corpus, in place of the three usual ones.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from '@playwright/test';
import { findChromium } from '../scripts/find-tool.js';
import { corpusPath, median, percentile, printTable, scratch, SHOWCASE_MODULES, spirscope } from './harness.js';

/** Every pass with at least this many steps is stepped through: forward, and then partly back. */
const LEAST_STEPS = 500;
const KEYS = [...'.'.repeat(9), ...','.repeat(3)];
/** Between a paint and the next key, as when someone taps quickly. */
const TAPPING_MILLISECONDS = 150;
/** As when someone reads each step. The graph is then animated, and the verifier is at work. */
const READING_MILLISECONDS = 1000;
const READ_STEPS = 2;
/** Visits the passes in no order, so that few jumps find their neighbour at hand. */
const PASS_STRIDE = 17;

const [node, ...program] = spirscope;
const history = ['--db', join(scratch, 'history.db')];

/**
 * Runs in the page. Resolves to the milliseconds from the next key or click, or from the start of the page, to the
 * paint of the first frame in which the listing and the graph both show a moment, with all their text.
 */
function watch({ pass, step, isFirstView }) {
  const { addEventListener, document, requestAnimationFrame } = globalThis;
  const moment = `[data-pass="${pass}"]${step ? `[data-step="${step}"]` : ':not([data-step])'}`;
  const parts = [`.code-scroller${moment} .code-row`, `.graph${moment} .node`];
  let start = 0;
  const note = ({ timeStamp }) => (start = timeStamp);
  for (const type of isFirstView ? [] : ['keydown', 'click'])
    addEventListener(type, note, { capture: true, once: true });
  globalThis.painted = new Promise((resolve) => {
    const check = () => {
      const isShown =
        parts.every((part) => document.querySelector(part)) &&
        !document.querySelector('.code-placeholder, .graph [aria-busy=true]');
      // A task that is queued in an animation frame runs after that frame's paint.
      if (isShown) setTimeout(() => resolve(performance.now() - start));
      else requestAnimationFrame(check);
    };
    requestAnimationFrame(check);
  });
}

async function timed(page, moment, act, pause = TAPPING_MILLISECONDS) {
  await page.waitForTimeout(pause);
  await page.evaluate(watch, moment);
  await act();
  return page.evaluate(() => globalThis.painted);
}

/** The resident size of the largest renderer process, in MB. */
async function rendererMegabytes(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  await session.detach();
  const ids = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
  const sizes = execFileSync('ps', ['-o', 'rss=', '-p', ids.join()], { encoding: 'utf8' });
  return Math.max(...sizes.trim().split(/\s+/).map(Number)) / 1024;
}

async function measure(browser, url, { id, passes }) {
  const page = await browser.newPage({ viewport: { width: 1600, height: 1000 } });
  await page.addInitScript(watch, { pass: 0, isFirstView: true });
  await page.goto(`${url}#/session/${id}`);
  const firstView = await page.evaluate(() => globalThis.painted);
  const jump = (pass) => timed(page, { pass }, () => page.locator(`#pass-${pass}`).click());
  const [jumps, entries, taps, reads, sizes] = [[], [], [], [], []];

  const order = passes.map((_, index) => index + 1);
  order.sort((a, b) => ((a * PASS_STRIDE) % passes.length) - ((b * PASS_STRIDE) % passes.length));
  for (const pass of order) jumps.push(await jump(pass));
  sizes.push(await rendererMegabytes(browser));

  for (const pass of order.filter((number) => passes[number - 1].steps >= LEAST_STEPS)) {
    await jump(pass);
    let step = Math.floor(passes[pass - 1].steps / 2);
    entries.push(await timed(page, { pass, step: 1 }, () => page.keyboard.press('.')));
    await timed(page, { pass, step }, () => page.locator('.scrubber').fill(String(step)));
    const press = (key, pause) =>
      timed(page, { pass, step: (step += key === '.' ? 1 : -1) }, () => page.keyboard.press(key), pause);
    for (const key of KEYS) taps.push(await press(key));
    for (let i = 0; i < READ_STEPS; i++) reads.push(await press(',', READING_MILLISECONDS));
    sizes.push(await rendererMegabytes(browser));
  }
  await page.close();
  const spread = (times) =>
    `${percentile(times, 0.95).toFixed(0)} ms (median ${median(times).toFixed(0)}, n = ${times.length})`;
  return {
    'Step, p95 (target 100 ms)': spread([...taps, ...reads]),
    'Of those, after a pause': spread(reads),
    'Into the first step, p95': spread(entries),
    'Pass, p95 (target 500 ms)': spread(jumps),
    'First view (target 2 s)': `${(firstView / 1000).toFixed(2)} s`,
    'Renderer (target 500 MB)': `${Math.max(...sizes).toFixed(0)} MB`,
  };
}

const rows = [];
for (const name of process.argv.length > 2 ? process.argv.slice(2) : SHOWCASE_MODULES) {
  const session = JSON.parse(execFileSync(node, [...program, ...history, 'record', '-O', corpusPath(name), '--json']));
  const browser = await chromium.launch({ executablePath: findChromium() });
  const host = spawn(node, [...program, ...history, 'serve', '--port', '0'], { stdio: ['ignore', 'pipe', 'ignore'] });
  const exit = once(host, 'exit');
  try {
    const [url] = await once(createInterface(host.stdout), 'line');
    rows.push({ Module: name, ...(await measure(browser, url, session)) });
  } finally {
    await browser.close();
    host.kill();
    await exit;
  }
}
printTable(rows);
