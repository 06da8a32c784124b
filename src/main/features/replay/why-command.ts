import { InputError } from '../../../core/base/errors';
import { loadWords } from '../../../core/spirv/loading/load';
import { joinTokens } from '../../../core/spirv/text/printer';
import { lifeViewOf } from './life';
import type { LifeEventView, LifeView } from './models';
import { changeText, expressionChange } from '../../sessions/decompiled/expressions';
import type { ExpressionChange } from '../../sessions/decompiled/models';
import type { OpenSession } from '../../sessions/open-session';
import { OpenSessions } from '../../sessions/open-sessions';
import type { History } from '../../store/history/history';
import type { Session } from '../../store/history/session';
import { printable, printJson, say, stdout } from '../../platform/terminal';
import { withHistory, type HistoryOptions } from '../../store/history/with-history';

export interface WhyOptions extends HistoryOptions {
  readonly json?: boolean;
  readonly pass?: number;
}

export async function why(id: number, value: string, options: WhyOptions): Promise<void> {
  await withHistory(options, (history) => {
    const replay = new OpenSessions(history).open(id);
    const uid = findValue(history, replay, value.replace(/^%/, ''), options.pass);
    const life = withExpressions(replay, lifeViewOf(replay, uid));
    if (options.json) printJson(reportOf(replay.session, uid, life));
    else stdout().write(`${linesOf(replay.session, uid, life).map(printable).join('\n')}\n`);
  });
}

interface ToldLife extends LifeView {
  readonly events: readonly (LifeEventView & { readonly expression?: ExpressionChange })[];
}

function withExpressions(replay: OpenSession, life: LifeView): ToldLife {
  const events = life.events.map((event) =>
    event.kind === 'renumbered' || event.kind === 'copied'
      ? event
      : { ...event, expression: expressionChange(replay.comparison(event.pass, event.step), event.uid) },
  );
  return { ...life, events };
}

/** Without a pass, it is the first value that went by this id or name. */
function findValue(history: History, replay: OpenSession, name: string, pass: number | undefined): number {
  const { id, passes, passCount, targetEnv } = replay.session;
  const isNumber = /^\d+$/.test(name);
  const inNumbering = (after: number): number | undefined =>
    isNumber ? replay.namingAfter(after).uidOf(Number(name)) : replay.namingAfter(after).uidNamed(name);
  const inListing = (after: number): number | undefined => {
    const stage = replay.stageAfter(after);
    const ids = stage.ir.instructions().map((inst) => stage.ir.id(inst));
    const found = ids.find(
      (result) => result && (isNumber ? result === Number(name) : stage.name(result) === `%${name}`),
    );
    return found && stage.uidOf(found);
  };
  const inInputText = (): number | undefined => {
    const result = loadWords(history.inputFile(id), { targetEnv, skipValidation: true }).ids?.get(name);
    return result && replay.namingAfter(0).uidOf(result);
  };

  const meanings = (pass === undefined ? replay.numberings() : [])
    .map((after) => ({ after, uid: inNumbering(after) }))
    .filter(({ uid }) => uid !== undefined);
  const uid =
    (pass === undefined ? (meanings.at(0)?.uid ?? inListing(passCount)) : (inListing(pass) ?? inNumbering(pass))) ??
    (isNumber ? undefined : inInputText());
  if (!uid) throw new InputError(`session ${id} has no value %${name}${pass === undefined ? '' : ` at pass ${pass}`}`);
  for (const { after } of meanings.filter((meaning) => meaning.uid !== uid)) {
    say(
      `note: %${name} is another value after pass ${after}, ${passes[after - 1].name}; --pass ${after} asks about that`,
    );
  }
  return uid;
}

function reasonOf({ reason }: LifeEventView): string {
  return reason.map((part) => (typeof part === 'string' ? part : part.text)).join('');
}

function reportOf({ passes }: Session, uid: number, { root, events }: ToldLife): object {
  return {
    input: root ? { instruction: joinTokens(root.tokens), isAncestor: root.uid !== uid } : null,
    isRemoved: isRemoved(uid, events),
    events: events.map((event) => ({
      pass: passes[event.pass - 1].name,
      rule: event.rule,
      passNumber: event.pass,
      step: event.step,
      kind: event.kind,
      isAncestor: event.uid !== uid,
      isInexact: event.isInexact,
      reason: reasonOf(event),
      instruction: joinTokens(event.tokens),
      others: event.others.map(({ text }) => text),
      expression: event.expression ?? null,
    })),
  };
}

function isRemoved(uid: number, events: readonly LifeEventView[]): boolean {
  return events.some((event) => event.uid === uid && event.kind === 'removed');
}

function linesOf({ passes }: Session, uid: number, { root, events }: ToldLife): string[] {
  const whose = (own: number): string => (own === uid ? '' : 'ancestor ');
  return [
    ...(root ? [`${whose(root.uid)}in the input`, `    ${joinTokens(root.tokens)}`] : []),
    ...events.flatMap((event) => [
      `pass ${event.pass} ${passes[event.pass - 1].name}, step ${event.step}: ${whose(event.uid)}${outcomeOf(event)}`,
      `    ${event.rule}${event.isInexact ? ' (inexact)' : ''}: ${reasonOf(event)}`,
      ...(event.expression ? [`    ${changeText(event.expression)}`] : []),
      ...(['created', 'changed', 'renumbered'].includes(event.kind) ? [`    ${joinTokens(event.tokens)}`] : []),
    ]),
    ...(isRemoved(uid, events) ? [] : ['still in the output']),
  ];
}

function outcomeOf({ kind, others, otherCount }: LifeEventView): string {
  if (otherCount === 0) return kind;
  const more = otherCount > others.length ? ` and ${otherCount - others.length} more` : '';
  const lead =
    kind === 'created'
      ? 'created from'
      : kind === 'copied'
        ? 'gave rise to'
        : kind === 'removed'
          ? 'removed, and replaced by'
          : 'replaced by';
  return `${lead} ${others.map(({ text }) => text).join(', ')}${more}`;
}
