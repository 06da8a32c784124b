import type { LifeEvent } from '../../../core/trace/provenance';
import { NotFoundError } from '../../history/history';
import type { CodeToken } from '../views/models';
import type { Stage } from '../views/stage';
import type { LifeEventView, LifeView, Sentence } from './models';
import type { SessionReplay } from './session-replay';
import { summaryOf } from './steps';

const MAX_OTHERS = 6;

/** Each event has the ids of its own time, but what `shown` holds goes by the name that it has there. */
export function lifeViewOf(replay: SessionReplay, uid: number, shown?: Stage): LifeView {
  const life = replay.provenance.lifeOf(uid);
  if (!life) throw new NotFoundError(`session ${replay.session.id} never had an instruction ${uid}`);
  const rename = (token: CodeToken): CodeToken => (shown ? namedAsIn(shown, token) : token);
  const viewOf = ({ pass, step, kind, uid: own, words, others }: LifeEvent): LifeEventView => {
    const naming = replay.namingAfter(pass);
    const summary = summaryOf(replay.steps(pass), step, naming);
    const tokens = naming.tokens(words);
    return {
      ...summary,
      reason: renamed(summary.reason, rename),
      pass,
      kind,
      uid: own,
      tokens: kind === 'renumbered' ? tokens : tokens.map(rename),
      others: others.slice(0, MAX_OTHERS).map((other) => rename(naming.mention(other))),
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

function renamed(sentence: Sentence, rename: (token: CodeToken) => CodeToken): Sentence {
  return sentence.map((part) => (typeof part === 'string' ? part : rename(part)));
}
