import { beforeAll, describe, expect, test } from 'vitest';
import { LIT_FILES, LIT_OUTPUT, LIT_SCENE, litShader } from '../../support/scenes';
import { workspace } from '../../support/spirscope';
import { hasTool } from '../../support/tools';

describe.skipIf(!hasTool('glslangValidator'))('a command with a scene', () => {
  let files: Record<string, Uint8Array>;
  beforeAll(() => {
    const beside = Object.entries(LIT_FILES).map(([path, bytes]) => [`s/${path}`, bytes] as const);
    const utf16 = Buffer.from(`\ufeff${JSON.stringify(LIT_SCENE)}`, 'utf16le');
    files = { 'a.spv': litShader(), 'b.spv': litShader('0.25'), 's/scene.json': utf16, ...Object.fromEntries(beside) };
  });
  const outputsOf = ({ text }: { text: string }) =>
    (JSON.parse(text) as { outputs: { value: number }[] }).outputs.map(({ value }) => value);

  test('saves an input that replays without names, and replaces no file of the scene', () => {
    const { succeed, refuse, read } = workspace(files);
    const first = succeed('run a.spv --input s/scene.json --set lights[1].power=9 --save-input saved.json --json');
    expect(outputsOf(first)).toEqual(LIT_OUTPUT.with(3, 9));
    succeed('opt --strip-debug a.spv -o bare.spv');
    expect(outputsOf(succeed('run bare.spv --input saved.json --json'))).toEqual(outputsOf(first));
    for (const own of ['s/data.bin', 's/scene.json']) {
      expect(refuse(2, `run a.spv --input s/scene.json --save-input ${own}`)).toContain(`${own} is an input`);
      expect(read(own)).toEqual(Buffer.from(files[own]));
    }
  });

  test('verify keeps the scene, and saves a difference with its files', () => {
    const { succeed, run } = workspace(files);
    expect(run('verify a.spv b.spv --input s/scene.json --set mode=1 --save-input s/art/found.json').status).toBe(1);
    expect(outputsOf(succeed('run b.spv --input s/art/found.json --json'))).toEqual(LIT_OUTPUT.with(0, 0.25));
  });
});
