// The History screen with 10,000 sessions beside the same with 100: `npm run build && node bench/history.js [RUNS]`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from '@playwright/test';
import { findChromium } from '../scripts/find-tool.js';
import { median, printTable, scratch, spirscope } from './harness.js';
import { importSources } from './sources.js';

const SIZES = [100, 10_000];
const RUNS = Number(process.argv[2] ?? 5);
const SESSIONS_PER_SHADER = 10;
const VERSIONS = ['v2023.1', 'v2024.3', 'v2025.2', 'v2026.4'];

const { History, builtInOptimizer, resourcesDirectory } = await importSources(
  'history',
  'src/main/store/history/history',
  'src/main/toolchains/optimizers/built-in',
  'src/main/platform/paths',
);

function fill(path, size) {
  const folder = join(resourcesDirectory, 'samples');
  const samples = readdirSync(folder).filter((name) => name.endsWith('.spv'));
  const history = new History(path);
  for (let shader = 0; shader < size / SESSIONS_PER_SHADER; shader++) {
    const sample = samples[shader % samples.length];
    const [fileName, bytes] = [`effect-${shader}-${sample}`, readFileSync(join(folder, sample))];
    // Another generator makes it another module.
    bytes.writeUInt32LE(shader, 8);
    const flags = ['--ssa-rewrite', '--eliminate-dead-code-aggressive', '--merge-blocks'];
    const recording = builtInOptimizer.record({ fileName, filePath: `/game/shaders/${fileName}`, bytes, flags });
    for (let run = 0; run < SESSIONS_PER_SHADER; run++) {
      const optimizer = { name: 'spirv-opt', version: VERSIONS[run % VERSIONS.length] };
      const labels = { name: '', tags: [`build-${run}`], note: run ? '' : 'Slower since the upgrade. '.repeat(8) };
      history.save({ ...recording, optimizer, labels });
    }
  }
  history.close();
}

/** Runs in the page. From an action to the paint of the first frame in which an element has some text. */
function timed({ act, selector, text }) {
  const { document, requestAnimationFrame, HTMLInputElement, Event } = globalThis;
  const find = (part) => document.querySelector(part);
  const start = performance.now();
  if (act.click) find(act.click).click();
  if (act.scroll) find(act.scroll).scrollTop = 1e9;
  if (act.search !== undefined) {
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(find('[role=searchbox]'), act.search);
    find('[role=searchbox]').dispatchEvent(new Event('input', { bubbles: true }));
  }
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`${selector} never showed ${text}`)), 60_000);
    const check = () =>
      new RegExp(text).test(find(selector)?.textContent ?? '')
        ? setTimeout(() => resolve(performance.now() - start))
        : requestAnimationFrame(check);
    requestAnimationFrame(check);
  });
}

const TABLE = '[aria-label=Sessions]';
const [FIRST, LAST] = ['first', 'last'].map((end) => `${TABLE} [role=rowgroup] > :${end}-child`);

/** Each starts from where the one before it ends. */
const ACTIONS = {
  'Open the screen': { act: { click: '.whole-history' }, selector: FIRST, text: 'effect' },
  'Scroll to the end': { act: { scroll: TABLE }, selector: LAST, text: '^1effect' },
  'Sort by change of size': {
    act: { click: `${TABLE} [title*='from the input'] button` },
    selector: `${TABLE}:has([aria-sort][title*='from the input']) [aria-rowindex='2']`,
    text: 'effect',
  },
  Search: { act: { search: 'effect-7- upgrade' }, selector: `${FIRST}:last-child`, text: 'effect-7-' },
  'Clear the search': { act: { search: '' }, selector: `${TABLE} [aria-rowindex='15']`, text: 'effect' },
  'Group by shader': { act: { click: '.history-toolbar [type=checkbox]' }, selector: '.version-plot', text: 'v2026' },
};

async function measure(browser, size) {
  const db = join(scratch, `history-${size}.db`);
  fill(db, size);
  const [node, program] = spirscope;
  const host = spawn(node, [program, '--db', db, 'serve', '--port', '0'], { stdio: ['ignore', 'pipe', 'ignore'] });
  const exit = once(host, 'exit');
  try {
    const [url] = await once(createInterface(host.stdout), 'line');
    const runs = [];
    for (let run = 0; run < RUNS; run++) {
      const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
      await page.goto(url);
      await page.locator('.recent li').first().waitFor();
      runs.push([]);
      for (const action of Object.values(ACTIONS)) runs[run].push(await page.evaluate(timed, action));
      await page.close();
    }
    return runs[0].map((_, action) => median(runs.map((times) => times[action])));
  } finally {
    host.kill();
    await exit;
  }
}

const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const [few, many] = [await measure(browser, SIZES[0]), await measure(browser, SIZES[1])];
  printTable(
    Object.keys(ACTIONS).map((name, index) => ({
      Action: name,
      '100 sessions': `${few[index].toFixed(0)} ms`,
      '10,000 sessions': `${many[index].toFixed(0)} ms`,
      Ratio: (many[index] / few[index]).toFixed(1),
    })),
  );
} finally {
  await browser.close();
}
