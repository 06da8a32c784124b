import { afterAll, beforeEach, expect, it, vi } from 'vitest';
import type { Session } from '../../src/main/store/history/session';
import { CUSTOM, flagsOf, forgetOptimizer, passesOf, useDraft } from '../../src/renderer/platform/runs/draft';
import { openShader, shaderAt, startRun, useLauncher } from '../../src/renderer/platform/runs/launcher';
import { openBranch, openInput, runAgain } from '../../src/renderer/platform/runs/rerun';

const stored = vi.hoisted(() => {
  const items = new Map<string, string>();
  const localStorage = { getItem: (key: string) => items.get(key) ?? null, setItem: items.set.bind(items) };
  vi.stubGlobal('window', { localStorage });
  return items;
});
vi.stubGlobal('location', {});
vi.stubGlobal('addEventListener', () => undefined);
vi.stubGlobal('fetch', (url: string) =>
  Promise.resolve(
    url.includes('rerun')
      ? Response.json({ optimizer: '/theirs', passFlags: ['--a', '--b'], options: ['--preserve-bindings'] })
      : new Response('{"type":"saved","sessionId":2}\n'),
  ),
);
afterAll(() => vi.unstubAllGlobals());

const session = { id: 1, fileName: 'a.spv', flags: ['--skip-validation'], passes: [{ name: 'a' }] } as never as Session;
const run = () => startRun(useLauncher.getState().shader!, flagsOf(useDraft.getState()), Infinity);
const dismiss = () => openShader(undefined);
const offered = () => {
  openShader(shaderAt('b.spv'));
  return [useDraft.getState().optimizer, ...flagsOf(useDraft.getState())];
};

function chooseAndDismiss() {
  offered();
  useDraft.setState({ preset: '-Os', skipsValidation: true });
  dismiss();
}

beforeEach(async () => {
  openShader(shaderAt('a.spv'));
  useDraft.setState({ optimizer: '/mine', preset: CUSTOM, passes: passesOf(['--ccp']) });
  await run();
});

it.each<[string, () => unknown]>([
  ['a dismissed branch', () => openBranch(session, 1).then(dismiss)],
  ['a branch that was run', () => openBranch(session, 1).then(run)],
  ['a branch on which a file is dropped', () => openBranch(session, 1)],
  ['a dismissed "Another pipeline"', () => openInput(session).then(dismiss)],
  ['"Run again"', () => runAgain(session, 'a.spv', Infinity)],
  ['a dismissed choice', chooseAndDismiss],
])('%s leaves the remembered pipeline alone', async (_, act) => {
  const before = stored.get('pipeline');
  expect(before).toContain('ccp');
  await act();
  expect(offered()).toEqual(['/mine', '--ccp']);
  expect(stored.get('pipeline')).toBe(before);
});

it("offers a branch its parent's optimizer, options and later passes", async () => {
  await openBranch(session, 1);
  expect(useDraft.getState().optimizer).toBe('/theirs');
  expect(flagsOf(useDraft.getState())).toEqual(['--b', '--skip-validation', '--preserve-bindings']);
});

it('keeps the choices in an open dialog for the next file', () => {
  offered();
  useDraft.setState({ preset: '-Os' });
  expect(offered()).toEqual(['/mine', '-Os']);
});

it('forgets an optimizer that was removed', () => {
  forgetOptimizer('/mine');
  expect(offered()).toEqual(['builtin', '--ccp']);
});
