import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, relative } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { findTools } from '../../../src/main/platform/find-tools';
import { scratchFolder } from '../store/fixtures';

function install(path: string, mode = 0o755) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, '', { mode });
  return path;
}

describe.skipIf(process.platform === 'win32')('a tool', () => {
  afterEach(() => void vi.unstubAllEnvs());

  it('is found along PATH under any of its names, then in the Vulkan SDK, and each file once', () => {
    const root = scratchFolder();
    const [first, second, sdk] = ['a/old', 'b/new', 'sdk/bin/new'].map((path) => install(join(root, path)));
    symlinkSync(first, join(root, 'sdk/bin/old'));
    vi.stubEnv('PATH', ['a', 'none', 'b', 'a'].map((folder) => join(root, folder)).join(delimiter));
    vi.stubEnv('VULKAN_SDK', join(root, 'sdk'));
    expect(findTools('new', 'old')).toEqual([
      { path: first, origin: 'PATH' },
      { path: second, origin: 'PATH' },
      { path: sdk, origin: 'the Vulkan SDK' },
    ]);
  });

  it('is not a folder, a file that cannot run, or one that a relative path leads to', () => {
    const root = scratchFolder();
    install(join(root, 'plain/tool'), 0o644);
    install(join(root, 'folder/tool/tool'));
    const near = relative('.', dirname(install(join(root, 'bin/tool'))));
    vi.stubEnv('PATH', [join(root, 'plain'), join(root, 'folder'), near].join(delimiter));
    vi.stubEnv('VULKAN_SDK', dirname(near));
    expect(findTools('tool')).toEqual([]);
  });
});
