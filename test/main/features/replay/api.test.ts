import { beforeAll, describe, expect, it } from 'vitest';
import type { BlockText, Line, Sentence, StepFacets, StepSummary } from '../../../../src/core/session/models';
import type {
  KeepersView,
  LifeView,
  RelatedRemark,
  RemarkView,
  StepView,
} from '../../../../src/main/features/replay/models';
import type { Session } from '../../../../src/main/store/history/session';
import { openWorkbench, textOf, upload, type RunSource } from '../../../support/api';
import { shader } from '../../../support/passes';
import { STORY, STORY_FLAGS } from './story';

const [INLINE, UNROLL, SIMPLIFY, CONVERT, SWEEP, COMPACT] = [1, 2, 3, 4, 5, 6];

const { json, request, run } = openWorkbench();
const said = (sentence: Sentence) => sentence.map((part) => (typeof part === 'string' ? part : part.text)).join('');

async function record(source: RunSource, flags: string[]) {
  const last = (await run(source, flags)).at(-1);
  if (last?.type !== 'saved') throw new Error(JSON.stringify(last));
  const ask = <Body>(when: number | string, path: string) =>
    json<Body>(`/sessions/${last.sessionId}/passes/${when}/${path}`);
  const lines = (when: number | string) => ask<Line[]>(when, 'lines?from=0&count=1000');
  const uidOf = async (when: number, start: string) =>
    (await lines(when)).find((line) => textOf(line).startsWith(start))!.uid;
  const session = () => json<Session>(`/sessions/${last.sessionId}`);
  return { id: last.sessionId, ask, lines, uidOf, session };
}

let story: Awaited<ReturnType<typeof record>>;
beforeAll(async () => {
  story = await record(upload(STORY), STORY_FLAGS);
});

describe('steps', () => {
  it('each have a rule, a reason with links, and the instructions before and after', async () => {
    const same = await story.uidOf(0, '%same');
    const { pass, step } = await story.ask<{ pass: number; step: number }>(UNROLL, `touch?uid=${same}&direction=next`);
    expect(pass).toBe(SIMPLIFY);
    const view = await story.ask<StepView>(`${pass}.${step}`, 'step?reach=5');
    expect(said(view.reason)).toBe('The constant operand of %same leaves the other as it is.');
    expect(view.reason).toContainEqual({ kind: 'id', text: '%same', uid: same });
    expect(view.changes.map((line) => `${line.change} ${textOf(line)}`)).toEqual([
      'removed OpName %same "same"',
      'removed %same OpIAdd %int %input %int_0',
      'changed %kept OpISub %int [-%same-] {+%input+} %int_3',
    ]);
    expect(view.ruleLine).toBe('identity-operand int: (IAdd x 0) => x');
    expect((await story.ask<StepView>(`${SWEEP}.1`, 'step?reach=0')).ruleLine).toBeNull();
    expect(view.focus?.line.uid).toBe(same);
    expect((await story.lines(`${pass}.${step}`)).filter(({ change }) => change !== 'same')).toEqual(view.changes);
    expect(await story.ask(`${pass}.${step}`, `touch?uid=${same}&direction=next`)).toBeNull();
    expect(await story.ask(COMPACT, `touch?uid=${same}&direction=previous`)).toEqual({ pass, step });
  });

  it('are filtered by rule and by function, and the inexact ones are marked', async () => {
    const { rules } = await story.ask<StepFacets>(SIMPLIFY, 'step-facets');
    const inexact = rules.filter(({ isInexact }) => isInexact);
    expect(inexact).toMatchObject([{ count: 1 }]);
    const numbers = await story.ask<number[]>(SIMPLIFY, `step-numbers?rule=${inexact[0].name}`);
    const [summary] = await story.ask<StepSummary[]>(SIMPLIFY, `steps?numbers=${numbers.join()}`);
    expect(summary).toMatchObject({ step: numbers[0], rule: inexact[0].name, isInexact: true });
    expect(said(summary.reason)).toContain('reciprocal');

    const { functions } = await story.ask<StepFacets>(SWEEP, 'step-facets');
    expect(functions.map(({ name }) => name)).toEqual(expect.arrayContaining(['Outside functions', '%twice']));
    for (const { id, count } of functions) {
      expect(await story.ask(SWEEP, `step-numbers?function=${id}`)).toHaveLength(count);
    }
  });

  it('say where the module is not valid, and can be shown even there', async () => {
    const { ask, session } = await record(upload(STORY), ['--eliminate-dead-code-aggressive', '--compact-ids']);
    const problems: string[] = [];
    for (const [index, { steps }] of (await session()).passes.entries()) {
      for (let step = 1; step <= steps; step++) {
        const when = `${index + 1}.${step}`;
        const { focus, changes } = await ask<StepView>(when, 'step?reach=5');
        expect(changes.length).toBeGreaterThan(0);
        if (focus?.functionUid) await ask(when, `dominators?function=${focus.functionUid}&post=false`);
        const problem = await ask<Sentence | null>(when, 'problem');
        if (problem) problems.push(said(problem));
        if (step === steps) expect(problem).toBeNull();
      }
    }
    expect(problems).toEqual([expect.stringMatching(/%idler .*, in %idle$/)]);
  });

  it('show in a long block of the CFG, wherever in it they are', async () => {
    const values = Array.from(
      { length: 40 },
      (_, index) => `%v${index} = OpLoad %int %in_int  OpStore %out_int %int_1`,
    );
    const main = `${values.join('\n')}\nOpReturn`;
    const { id, ask } = await record(upload(shader({ main })), ['--eliminate-dead-code-aggressive']);
    for (let step = 1; step <= values.length; step++) {
      const { focus } = await ask<StepView>(`1.${step}`, 'step?reach=0');
      const blocks = [focus!.blockUid];
      const [{ lines }] = await json<BlockText[]>(`/sessions/${id}/passes/1.${step}/block-texts`, { blocks });
      expect(lines[focus!.keptBlockLine]).toMatchObject({ uid: focus!.line.uid, change: 'removed' });
      const rowCount = lines.reduce((sum, line) => sum + ('hiddenCount' in line ? line.hiddenCount : 1), 0);
      expect(rowCount).toBe(2 * values.length - step + 2);
    }
  });

  it.each([
    [`${INLINE}.0/overview`, 404, 'has no step 0'],
    [`${INLINE}.999/lines?from=0&count=1`, 404, 'has no step 999'],
    ['99.1/overview', 404, 'has no pass 99'],
    ['99/remarks', 404, 'has no pass 99'],
    [`${INLINE}/step?reach=1`, 400, 'written after its pass'],
    [`${INLINE}/life?uid=99999`, 404, 'never had'],
  ])('refuse %s', async (path, status, message) => {
    const response = await request(`/sessions/${story.id}/passes/${path}`);
    expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(message)]);
  });
});

