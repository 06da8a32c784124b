// From key press to paint in Chromium, with Code and CFG side by side: `npm run build && node bench/stepping.js`.
// `--decompiled` gives only the ratio of that view to Code, over the three longest passes of each module, or over as many
// as `--passes` says. Other arguments name modules of the corpus, in place of the three usual ones.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { chromium } from '@playwright/test';
import { findChromium } from '../scripts/find-tool.js';
import { corpusPath, median, percentile, printTable, scratch, SHOWCASE_MODULES, spirscope } from './harness.js';

/** A shader of 64 KB, whose held key is measured beside each of the others. */
const SMALL_MODULE = 'large/vello-coarse.comp.spv';
/** Every pass with at least this many steps is stepped through. The small shader has no pass that long. */
const LEAST_STEPS = 500;
const LEAST_SMALL_STEPS = 250;
/** Forward, and then partly back. */
const KEYS = [...'.'.repeat(6), ...','.repeat(2)];
/** Between a paint and the next key, as when someone taps quickly. */
const TAPPING_MILLISECONDS = 150;
/** As when someone reads each step. The graph is then animated, and the verifier is at work. */
const READING_MILLISECONDS = 1000;
const READ_STEPS = 2;
/** A key that is held repeats 30 times a second, whether or not the page keeps up. */
const REPEAT_MILLISECONDS = 1000 / 30;
const REPEATS = 30;
/** Keys that each follow the paint of the one before at once. */
const PACED_KEYS = 15;
/** Visits the passes in no order, so that few jumps find their neighbour at hand. */
const PASS_STRIDE = 17;

const { values: options, positionals: names } = parseArgs({
  options: { decompiled: { type: 'boolean' }, passes: { type: 'string' } },
  allowPositionals: true,
});
const passCount = Number(options.passes ?? (options.decompiled ? 3 : Infinity));
const [node, ...program] = spirscope;
const history = ['--db', join(scratch, 'history.db')];

/**
 * Runs in the page. Resolves to the milliseconds from each of the next keys or clicks, or from the start of the page, to
 * the paint of the first frame in which the listing and the graph both show its moment, with all their text. `steps` has
 * one step for each key. A key whose step is skipped waits for a later one.
 */
function watch({ pass, steps = [undefined], isFirstView }) {
  const { addEventListener, document, requestAnimationFrame, AbortController } = globalThis;
  const isShown = (step) => {
    const moment = `[data-pass="${pass}"]${step ? `[data-step="${step}"]` : ':not([data-step])'}`;
    return (
      document.querySelector(`.code-scroller${moment} .code-row, .decompiled-scroller${moment} .decompiled-row`) &&
      document.querySelector(`.graph${moment} .node`) &&
      !document.querySelector('.code-placeholder, .decompiled-placeholder, .graph [aria-busy=true]')
    );
  };
  const [starts, times, listening] = [isFirstView ? [0] : [], [], new AbortController()];
  for (const type of ['keydown', 'click'])
    addEventListener(type, ({ timeStamp }) => starts.push(timeStamp), { capture: true, signal: listening.signal });
  globalThis.painted = new Promise((resolve) => {
    const check = () => {
      const last = Number(document.querySelector(':is(.code-scroller, .decompiled-scroller)[data-step]')?.dataset.step);
      const index = Math.max(0, steps.indexOf(last));
      const shownCount = isShown(steps[index]) ? index + 1 : 0;
      if (shownCount < steps.length) requestAnimationFrame(check);
      // A task that is queued in an animation frame runs after that frame's paint.
      setTimeout(() => {
        while (times.length < shownCount) times.push(performance.now() - starts[times.length]);
        if (times.length < steps.length) return;
        listening.abort();
        resolve(times);
      });
    };
    requestAnimationFrame(check);
  });
}

async function timed(page, moments, act, pause = TAPPING_MILLISECONDS) {
  await sleep(pause);
  await page.evaluate(watch, moments);
  await act();
  return page.evaluate(() => globalThis.painted);
}

