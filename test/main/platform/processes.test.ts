import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { runProgram } from '../../../src/main/platform/processes';
import { scratchFolder } from '../store/fixtures';

// test/windows has the same for batch files.
describe.skipIf(process.platform === 'win32')('a program', () => {
  it('is not waited for once it is cancelled, though a child that has left its group holds the pipes', async () => {
    const script = `const { pid } = child_process.spawn('sleep', ['600'], { detached: true, stdio: 'inherit' });
      console.error(String(pid));`;
    const controller = new AbortController();
    const onStderr = (pid: string) => {
      onTestFinished(() => void process.kill(Number(pid)));
      controller.abort();
    };
    const options = { signal: controller.signal, timeLimitSeconds: 600, onStderr };
    await expect(runProgram(process.execPath, ['-e', script], options)).rejects.toThrow('aborted');
  });

  it.each(['.', '', ':/usr/bin', '/usr/bin::/bin'])('takes no other from its folder with PATH=%s', async (PATH) => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'planted'), '#!/bin/sh\necho ran', { mode: 0o755 });
    const options = { folder, env: { PATH }, timeLimitSeconds: 60 };
    expect(await runProgram('/bin/sh', ['-c', 'planted'], options)).toMatchObject({ status: 127, stdout: '' });
    expect(await runProgram('planted', [], { ...options, isShellCommand: true })).toMatchObject({ stdout: 'ran\n' });
  });
});
