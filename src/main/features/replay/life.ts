import type { LifeEvent } from '../../../core/session/provenance';
import { NotFoundError } from '../../store/history/history';
import type { CodeToken } from '../../sessions/models';
import type { Stage } from '../../sessions/stage';
import type { LifeEventView, LifeView } from './models';
import type { SessionReplay } from '../../sessions/session-replay';
import { summaryWith } from '../../sessions/steps';

const MAX_OTHERS = 6;

/** Each event has the ids of its own time, but what `shown` holds goes by the name that it has there. */
export function lifeViewOf(replay: SessionReplay, uid: number, shown?: Stage): LifeView {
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
