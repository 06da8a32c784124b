// Time and peak memory of whole processes at and past the limits: `node bench/limits.js [PART_OF_A_CASE_NAME]`.
// It fails if a case ends otherwise than it should, takes 1 GB, or takes 2 s of CPU time to be refused.
import { spawnSync } from 'node:child_process';
import { openSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, constants } from 'node:zlib';
import { assemble } from 'spirscope';
import { doublingCalls, doublingStructs, longLoops, nestedArrays, nestedIfs } from './extreme-modules.js';
import { printTable, scratch, spirscope } from './harness.js';

const MB = 1024 * 1024;
const input = join(scratch, 'input');
const usage = join(scratch, 'usage.json');
const METER = `import { writeFileSync } from 'node:fs';
  process.on('exit', () => writeFileSync(${JSON.stringify(usage)}, JSON.stringify(process.resourceUsage())));`;

const text = (content) => () => writeFileSync(input, content());
const withBound = (bound) => () => writeFileSync(input, new Uint32Array(assemble(nestedIfs(3)).buffer).with(3, bound));
const ofSize = (size) => () => (withBound(100)(), truncateSync(input, size));

/** The name, how to write the input, and what the refusal says if there must be one. */
const CASES = [
  ['A file of 256 MB and 4 bytes', ofSize(256 * MB + 4), /limit of 256 MB/],
  ['A file of 4 GB on stdin', ofSize(4096 * MB), /limit of 256 MB/],
  ['257 MB piped to stdin', ofSize(257 * MB), /limit of 256 MB/],
  ['Ifs nested 1,024 deep', text(() => nestedIfs(1024)), /limit of 1023/],
  ['Ifs nested 20,000 deep', text(() => nestedIfs(20_000)), /limit of 1023/],
  ['An id bound of 4,194,304', withBound(4_194_304), /limit of 4194303/],
  ['An id bound of 4,294,967,295', withBound(2 ** 32 - 1), /limit of 4194303/],
  ['Ifs nested 1,023 deep', text(() => nestedIfs(1023))],
  ['An id bound of 4,000,000', withBound(4_000_000)],
  ['An array of 2^31 elements', text(() => nestedArrays(1, 2 ** 31))],
  ['An array of 60,000 elements', text(() => nestedArrays(1, 60_000))],
  ['Arrays of 90, nested 6 deep', text(() => nestedArrays(6, 90))],
  ['Structs that double 60 times', text(() => doublingStructs(60))],
  ['A loop of 4 billion trips', text(() => longLoops(1, 4e9))],
  ['100 loops of 20,000 trips', text(() => longLoops(100, 20_000))],
  ['Calls that double 16 times', text(() => doublingCalls(16))],
  ['Calls that double 60 times', text(() => doublingCalls(60))],
];

/** A session file of that many zeros, whose header states another size. */
const bomb = (stated, actual) => () => {
  const header = Buffer.alloc(60);
  header.write('SpirScope session\r\n\0\x01');
  header.writeUInt32LE(stated, 24);
  const params = { [constants.BROTLI_PARAM_QUALITY]: 1 };
  writeFileSync(input, Buffer.concat([header, brotliCompressSync(Buffer.alloc(actual), { params })]));
};

const SESSION_CASES = [
  ['A session that states 1 GB', bomb(1024 * MB, 1024 * MB), /limit of 128 MB/],
  ['A session that states 128 MB and holds 1 GB', bomb(128 * MB, 1024 * MB), /inflates beyond/],
];

const COMMANDS = {
  'opt -O': ['opt', '-O', '-o', join(scratch, 'output')],
  'record -Os': ['record', '-Os', '--db', join(scratch, 'history.db')],
};

function measure(name, args, refusal) {
  const [node, program] = spirscope;
  const meter = ['--import', `data:text/javascript,${encodeURIComponent(METER)}`];
  const isStdin = name.endsWith('stdin');
  // Through `cat`, since a child's peak memory starts at what this process holds.
  const pipe = name.includes('piped') ? ['sh', '-c', 'cat | "$@"', 'sh'] : [];
  const [command, ...rest] = [...pipe, node, ...meter, program, ...args, isStdin ? '-' : input];
  const { status, signal, stderr } = spawnSync(command, rest, {
    stdio: [openSync(input), 'pipe', 'pipe'],
    encoding: 'utf8',
    timeout: 120_000,
  });
  const hasEndedRight = refusal ? status === 1 && refusal.test(stderr) : status === 0;
  if (!hasEndedRight) return failed(`${signal ?? stderr.trim().split('\n')[0]}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(usage, 'utf8'));
  const seconds = (userCPUTime + systemCPUTime) / 1e6;
  const figures = `${seconds.toFixed(1)} s, ${Math.round(maxRSS / 1024)} MB`;
  return maxRSS * 1024 < 1024 * MB && (!refusal || seconds < 2) ? figures : failed(figures);
}

function failed(cause) {
  process.exitCode = 1;
  return `FAILED: ${cause}`;
}

function report(cases, commands) {
  const rows = cases
    .filter(([name]) => name.includes(process.argv[2] ?? ''))
    .map(([name, write, refusal]) => {
      write();
      const figures = Object.entries(commands).map(([title, args]) => [`\`${title}\``, measure(name, args, refusal)]);
      return { Input: name, Outcome: refusal ? 'Refused' : 'Done', ...Object.fromEntries(figures) };
    });
  if (rows.length > 0) printTable(rows);
}

report(CASES, COMMANDS);
report(SESSION_CASES, { import: ['import', '--db', join(scratch, 'history.db')] });
