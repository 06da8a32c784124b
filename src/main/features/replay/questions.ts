// Questions that take a walk over the whole module. A worker answers them, so that stepping never waits.
// It numbers the instructions by their places.
// Meanwhile a step's stage may move on, so each takes a function that gives it.
import { InputError } from '../../../core/base/errors';
import type { Id, Inst } from '../../../core/ir/handles';
import { fitToOneLine } from '../../../core/session/listing';
import type { Sentence } from '../../../core/session/models';
import type { Stage } from '../../../core/session/stage';
import type { Diagnostic } from '../../../core/verifier';
import type { Jobs } from '../../platform/jobs/jobs';
import type { KeepersView, ProblemsView } from './models';
import * as tasks from './tasks';

export async function problemsOf(jobs: Jobs, stageOf: () => Stage, flags: readonly string[]): Promise<ProblemsView> {
  const { count, first, checks } = await jobs.run(tasks.problems, { words: stageOf().snapshot().words, flags });
  if (count === 0) return { count, first: [] };
  const stage = stageOf();
  const views = first.map((problem) => {
    const uid = stage.order.at(problem.inst);
    return { uid, blockUid: stage.uidOf(stage.ir.blockOf(uid)), sentence: sentenceOf(stage, problem) };
  });
  return { count, checks, first: views };
}

/** The verifier's first message, or null for a valid module. */
export async function problemOf(jobs: Jobs, stageOf: () => Stage, flags: readonly string[]): Promise<Sentence | null> {
  const problem = await jobs.run(tasks.firstProblem, { words: stageOf().snapshot().words, flags });
  return problem ? sentenceOf(stageOf(), problem) : null;
}

function sentenceOf(stage: Stage, { inst, message }: Diagnostic): Sentence {
  const sentence = message.split(/%(\d+)/).map((part, index): Sentence[number] => {
    const id = Number(part) as Id;
    return index % 2 === 0 ? part : { kind: 'id', text: stage.name(id), uid: stage.uidOf(id) };
  });
  const uid = stage.order.at(inst);
  return uid ? [...sentence, ', in ', { kind: 'id', text: stage.tokens(uid)[0].text, uid }] : sentence;
}

export async function keepersViewOf(
  jobs: Jobs,
  stageOf: () => Stage,
  flags: readonly string[],
  uid: number,
): Promise<KeepersView> {
  const { words, uids } = stageOf().snapshot();
  if (!uids.includes(uid)) return { verdict: 'absent' };
  const chain = await jobs
    .run(tasks.keepers, { words, flags, inst: (uids.indexOf(uid) + 1) as Inst })
    .catch((error: unknown) => {
      if (error instanceof InputError) return null;
      throw error;
    });
  if (!chain) return { verdict: chain === null ? 'broken' : 'dead' };
  const stage = stageOf();
  const links = chain.links.map(({ inst, service }) => ({
    uid: stage.order.at(inst),
    tokens: fitToOneLine(stage.tokens(stage.order.at(inst))),
    service,
  }));
  return { verdict: 'kept', links, ending: chain.ending };
}
