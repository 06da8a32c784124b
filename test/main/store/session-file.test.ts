import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, constants } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { disassemble, InputError } from '../../../src/core';
import { Entry } from '../../../src/core/ir/journal';
import { unpack } from '../../../src/main/store/history/chunks';
import type { Recording } from '../../../src/main/store/history/session';
import { MAX_CONTENT_BYTES, seal } from '../../../src/main/store/session-file/container';
import { readSessionFile } from '../../../src/main/store/session-file/read';
import { writeSessionFile } from '../../../src/main/store/session-file/write';
import { builtInOptimizer } from '../../../src/main/toolchains/optimizers/built-in';
import { openWorkbench, upload } from '../../support/api';
import { VALID_TEXT, workspace } from '../../support/spirscope';
import { recordWith } from '../toolchains/spirv-opt/support';
import { hasTool, toolPath } from '../../support/tools';
import { SAMPLE } from './fixtures';
import { bytesOf, FILE, INPUT, journalOf, remarksOf, withManifest, withSections, wordsOf } from './session-files';

const record = (bytes: Uint8Array, ...flags: string[]) =>
  builtInOptimizer.record({ fileName: 'a.spv', filePath: '/home/secret/a.spv', bytes, flags });

function expectRoundTrip(recording: Recording) {
  const { importedAt, labels, ...imported } = readSessionFile(writeSessionFile(recording));
  // A checkpoint and the counts are worked out anew, from the journals.
  expect(imported).toEqual({ ...recording, filePath: undefined });
  expect(labels).toEqual({ name: '', tags: [], note: '' });
  expect(importedAt! >= recording.createdAt).toBe(true);
}

describe('a session comes back whole, but for its path', () => {
  it.each([
    ['a binary', SAMPLE, ['-O', '--compact-ids']],
    ['a big-endian binary', Buffer.from(SAMPLE).swap32(), ['--ssa-rewrite']],
    ['text', Buffer.from(VALID_TEXT), ['-O', '--target-env=vulkan1.1']],
    ['no passes', SAMPLE, []],
  ])('with %s', (_, bytes, flags) => expectRoundTrip(record(bytes, ...flags)));

  it.skipIf(!hasTool('spirv-opt'))('from spirv-opt', async () =>
    expectRoundTrip(await recordWith(toolPath('spirv-opt'), SAMPLE, ['-O', '--compact-ids'])),
  );
});

describe('import refuses', () => {
  const file = Buffer.from(writeSessionFile(record(SAMPLE, '--ssa-rewrite')));
  const expectRefusal = (bytes: Uint8Array, message: string | RegExp) => {
    expect(() => readSessionFile(bytes)).toThrow(InputError);
    expect(() => readSessionFile(bytes)).toThrow(message);
  };
  const withWord = (at: number, word: number, bytes: Uint8Array = file) => {
    const copy = Buffer.from(bytes);
    copy.writeUInt32LE(word, at);
    return copy;
  };

  it.each([
    ['a shader', SAMPLE, 'not a session file'],
    ['half a file', file.subarray(0, file.length >> 1), 'it is cut off'],
    ['a newer format', withWord(20, 4), /newer SpirScope.*format 4/],
    ['a size over the limit', withWord(24, MAX_CONTENT_BYTES + 1), 'over the limit of 128 MB'],
    ['a wrong checksum', withWord(28, 0), 'does not match its checksum'],
    ['a missing section', withSections(file, (sections) => sections.pop()), 'lacks a section'],
    ['a section too many', withSections(file, (sections) => sections.push(sections[0])), 'more sections'],
    ['a wrong field', withManifest(file, (all) => ({ ...all, createdAt: 'today' })), 'wrong createdAt'],
    ['a flood of fields', withManifest(file, (all) => ({ ...all, flags: Array(1e5).fill(0) })), '100000 values'],
    ['another input file', withSections(file, (all) => (all[FILE] = withWord(8, 1, SAMPLE))), 'not its input module'],
    ['a huge id bound', withSections(file, (all) => (all[INPUT] = withWord(12, 2 ** 26, SAMPLE))), '--max-id-bound'],
    [
      'a remark without a rule',
      withSections(file, (all) => (all[remarksOf(1)] = bytesOf([99, 1, 0, 0]))),
      'pass 1: a remark names a rule',
    ],
  ])('%s', (_, bytes, message) => expectRefusal(bytes, message));

  it('a file that inflates beyond what it states', () => {
    const bomb = brotliCompressSync(Buffer.alloc(1 << 24), { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } });
    expectRefusal(Buffer.concat([seal(Buffer.alloc(1000)).subarray(0, 64), bomb]), 'inflates beyond the 1000 bytes');
  });

  const [STEP, NOP, NEW] = [[Entry.Step, 0, 0, 1, 0, 0], 0x10000, 5000];
  const input = wordsOf(SAMPLE);
  /** Uid 1 is OpCapability Shader. */
  const capability = input.slice(5, 7);
  const withJournal = (words: number[]) => withSections(file, (all) => (all[journalOf(1)] = bytesOf(words)));

  it('an edit before the first step', () => expectRefusal(withJournal([Entry.Replaced, 1, 2]), 'is in no step'));

  it.each([
    ['is of unknown kind 8', [8]],
    ['is cut off', [Entry.Insert, NEW, 1, 0, 0x50000]],
    ['names a rule that the pass lacks', [Entry.Step, 99, 0, 0, 0, 0]],
    ['has an instruction without words', [Entry.Insert, NEW, 1, 0, 0]],
    ['has an instruction without words', [Entry.Rewrite, 1, ...capability, 0]],
    ['gives out uid 2 again', [Entry.Insert, 2, 1, 0, NOP]],
    ['gives out uid 1 again', [Entry.Remove, 1, 0, ...capability, Entry.Insert, 1, 0, 0, NOP]],
    ['is past the limit', [Entry.Insert, 2 ** 31, 1, 0, NOP]],
    ['which the module does not hold', [Entry.Insert, NEW, NEW, 0, NOP]],
    ['which has never existed', [Entry.Insert, NEW, 1, NEW, NOP]],
    ['misplaces uid 1', [Entry.Remove, 1, 2, ...capability]],
    ['misstates the old words', [Entry.Remove, 1, 0, NOP]],
    ['misstates the old words', [Entry.Rewrite, 1, NOP, NOP]],
    ['cannot set word 0 of uid 1', [Entry.SetWord, 1, 0, capability[0], 0]],
    ['cannot set word 2 of uid 1', [Entry.SetWord, 1, 2, input[7], 0]],
    ['cannot set word 3 of uid 0', [Entry.SetWord, 0, 3, input[3], 2 ** 31]],
    ['misstates word 1', [Entry.SetWord, 1, 1, 77, 0]],
    ['moves a run into itself', [Entry.Move, 2, 5, 1, 4]],
    ['does not end at uid 2', [Entry.Move, 5, 2, 4, 0]],
    ['misstates the old id bound', [Entry.Bound, 1, 2]],
    ['sets an id bound over the limit', [Entry.Bound, input[3], 2 ** 30]],
    ["but the header's bound is 2", [Entry.Bound, input[3], 2]],
  ])('a journal that %s', (message, records) => expectRefusal(withJournal([...STEP, ...records]), message));
});

