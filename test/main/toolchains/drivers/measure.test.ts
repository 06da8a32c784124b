import { describe, expect, it, vi } from 'vitest';
import { GPU_METRICS } from '../../../../src/core/tools/gpu/metrics';
import { listTargets, measure, resolveTarget } from '../../../../src/main/toolchains/drivers';
import { Interruption } from '../../../../src/main/toolchains/drivers/driver-process';
import { drivers } from '../../../../src/main/toolchains/drivers/pool';
import { compiledStage, STAGES, TWO_ENTRY_POINTS } from '../../../core/tools/gpu/stages';
import { hasRadv, NAVI21, sampleModule } from '../../../support/gpu';
import { INVALID_TEXT } from '../../../support/spirscope';
import { hasTool } from '../../../support/tools';

/** What each request to a driver's process asked for, while some work ran. */
async function requestsDuring(work: () => Promise<unknown>) {
  const spy = vi.spyOn(drivers, 'ask');
  await work();
  const names = spy.mock.calls.map(([, [name]]) => name).filter((name) => name !== 'devices');
  spy.mockRestore();
  return names;
}

describe.runIf(hasRadv())('RADV', () => {
  it('lists its families, and resolves a name or the settings', async () => {
    const names = (await listTargets()).map(({ name }) => name);
    expect(names).toEqual(expect.arrayContaining(['navi21', 'gfx1100', 'polaris10']));
    expect((await resolveTarget()).name).toBe(names[0]);
    expect((await resolveTarget(undefined, { gpu: 'vega10' })).name).toBe('vega10');
    expect(await resolveTarget('NAVI31', { gpu: 'vega10' })).toMatchObject({ name: 'gfx1100', kind: 'family' });
    await expect(resolveTarget('voodoo')).rejects.toThrow(/^the GPU voodoo is not a target here; there are .*navi21/);
    await expect(resolveTarget(undefined, { gpu: 'voodoo' })).rejects.toThrow(/which the settings name/);
  });

  it('gives every metric, and as many instructions as the machine code has', async () => {
    const { metrics, entryPoints } = await measure(sampleModule('particles.comp'), NAVI21, { code: true });
    const [{ code, statistics }] = entryPoints[0].executables;
    expect(Object.keys(metrics)).toEqual(GPU_METRICS.map(({ name }) => name));
    expect(statistics).toContainEqual(expect.objectContaining({ name: 'VGPRs', value: metrics.vgprs }));
    expect(code!.match(/^\s+[a-z]+_/gm)!.length / metrics.instructions!).toBeCloseTo(1, 1);
    expect(Math.max(...[...code!.matchAll(/\bv(\d+)/g)].map(([, number]) => Number(number)))).toBeLessThan(
      metrics.vgprs!,
    );
  });

  it('compiles for the family that is named', async () => {
    const { entryPoints, target } = await measure(sampleModule('lighting.frag'), { name: 'polaris10' }, { code: true });
    // GCN holds at most ten waves, and has no clauses.
    expect([target.name, entryPoints[0].metrics.occupancy! <= 10]).toEqual(['polaris10', true]);
    expect(entryPoints[0].executables[0].code).not.toMatch(/s_clause|s_waitcnt_depctr/);
  });

  it.runIf(hasTool('glslangValidator')).for(Object.keys(STAGES) as (keyof typeof STAGES)[])(
    'keeps the work between the inputs and outputs of %s',
    async (stage) => {
      const { failure, entryPoints } = await measure(compiledStage(stage), NAVI21, { code: true });
      // Without hardware, an older RADV has no mesh stages.
      if (/task|mesh/.test(stage) && failure) return expect(failure).toContain('it needs VK_EXT_mesh_shader');
      expect(failure).toBeUndefined();
      expect(entryPoints[0].executables.map(({ code }) => code).join()).toContain('v_sqrt_f32');
      expect(entryPoints[0].assumed.join()).toContain('made-up');
      if (['vert', 'frag', 'geom', 'tesc'].includes(stage))
        expect(entryPoints[0].assumed.join().includes('figures include')).toBe(stage === 'geom' || stage === 'tesc');
    },
  );

  it('compiles a module once, and again only for its code', async () => {
    const module = Buffer.from(`${TWO_ENTRY_POINTS} ; cached`);
    const twice = (code: boolean) => () => Promise.all([measure(module, NAVI21, { code }), measure(module, NAVI21)]);
    expect(await requestsDuring(twice(false))).toEqual(['plan', 'compile', 'compile']);
    expect(await requestsDuring(twice(false))).toEqual([]);
    expect(await requestsDuring(twice(true))).toEqual(['plan', 'compile', 'compile']);
    const [withCode, without] = await twice(true)();
    expect([withCode, without].map(({ entryPoints }) => typeof entryPoints[1].executables[0].code)).toEqual([
      'string',
      'undefined',
    ]);
    expect(withCode.metrics).toEqual(without.metrics);
  });

  it('is not given an invalid module, or one that is beyond the GPU', async () => {
    expect(await requestsDuring(() => measure(Buffer.from(INVALID_TEXT), NAVI21))).toEqual(['plan']);
    expect(await measure(Buffer.from(INVALID_TEXT), NAVI21)).toMatchObject({
      entryPoints: [],
      failure: expect.stringContaining('line 10') as string,
    });
    const failureOf = async (from: string, to: string, target = NAVI21) => {
      const { failure, metrics } = await measure(Buffer.from(TWO_ENTRY_POINTS.replace(from, to)), target);
      expect(metrics).toEqual({});
      return failure;
    };
    expect(await failureOf('DescriptorSet 0', 'DescriptorSet 4000000000')).toBe(
      'buffer: it has descriptor set 4000000000, and the highest for this GPU is 31',
    );
    expect(
      await failureOf('OpMemoryModel', 'OpExtension "SPV_EXT_mesh_shader" OpMemoryModel', { name: 'polaris10' }),
    ).toBe('buffer: it needs VK_EXT_mesh_shader, which the driver lacks for this GPU');
  });

  it('goes on after an entry point that ran out of time, and does not remember that', async () => {
    const module = Buffer.from(`${TWO_ENTRY_POINTS} ; late`);
    await resolveTarget(NAVI21.name);
    const ask = drivers.ask.bind(drivers);
    const late = new Interruption('too late');
    const spy = vi.spyOn(drivers, 'ask').mockImplementationOnce(ask).mockRejectedValueOnce(late);
    const first = await measure(module, NAVI21).finally(() => spy.mockRestore());
    expect(first).toMatchObject({ wasInterrupted: true, failure: 'buffer: too late' });
    expect(first.entryPoints[1].metrics.instructions).toBeGreaterThan(0);
    expect(await measure(module, NAVI21)).toMatchObject({ wasInterrupted: false, failure: undefined });
  });
});