/** Each key is stamped with the time at which it was due, so one that waits for a busy page is charged for that. */
async function hold(input) {
  const [start, sent] = [Date.now(), []];
  for (let i = 0; i < REPEATS; i++) {
    const due = start + i * REPEAT_MILLISECONDS;
    await sleep(Math.max(0, due - Date.now()));
    sent.push(
      input.send('Input.dispatchKeyEvent', { type: 'keyDown', key: '.', autoRepeat: i > 0, timestamp: due / 1000 }),
    );
  }
  await Promise.all([...sent, input.send('Input.dispatchKeyEvent', { type: 'keyUp', key: '.' })]);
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

async function measure(browser, url, { id, passes }, { isSmall, view }) {
  const isOnlyHeld = isSmall || options.decompiled;
  const page = await browser.newPage({ viewport: { width: 1600, height: 1000 } });
  const input = await page.context().newCDPSession(page);
  await page.addInitScript(watch, { pass: 0, isFirstView: true });
  await page.goto(`${url}#/session/${id}?view=${view}&side=cfg`);
  const [firstView] = await page.evaluate(() => globalThis.painted);
  const jump = (pass) => timed(page, { pass }, () => page.locator(`#pass-${pass}`).click());
  const [jumps, entries, taps, paced, held, sizes] = [[], [], [], [], [], []];

  const order = passes.map((_, index) => index + 1);
  order.sort((a, b) => ((a * PASS_STRIDE) % passes.length) - ((b * PASS_STRIDE) % passes.length));
  for (const pass of isOnlyHeld ? [] : order) jumps.push(...(await jump(pass)));

  sizes.push(await rendererMegabytes(browser));
  const least = isSmall ? LEAST_SMALL_STEPS : LEAST_STEPS;
  const longest = order.toSorted((a, b) => passes[b - 1].steps - passes[a - 1].steps).slice(0, passCount);
  for (const pass of order.filter((number) => passes[number - 1].steps >= least && longest.includes(number))) {
    await jump(pass);
    let step = Math.floor(passes[pass - 1].steps / 2);
    entries.push(...(await timed(page, { pass, steps: [1] }, () => page.keyboard.press('.'))));
    await timed(page, { pass, steps: [step] }, () => page.locator('.scrubber').fill(String(step)));
    const press = (key, pause) =>
      timed(page, { pass, steps: [(step += key === '.' ? 1 : -1)] }, () => page.keyboard.press(key), pause);
    if (!isOnlyHeld) {
      for (const key of KEYS) taps.push(...(await press(key)));
      for (let i = 0; i < READ_STEPS; i++) taps.push(...(await press(',', READING_MILLISECONDS)));
    }
    for (let i = 0; i < PACED_KEYS; i++) paced.push(...(await press('.', 0)));
    const steps = Array.from({ length: REPEATS }, () => ++step);
    held.push(...(await timed(page, { pass, steps }, () => hold(input))));
    sizes.push(await rendererMegabytes(browser));
  }
  await page.close();
  return { firstView, jumps, entries, taps, paced, held, sizes };
}

async function measureModule(name, isSmall) {
  const session = JSON.parse(execFileSync(node, [...program, ...history, 'record', '-O', corpusPath(name), '--json']));
  const browser = await chromium.launch({ executablePath: findChromium() });
  const host = spawn(node, [...program, ...history, 'serve', '--port', '0'], { stdio: ['ignore', 'pipe', 'ignore'] });
  const exit = once(host, 'exit');
  try {
    const [url] = await once(createInterface(host.stdout), 'line');
    const code = await measure(browser, url, session, { isSmall, view: 'code' });
    if (!options.decompiled) return code;
    return { ...code, decompiled: await measure(browser, url, session, { isSmall, view: 'decompiled' }) };
  } finally {
    await browser.close();
    host.kill();
    await exit;
  }
}

const ms = (time) => (Number.isFinite(time) ? `${time.toFixed(0)} ms` : 'no long pass');
const beside = (times, peer, whose) =>
  `${ms(median(times))} (${(median(times) / median(peer)).toFixed(2)} of ${whose} ${ms(median(peer))})`;
const modules = names.length > 0 ? names : SHOWCASE_MODULES;

async function printDecompiled() {
  for (const name of modules) {
    const { paced, held, decompiled } = await measureModule(name, false);
    console.log(name);
    console.log(`  Key after each paint, median: ${beside(decompiled.paced, paced, "Code's")}`);
    console.log(`  Key held, median: ${beside(decompiled.held, held, "Code's")}`);
    console.log(`  First step, slowest: ${ms(Math.max(...decompiled.entries))}`);
  }
}

async function printCode() {
  const small = await measureModule(SMALL_MODULE, true);
  const rows = [];
  for (const name of modules) {
    const { firstView, jumps, entries, taps, paced, held, sizes } = await measureModule(name, false);
    rows.push({
      Module: name,
      'Key after each paint, median': beside(paced, small.paced, "the small one's"),
      'Key after each paint, p95': ms(percentile(paced, 0.95)),
      'Key held, median': beside(held, small.held, "the small one's"),
      'Key held, p95': ms(percentile(held, 0.95)),
      'Key tapped, p95': ms(percentile(taps, 0.95)),
      'First step, slowest': ms(Math.max(...entries)),
      'Jump to a pass, p95': ms(percentile(jumps, 0.95)),
      'First view': `${(firstView / 1000).toFixed(2)} s`,
      Renderer: `${Math.max(...sizes).toFixed(0)} MB`,
    });
  }
  printTable(rows);
}

await (options.decompiled ? printDecompiled() : printCode());