it('text that is not the input module gives way to that module', () => {
  const file = writeSessionFile(record(Buffer.from(disassemble(SAMPLE)), '--ssa-rewrite'));
  const imported = readSessionFile(withSections(file, (all) => (all[FILE] = Buffer.from(VALID_TEXT))));
  expect(unpack(imported.file)).toEqual(unpack(imported.input.words));
});

describe('in the app', () => {
  const { folder, request, json, record: recordInApp, run } = openWorkbench();

  it('an imported session watches no file, and its name sends nothing to a compiler', async () => {
    await recordInApp(upload(VALID_TEXT), ['-O']);
    const exported = new Uint8Array(await (await request('/history/export?id=1')).arrayBuffer());
    const path = join(folder, 'history.db');
    const files = [{ path, hash: 'stale' }];
    const compilation = { options: {}, command: ['cc'], version: '1', warnings: [], files };
    const crafted = withManifest(exported, (all) => ({ ...all, fileName: 'a.frag', filePath: path, compilation }));
    const body = new FormData();
    body.append('file', new File([new Uint8Array(crafted)], 'crafted'));
    expect(await (await request('/history/import', { method: 'POST', body })).json()).toEqual({ id: 2 });

    expect(await json('/sessions/2')).not.toHaveProperty('filePath');
    expect(await json('/sessions/2/changed-files')).toEqual([]);
    // A compiler would refuse assembly text.
    expect((await run({ kind: 'session', id: '2' }, ['-O'])).at(-1)).toEqual({ type: 'saved', sessionId: 3 });
  });
});

it('the commands move a session to another history, by file or by pipe', () => {
  const { succeed, refuse, read, path } = workspace();
  succeed('--db a.db record -O in.spv');
  expect(JSON.parse(succeed('--db a.db export 1 -o s --json').text)).toEqual({ id: 1 });
  expect(JSON.parse(succeed('--db b.db import s --json').text)).toMatchObject({ id: 1, fileName: 'in.spv' });
  expect(succeed('--db b.db import -', read('s')).text).toBe('2\n');
  expect(succeed('--db b.db show 2 --pass 3 -o -').stdout).toEqual(succeed('--db a.db show 1 --pass 3 -o -').stdout);
  expect(refuse(2, '--db a.db export 1 -o a.db')).toContain('is the history itself');
  expect(refuse(1, '--db b.db import in.spv')).toContain('in.spv: not a session file');
  expect(readFileSync(path('a.db')).toString('latin1', 0, 6)).toBe('SQLite');
});
