import type { CodeToken } from '../../../core/session/models';
import type { LifeEvent } from '../../../core/session/provenance';
import type { Stage } from '../../../core/session/stage';
import { summaryWith } from '../../../core/session/steps';
import type { OpenSession } from '../../sessions/open-session';
import { NotFoundError } from '../../store/history/history';
import type { LifeEventView, LifeView, StepPlace } from './models';

const MAX_OTHERS = 6;

/** Each event has the ids of its own time, but what `shown` holds goes by the name that it has there. */
export function lifeViewOf(replay: OpenSession, uid: number, shown?: Stage): LifeView {
  const life = replay.provenance.lifeOf(uid);
  if (!life) throw new NotFoundError(`session ${replay.session.id} never had an instruction ${uid}`);
  const rename = (token: CodeToken): CodeToken => (shown ? namedAsIn(shown, token) : token);
  const viewOf = ({ pass, step, kind, uid: own, words, others }: LifeEvent): LifeEventView => {
    const naming = replay.namingAfter(pass);
    const mention = (named: number): CodeToken =>
      rename(naming.mention(named, replay.provenance.wordsAt(named, pass, step)));
    const tokens = naming.tokens(words);
    return {
      ...summaryWith(replay.steps(pass), step, mention),
      pass,
      kind,
      uid: own,
      tokens: kind === 'renumbered' ? tokens : tokens.map(rename),
      others: others.slice(0, MAX_OTHERS).map(mention),
      otherCount: others.length,
    };
  };
  const { root, events } = life;
  return {
    root: root && { uid: root.uid, tokens: replay.namingAfter(0).tokens(root.words).map(rename) },
    events: events.map(viewOf),
  };
}

export function namedAsIn(stage: Stage, token: CodeToken): CodeToken {
  const id = stage.ir.id(stage.inst(token.uid ?? 0));
  return id ? { ...token, text: stage.name(id) } : token;
}

/** The nearest step of the session, after or before a place, that edits an instruction or gives it as a reason. */
export function adjacentTouch(
  replay: OpenSession,
  uid: number,
  from: StepPlace,
  direction: 'next' | 'previous',
): StepPlace | null {
  const sign = direction === 'next' ? 1 : -1;
  for (let { pass } = from; pass >= 0 && pass <= replay.session.passCount; pass += sign) {
    const steps = replay.steps(pass).stepsTouching(uid);
    const step = steps.filter((touch) => pass !== from.pass || (touch - from.step) * sign > 0).at(sign > 0 ? 0 : -1);
    if (step) return { pass, step };
  }
  return null;
}