describe('the three questions', () => {
  const lifeOf = (uid: number) => story.ask<LifeView>(0, `life?uid=${uid}`);

  it('follow a value back through unrolling and inlining', async () => {
    const copies = (await story.lines(UNROLL)).filter(
      (line) => line.change === 'added' && textOf(line).includes('OpShiftLeftLogical'),
    );
    const { uid } = copies.at(-1)!;
    const { root, events } = await lifeOf(uid);
    expect(root?.uid).toBe(await story.uidOf(0, '%doubled'));
    expect(events.filter(({ kind }) => kind === 'created').map((event) => [event.pass, event.uid === uid])).toEqual([
      [INLINE, false],
      [UNROLL, true],
    ]);
    expect(events.at(-1)).toMatchObject({ pass: COMPACT, kind: 'renumbered', uid });
    expect((await lifeOf(root!.uid)).events.map(({ pass, kind }) => [pass, kind])).toEqual([
      [INLINE, 'copied'],
      [SWEEP, 'removed'],
    ]);
  });

  it('say what replaced a value', async () => {
    expect((await lifeOf(await story.uidOf(0, '%same'))).events).toMatchObject([
      { pass: SIMPLIFY, kind: 'removed', others: [{ text: '%input', uid: await story.uidOf(0, '%input') }] },
    ]);
  });

  it('say what keeps an instruction, or that nothing does', async () => {
    const keepers = async (when: number, name: string) =>
      story.ask<KeepersView>(when, `keepers?uid=${await story.uidOf(0, name)}`);
    const kept = await keepers(0, '%kept');
    expect(kept.verdict === 'kept' && kept.links.map(({ tokens }) => tokens[0].text)).toEqual([
      'OpStore',
      '%local',
      '%low',
      'OpStore',
    ]);
    expect(await keepers(0, '%unused')).toEqual({ verdict: 'dead' });
    expect(await keepers(SWEEP, '%unused')).toEqual({ verdict: 'absent' });
  });

  it('do not guess what keeps an instruction of a function that names a missing block', async () => {
    const main = '%a = OpLoad %int %in_int  OpBranch %a';
    const { ask, uidOf } = await record(upload(shader({ main })), ['--skip-validation']);
    expect(await ask(0, `keepers?uid=${await uidOf(0, 'OpBranch')}`)).toEqual({ verdict: 'broken' });
  });

  it('say why a branch stayed, to whoever asks about it, its arm or what stood in the way', async () => {
    const [remark] = await story.ask<RemarkView[]>(CONVERT, 'remarks');
    expect(remark.subject).toBe(await story.uidOf(0, 'OpBranchConditional %isLow'));
    expect(said(remark.reason)).toMatch(/^OpBranchConditional stays a branch: /);
    expect(await json(`/sessions/${story.id}/remarked`)).toContain(remark.subject);

    const about = (uid: number) => story.ask<RelatedRemark[]>(0, `remarks-about?uid=${uid}`);
    const obstacle = remark.reason.findLast((part) => typeof part !== 'string')!.uid!;
    const arm = [await story.uidOf(0, '%low'), await story.uidOf(0, 'OpStore %out_int %low')];
    const found = await about(remark.subject);
    expect(found).toMatchObject([{ rule: remark.rule, concern: 'subject', passes: [CONVERT] }]);
    expect(await about(obstacle)).toMatchObject([{ concern: 'obstacle' }]);
    expect(await about(arm.find((uid) => uid !== obstacle)!)).toMatchObject([{ concern: 'selection' }]);
    expect(await about(await story.uidOf(0, '%kept'))).toEqual([]);
  });
});

describe('a branch', () => {
  it("goes on from a pass under its parent's options, and knows the parent while that is kept", async () => {
    const parent = await record(upload(STORY), [...STORY_FLAGS, '--preserve-interface']);
    const source = { kind: 'branch', id: String(parent.id), pass: String(UNROLL) };
    const child = await record(source, STORY_FLAGS.slice(UNROLL));
    const [own, parents] = [await child.session(), await parent.session()];
    expect(own.parent).toEqual({ id: parent.id, pass: UNROLL });
    expect(own.flags).toContain('--preserve-interface');
    expect([own.inputCounts, own.outputCounts]).toEqual([parents.passes[UNROLL - 1].counts, parents.outputCounts]);

    await request(`/sessions/${parent.id}`, { method: 'DELETE' });
    expect((await child.session()).parent).toBeUndefined();
    expect((await run(source, [])).at(-1)).toMatchObject({
      type: 'failed',
      message: `there is no session ${parent.id}: it was deleted, and can be restored`,
    });
  });
});
