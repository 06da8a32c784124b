import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { EditedText, EditEvent } from '../../../../src/main/features/editing/models';
import { sealed } from '../../../../src/main/features/editing/sealing';
import { readUserFile, saveUserFile } from '../../../../src/main/features/editing/user-file';
import type { Session } from '../../../../src/main/store/history/session';
import { eventsOf, openWorkbench } from '../../../support/api';
import { hasTool } from '../../../support/tools';
import { MAIN, writeShaders } from '../../toolchains/compilers/shaders';

const { folder, request, json, run } = openWorkbench();

describe('saving', () => {
  const path = join(folder, 'saved.frag');
  const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
  it.each([
    ['UTF-8', (text: string) => Buffer.from(text)],
    ['UTF-8 with a mark', (text: string) => Buffer.from(`\ufeff${text}`)],
    ['a code page', (text: string) => Buffer.from(text, 'latin1')],
    ['UTF-16', utf16],
    ['big-endian UTF-16', (text: string) => utf16(text).swap16()],
  ])('keeps %s, and the end of each line', async (_, encode) => {
    writeFileSync(path, encode('// é\r\na;\nb;\r\nc;'));
    const { text, fileHash } = await readUserFile(path);
    expect(text).toBe('// é\na;\nb;\nc;');
    await saveUserFile(path, { text: `new;\n${text}`, fileHash });
    expect(readFileSync(path)).toEqual(encode('new;\r\n// é\r\na;\nb;\r\nc;'));
  });

  it('leaves a file that has changed, or whose encoding lacks a character', async () => {
    writeFileSync(path, Buffer.from('// é\n', 'latin1'));
    const { fileHash } = await readUserFile(path);
    await expect(saveUserFile(path, { text: '\n// π\n', fileHash })).rejects.toThrow('line 2 has a character');
    writeFileSync(path, 'theirs');
    await expect(saveUserFile(path, { text: 'mine', fileHash })).rejects.toThrow('has changed since');
    expect(readFileSync(path, 'utf8')).toBe('theirs');
  });
});

it.each(['#/* */include "a"', '#/*\n*/ line 1 "a"', '#inc\\\nlude "a"', '#include /**/ "a"', '#include NAME'])(
  'refuses %j in text from a module',
  (text) => expect(() => sealed(text, [])).toThrow('only files that its module holds'),
);

describe.skipIf(!hasTool('glslangValidator'))('running', () => {
  async function edit(id: number, body: object) {
    const init = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) };
    let last: EditEvent | undefined;
    for await (last of eventsOf<EditEvent>(await request(`/edits/${id}/runs`, init)));
    return last!;
  }

  it('records an edit with its includes and flags, and after an import reads no file', async () => {
    const { main, included } = writeShaders(folder);
    const before = readFileSync(main);
    await run({ kind: 'path', path: main, 'includeFolders[]': 'common files', 'defines[]': 'GAIN=2.0' }, ['-Os']);
    const original = await json<EditedText>('/edits/1/original');
    expect(original.text).toBe(MAIN);

    const broken = await edit(1, { ...original, kind: 'original', text: MAIN.replace('shade(gl', 'shad(gl') });
    expect(broken.type === 'failed' && broken.report?.messages[0].place).toEqual({ file: 0, line: 6 });
    const text = MAIN.replace('Coord.x', 'Coord.z');
    expect(await edit(1, { ...original, kind: 'original', text })).toEqual({ type: 'saved', sessionId: 2 });
    expect(await json<Session>('/sessions/2')).toMatchObject({ flags: ['-Os'], filePath: main });
    expect(await json('/edits/2/original')).toEqual({ ...original, text });
    expect(readFileSync(main)).toEqual(before);

    const body = new FormData();
    const drafts = { kind: 'original', original: { text: 'unsaved' } };
    const headers = { 'Content-Type': 'application/json' };
    await request('/edits/2/drafts', { method: 'PUT', headers, body: JSON.stringify(drafts) });
    body.append('file', new File([await (await request('/history/export?id=2')).arrayBuffer()], 'a.spirscope'));
    await (await request('/history/import', { method: 'POST', body })).text();
    expect(await json<Session>('/sessions/3')).toHaveProperty('importedAt');
    // A draft stays with its session, and out of the export.
    expect([await json('/edits/2/drafts'), await json('/edits/3/drafts')]).toEqual([drafts, {}]);
    expect(await json('/edits/3/original')).toEqual({ text, fileName: 'glow.frag' });
    await expect(json('/edits/3/save', original)).rejects.toThrow('no source file on this machine');
    expect(await edit(3, { ...original, kind: 'original' })).toMatchObject({ type: 'failed' });
    writeFileSync(included, 'float shade(float x) { return on_this_machine; }\n');
    expect(await edit(3, { kind: 'original', text })).toEqual({ type: 'saved', sessionId: 4 });
    writeFileSync(join(folder, 'other.glsl'), 'on_this_machine');
    const other = join(folder, 'other.glsl');
    const reaching = await edit(3, { kind: 'original', text: `${text}#line 1 "${other}"\n#include "${other}"\n` });
    expect(reaching.type === 'failed' && reaching.message).toContain('does not hold the file');
    expect(JSON.stringify(reaching)).not.toContain('on_this_machine');
  });
});
