import { join } from 'node:path';
import { expect, it } from 'vitest';
import type { Overview } from '../../../../src/core/session/models';
import { History } from '../../../../src/main/store/history/history';
import { openWorkbench } from '../../../support/api';
import { SAMPLE } from '../../store/fixtures';
import { hasTool, toolPath } from '../../../support/tools';
import { recordWith } from './support';

const { folder, json } = openWorkbench();

it.runIf(hasTool('spirv-opt'))("the views mark what each of spirv-opt's passes did, and nothing else", async () => {
  const recording = await recordWith(toolPath('spirv-opt'), SAMPLE, ['-O']);
  const history = new History(join(folder, 'history.db'));
  const id = history.save(recording);
  history.close();
  let size = recording.inputCounts.instructions;
  for (const [index, { name, steps, counts: after }] of recording.passes.entries()) {
    const { counts, hunkCount } = await json<Overview>(`/sessions/${id}/passes/${index + 1}/overview`);
    expect(counts.added - counts.removed, name).toBe(after.instructions - size);
    expect(hunkCount > 0, name).toBe(steps > 0);
    if (name === 'eliminate-dead-functions') expect(counts).toMatchObject({ added: 0, changed: 0, moved: 0 });
    size = after.instructions;
  }
});
