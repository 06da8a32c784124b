// Kills `record` at random moments, and fails if the history is ever not whole: `node bench/kills.js [COUNT] [FILE]`.
import { fileURLToPath } from 'node:url';
import { printTable, scratch } from './harness.js';
import { importSources } from './sources.js';

const SAMPLE = fileURLToPath(new URL('../resources/samples/raymarch.frag.spv', import.meta.url));

const [count = 100, input = SAMPLE] = process.argv.slice(2);
const { killWhileRecording } = await importSources('kills', 'test/main/store/kills');
const { beforeOpening, whileOpen, afterSaving } = await killWhileRecording(input, scratch, Number(count));
printTable([
  {
    'Killed before it opened the history': beforeOpening,
    'With the history open, and no session saved': whileOpen,
    'After the whole session was saved': afterSaving,
  },
]);
