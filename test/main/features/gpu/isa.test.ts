import { describe, expect, it, vi } from 'vitest';
import { gpuRoutes } from '../../../../src/main/features/gpu/routes';
import { hasRadv, sampleModule } from '../../../support/gpu';
import { INVALID_TEXT, workspace } from '../../../support/spirscope';

interface Row {
  file: string;
  gpu: string;
  error?: string;
  entryPoints: Record<string, unknown>[];
}

describe.runIf(hasRadv())('isa', () => {
  it('shows a module with its code, on the target of the settings, and makes no history', () => {
    const { succeed, has } = workspace({ 'own/settings.json': '{"gpu": "vega10"}' });
    const { text } = succeed('isa - --db own/history.db', sampleModule('skinning.vert'));
    expect(text).toMatch(/^stdin: main \(Vertex\) on vega10, by radv Mesa/);
    expect(text).toMatch(/Occupancy +\d+ waves per SIMD\n.*Assumed\n.*Subgroups per SIMD.*Machine code.*s_endpgm/s);
    expect([has('own/history.db'), has('data')]).toEqual([false, false]);
  });

  it('does all of a folder, and fails for the module that is invalid', () => {
    const { run } = workspace({ 'all/b/bad.spvasm': INVALID_TEXT, 'all/a.spv': sampleModule('particles.comp') });
    const { status, text, stderr } = run('isa all --gpu navi21 --json');
    const [good, bad] = JSON.parse(text) as Row[];
    expect(good).toMatchObject({
      file: 'a.spv',
      gpu: 'navi21',
      entryPoints: [{ name: 'main', stage: 'GLCompute', spills: 0 }],
    });
    for (const name of ['vgprs', 'sgprs', 'occupancy', 'instructions'])
      expect(good.entryPoints[0][name]).toBeGreaterThan(0);
    expect(text).not.toContain('s_endpgm');
    expect(bad).toMatchObject({
      entryPoints: [],
      error: expect.stringMatching(/^not valid for Vulkan: line 10/) as string,
    });
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: b.bad\.spvasm: not valid/m)]);
  });

  it('offers the targets to the page', async () => {
    const body = (await (await gpuRoutes().request('/targets')).json()) as { targets: object[] };
    expect(body).toEqual({ targets: expect.arrayContaining([expect.objectContaining({ name: 'navi21' })]) as unknown });
  });
});

it('says what to install where there is no driver', () => {
  for (const name of ['VK_DRIVER_FILES', 'VK_ICD_FILENAMES']) vi.stubEnv(name, 'nothing.json');
  expect(workspace().refuse(1, 'isa in.spv')).toMatch(/^error: no driver gives statistics \(.+\)\. Install .*RADV/);
});
