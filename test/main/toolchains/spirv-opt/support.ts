import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findOlderOptimizer, OLDER_SPIRV_TOOLS_VERSION } from '../../../../scripts/find-tool.js';
import { areIdentical } from '../../../../src/core/diff/diff';
import { readBinary } from '../../../../src/core/spirv/binary';
import { Replay } from '../../../../src/core/ir/replay';
import { unpackWords } from '../../../../src/main/store/history/chunks';
import type { Recording } from '../../../../src/main/store/history/session';
import { recordExternally } from '../../../../src/main/toolchains/spirv-opt/external';

/** As `hasTool`: CI may not skip a suite, so there a missing one throws. */
export function olderOptimizer() {
  const path = findOlderOptimizer();
  if (!path && process.env.CI === 'true') {
    throw new Error(`spirv-opt ${OLDER_SPIRV_TOOLS_VERSION} is not in .tools/. \`npm test\` installs it.`);
  }
  return path;
}

export function recordWith(path: string, bytes: Uint8Array, flags: readonly string[], timeLimitSeconds?: number) {
  return recordExternally({ path, timeLimitSeconds }, { fileName: 'shader.spv', bytes, flags });
}

export function plainRun(path: string, bytes: Uint8Array, flags: readonly string[]) {
  const folder = mkdtempSync(join(tmpdir(), 'spirscope-'));
  try {
    const output = join(folder, 'out.spv');
    const { status, stderr } = spawnSync(path, [...flags, '-', '-o', output], { input: bytes });
    assert.equal(status, 0, stderr.toString());
    return readBinary(readFileSync(output));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The module after each pass, from the journals alone. Checks that they also lead back. */
export function replayed({ input, passes }: Recording) {
  const replay = new Replay({ words: unpackWords(input.words), uids: unpackWords(input.uids) });
  const journals = passes.map(({ journal }) => unpackWords(journal));
  const snapshots = [replay.snapshot()];
  for (const entries of journals) {
    replay.seek(entries, 0, entries.length);
    snapshots.push(replay.snapshot());
  }
  for (let pass = journals.length; pass > 0; pass--) {
    replay.seek(journals[pass - 1], journals[pass - 1].length, 0);
    assert.deepEqual(replay.snapshot(), snapshots[pass - 1], `undoing pass ${pass}`);
  }
  return snapshots;
}

/** Records a run, and holds its output and the module after some passes against plain runs of the binary. */
export async function assertFaithful(path: string, bytes: Uint8Array, flags: string[], sampledPasses: number[]) {
  const recording = await recordWith(path, bytes, flags);
  const snapshots = replayed(recording);
  assert.deepEqual(snapshots.at(-1)!.words, plainRun(path, bytes, flags), 'the output');
  const options = flags.filter((flag) => /^--(target-env|before-hlsl|relax-|.*-layout$)/.test(flag));
  const passFlags = recording.passes.map(({ name, argument }) => `--${name}${argument ? `=${argument}` : ''}`);
  for (const pass of sampledPasses) {
    const expected = plainRun(path, bytes, [...options, ...passFlags.slice(0, pass)]);
    assert.ok(areIdentical(snapshots[pass].words, expected), `the module after pass ${pass}, ${passFlags[pass - 1]}`);
  }
  return { recording, snapshots };
}
