import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { SettingsStore } from '../../../src/main/store/settings';
import { scratchFolder } from './fixtures';

const newStore = () => new SettingsStore(join(scratchFolder(), 'history.db'));

it('reads a file that an editor saved, and keeps the sections that it does not know', () => {
  const store = newStore();
  expect(store.read().compilers).toEqual({ glslang: '', glslc: '', dxc: '', slangc: '' });
  writeFileSync(store.path, '\uFEFF{"compilers": {"dxc": " /opt/dxc "},\r\n"later": 1}');
  store.write(store.read());
  expect(JSON.parse(readFileSync(store.path, 'utf8'))).toMatchObject({ compilers: { dxc: '/opt/dxc' }, later: 1 });
});

it.each(['{"compilers": ', '{"compilers": {"dxc": 3}}'])(
  'names the file, and leaves it alone, if it holds %s',
  (text) => {
    const store = newStore();
    const settings = store.read();
    writeFileSync(store.path, text);
    expect(() => store.read()).toThrow(`${store.path}: `);
    expect(() => store.write(settings)).toThrow(`${store.path}: `);
    expect(readFileSync(store.path, 'utf8')).toBe(text);
  },
);
