// The host's time for a step and for a jump, and its memory: `npm run build && node bench/live-session.js`.
// Arguments name modules of the corpus, in place of the three usual ones; the memory is then left out.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { corpusPath, median, percentile, printTable, scratch, SHOWCASE_MODULES, spirscope, tool } from './harness.js';

/** Every pass with at least this many steps is stepped through, from its middle. */
const LEAST_STEPS = 500;
const STEPS = 20;
/** Visits the passes in no order, so that few jumps find their neighbour at hand. */
const PASS_STRIDE = 17;
/** The rows that a window 1000 pixels high asks for on each side of a step. */
const REACH = 50;
const HEAVY_SESSIONS = 30;
const SOURCE_BYTES = 5_000_000;

const [node, ...program] = spirscope;
const run = (history, ...args) => execFileSync(node, [...program, '--db', history, ...args], { maxBuffer: Infinity });

/** `work` gets a way to ask the host, which adds the time from each request to its last byte to `clock.spent`. */
async function withHost(history, work) {
  const host = spawn(node, [...program, '--db', history, 'serve', '--port', '0'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exit = once(host, 'exit');
  const agent = new Agent({ keepAlive: true });
  try {
    const [address] = await once(createInterface(host.stdout), 'line');
    const cookie = (await fetch(address, { redirect: 'manual' })).headers.get('set-cookie').split(';')[0];
    const { origin } = new URL(address);
    const headers = { cookie, origin, 'content-type': 'application/json' };
    const clock = { spent: 0 };
    const ask = async (path, body) => {
      const start = performance.now();
      const sent = request(`${origin}/api/${path}`, { agent, headers, method: body ? 'POST' : 'GET' });
      const [response] = await once(sent.end(JSON.stringify(body)), 'response');
      const answer = await text(response);
      clock.spent += performance.now() - start;
      if (response.statusCode !== 200) throw new Error(`${path}: ${answer}`);
      return JSON.parse(answer);
    };
    return await work(ask, { clock, pid: host.pid, origin, cookie });
  } finally {
    agent.destroy();
    host.kill();
    await exit;
  }
}

/** Asks what the page asks with Code and CFG side by side. Each move resolves to whether the graph kept its layout. */
function pageOf(ask, id) {
  let [functionUid, base] = [0, undefined];
  const drawGraph = async (moment, { functions }, wanted, block) => {
    const largest = functions.reduce((a, b) => (b.blockCount > a.blockCount ? b : a));
    functionUid = (functions.find(({ uid }) => uid === (wanted || functionUid)) ?? largest).uid;
    const graph = await ask(`${moment}/cfg`, { function: functionUid, base, texts: block ? [block] : [] });
    base = graph.revision;
    if (graph.blocks) await ask(`${moment}/block-texts`, { blocks: graph.blocks.slice(0, 8).map(({ uid }) => uid) });
    return 'patch' in graph;
  };
  return {
    async jump(pass) {
      const moment = `sessions/${id}/passes/${pass}`;
      const overview = await ask(`${moment}/overview`);
      await ask(`${moment}/lines?from=0&count=${2 * REACH}`);
      await ask(`${moment}/step-facets`);
      return drawGraph(moment, overview);
    },
    async step(pass, step) {
      const moment = `sessions/${id}/passes/${pass}.${step}`;
      const { overview, focus, changes } = await ask(`${moment}/step?reach=${REACH}`);
      const isPatched = await drawGraph(moment, overview, focus?.functionUid, focus?.blockUid);
      const isFlow = ({ change, tokens }) =>
        tokens.some(
          ({ text }) => /^Op(Label|\w+Merge)$/.test(text) || (change !== 'changed' && /^OpBranch/.test(text)),
        );
      return { isPatched, leavesFlow: !changes.some(isFlow) };
    },
  };
}

function times(name, index) {
  const history = join(scratch, `history-${index}.db`);
  const { id, passes } = JSON.parse(run(history, 'record', '-O', corpusPath(name), '--json'));
  return withHost(history, async (ask, { clock }) => {
    const page = pageOf(ask, id);
    const timed = async (move) => {
      clock.spent = 0;
      return { ...(await move()), spent: clock.spent };
    };
    const order = passes.map((_, at) => at + 1);
    order.sort((a, b) => ((a * PASS_STRIDE) % passes.length) - ((b * PASS_STRIDE) % passes.length));
    const [jumps, entries, steps, bare] = [[], [], [], []];
    await page.jump(0);
    for (const pass of order) jumps.push(await timed(() => page.jump(pass)));
    for (const pass of order.filter((number) => passes[number - 1].steps >= LEAST_STEPS)) {
      await page.jump(pass);
      entries.push(await timed(() => page.step(pass, 1)));
      const middle = Math.floor(passes[pass - 1].steps / 2);
      await page.step(pass, middle);
      for (let done = 1; done <= STEPS; done++) {
        steps.push(await timed(() => page.step(pass, middle + done)));
        bare.push(await timed(() => ask('setup')));
      }
    }
    const spread = (moves) => {
      const spent = moves.map((move) => move.spent);
      return `${median(spent).toFixed(1)} ms (p95 ${percentile(spent, 0.95).toFixed(1)}, n = ${spent.length})`;
    };
    return {
      Module: name,
      'Step that leaves control flow alone': spread(steps.filter(({ leavesFlow }) => leavesFlow)),
      'Any step': spread(steps),
      'First step into a pass': spread(entries),
      'Jump to a pass': spread(jumps),
      'One request that computes nothing': spread(bare),
    };
  });
}

/** A small shader with megabytes of source in it, recorded many times and seen in every view. */
async function memory() {
  const [source, module, history] = ['heavy.frag', 'heavy.spv', 'heavy.db'].map((name) => join(scratch, name));
  const comments = Array.from({ length: SOURCE_BYTES / 80 }, (_, line) => `// ${String(line).padEnd(76, '.')}\n`);
  const sums = Array.from({ length: 20 }, (_, i) => `if (sum < ${i}.5) sum += wave(sum * ${i + 2}.0);\n`);
  const code = `layout(location = 0) in float x; layout(location = 0) out float y;
    float wave(float t) { return sin(t) * x; }\nvoid main() { float sum = x;\n${sums.join('')} y = sum; }`;
  writeFileSync(source, `#version 450\n${comments.join('')}${code}\n`);
  execFileSync(tool('glslangValidator'), ['-V', '-g', source, '-o', module], { stdio: 'ignore' });
  // By a host of its own, so that the one that is measured only shows them.
  await withHost(history, async (_, { origin, cookie }) => {
    const body = new FormData();
    body.set('kind', 'upload');
    body.set('file', new File([readFileSync(module)], 'heavy.spv'));
    body.set('flags[]', '-O');
    for (let count = 0; count < HEAVY_SESSIONS; count++)
      await (await fetch(`${origin}/api/runs`, { method: 'POST', headers: { cookie }, body })).text();
  });
  return withHost(history, async (ask, { pid }) => {
    const sizes = [];
    for (const { id } of await ask('sessions')) {
      const { passes } = await ask(`sessions/${id}`);
      const page = pageOf(ask, id);
      const busiest = passes.map((_, at) => at + 1).sort((a, b) => passes[b - 1].steps - passes[a - 1].steps);
      await ask(`sessions/${id}/source/text?file=0`);
      for (const pass of busiest.slice(0, 3)) {
        const moment = `sessions/${id}/passes/${pass}`;
        await page.jump(pass);
        const [{ uid }] = (await ask(`${moment}/overview`)).functions;
        const views = ['source-costs?file=0', `dominators?function=${uid}&post=false`, 'search?text=sum&function=0'];
        for (const view of [...views, `life?uid=${uid}`, 'remarks']) await ask(`${moment}/${view}`);
        await ask(`${moment}/def-use`, { centre: 0, function: uid, expansions: [] });
        for (const step of [1, 2]) await page.step(pass, step);
      }
      await ask(`sessions/${id}/passes/${busiest[0]}.1/problem`);
      await ask(`analysis/${id}/passes/${busiest[0]}?entry=0`);
      sizes.push(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })) / 1024);
    }
    const megabytes = (size) => `${size.toFixed(0)} MB`;
    return {
      Sessions: `${sizes.length}, each with ${SOURCE_BYTES / 1e6} MB of source`,
      'Host after the first': megabytes(sizes[0]),
      'After the last': megabytes(sizes.at(-1)),
      'At most': megabytes(Math.max(...sizes)),
    };
  });
}

const named = process.argv.slice(2);
const rows = [];
for (const [index, name] of (named.length > 0 ? named : SHOWCASE_MODULES).entries())
  rows.push(await times(name, index));
printTable(rows);
if (named.length === 0) printTable([await memory()]);
