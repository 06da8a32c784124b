import './tokens.css';
import { Fragment, memo, type ReactNode } from 'react';
import type { Change, CodeToken, Line } from '../../../core/session/models';
import { useIsPair, useSession, useSessionStore } from '../../session/store';
import { formatCount } from '../../ui/format';

/** So that a change is never told by colour alone. */
export const CHANGE_SIGNS: Readonly<Record<Change, string>> = {
  same: '',
  added: '+',
  removed: '−',
  changed: '~',
  moved: '↕',
};

const CHANGE_NAMES_IN_PAIR: Partial<Record<Change, string>> = { added: 'only in B', removed: 'only in A' };

/** Between two sessions, nothing was added or removed. */
export function useChangeName(change: Change): string {
  return (useIsPair() ? CHANGE_NAMES_IN_PAIR[change] : undefined) ?? change;
}

interface Props {
  readonly tokens: readonly CodeToken[];
  /** `tspan` inside SVG text. */
  readonly as?: 'span' | 'tspan';
}

/** What stands between a token and the next. */
export function separatorAfter(tokens: readonly CodeToken[], index: number): string {
  if (index === tokens.length - 1) return '';
  return tokens[index].kind === 'result' && tokens[index + 1].kind !== 'result' ? ' = ' : ' ';
}

/** Highlighted code in which each id is a link to its definition. */
export const Tokens = memo(function Tokens({ tokens, as: Tag = 'span' }: Props): ReactNode {
  const selected = useSession(({ selection }) => tokens.find(({ uid }) => uid === selection?.uid)?.uid);
  const { select } = useSessionStore().getState();
  return tokens.map(({ kind, text, uid, edit }, index) => {
    const link = kind === 'id' && uid;
    return (
      <Fragment key={index}>
        <Tag
          className={`token-${kind}`}
          role={link ? 'link' : undefined}
          data-edit={edit}
          data-selected={(selected && uid === selected) || undefined}
          onClick={
            link
              ? (event) => {
                  event.stopPropagation();
                  select(link);
                }
              : undefined
          }
        >
          {text}
        </Tag>
        {separatorAfter(tokens, index)}
      </Fragment>
    );
  });
}, hasSameTokens);

/** Each step brings all the lines on screen anew, and few of them differ. */
function hasSameTokens({ tokens }: Props, next: Props): boolean {
  const isSame = (a: CodeToken, b: CodeToken): boolean =>
    a.text === b.text && a.uid === b.uid && a.kind === b.kind && a.edit === b.edit;
  return tokens.length === next.tokens.length && tokens.every((token, index) => isSame(token, next.tokens[index]));
}

/** Whether two lines of one instruction differ in nothing but their number. */
export function looksAlike(a: Line, b: Line): boolean {
  return a.change === b.change && hasSameTokens(a, b);
}

/** The start of a line, up to so many characters. */
export function truncated(tokens: readonly CodeToken[], columns: number): readonly CodeToken[] {
  let used = 0;
  for (const [index, token] of tokens.entries()) {
    const room = columns - used;
    used += token.text.length + separatorAfter(tokens, index).length;
    if (used > columns || (used === columns && index < tokens.length - 1)) {
      return [...tokens.slice(0, index), { ...token, text: `${token.text.slice(0, room - 1)}…` }];
    }
  }
  return tokens;
}

export function ChangeCount({ change, count }: { change: Change; count: number }): ReactNode {
  const name = useChangeName(change);
  return (
    count > 0 && (
      <span className="figure change-count" data-change={change} title={`${formatCount(count)} ${name}`}>
        {CHANGE_SIGNS[change]}
        {formatCount(count)}
        <span className="change-name"> {name}</span>
      </span>
    )
  );
}
