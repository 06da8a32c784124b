import '../source/source.css';
import './decompiled-text.css';
import type { ReactNode } from 'react';
import type { SourceTokenKind } from '../../../core/tools/decompile/text/model';
import type { LinkedLine, LinkedToken } from '../../../main/sessions/decompiled/models';

/** The colours are those of the Source view. */
const SYNTAXES: Readonly<Partial<Record<SourceTokenKind, string>>> = { type: 'class-name', label: 'string' };

/** Inlined code nests so deep that full indents would push it out of the pane. A copy still gets them. */
function indentOf(depth: number): number {
  return 2 * Math.min(depth, 2) + Math.min(depth, 6) + depth;
}

interface Props {
  readonly line: LinkedLine;
  readonly selected?: number;
  /** In lower case. The tokens that hold it are marked. */
  readonly sought?: string;
}

/** A line of decompiled source. Its owner handles the pointer for all tokens at once, with `tokenAt`. */
export function LineText({ line: { depth, tokens }, selected, sought }: Props): ReactNode {
  const matching = matchesAmong(tokens, sought);
  return (
    <span className="decompiled-text">
      <span className="decompiled-indent" style={{ width: `${indentOf(depth)}ch` }}>
        {'    '.repeat(depth)}
      </span>
      {tokens.map(({ kind, text, uid, def, isEdited }, index) => {
        const matches = matching.at(index);
        const link =
          selected === undefined || kind === 'space'
            ? undefined
            : def === selected
              ? 'use'
              : uid === selected
                ? 'part'
                : undefined;
        if (kind === 'space' && !isEdited && !link && !matches) return text;
        return (
          <span
            key={index}
            data-token={index}
            data-syntax={SYNTAXES[kind] ?? kind}
            data-edited={isEdited}
            data-link={link}
            data-match={matches || undefined}
          >
            {text}
          </span>
        );
      })}
    </span>
  );
}

function matchesAmong(tokens: readonly LinkedToken[], sought: string | undefined): boolean[] {
  if (!sought) return [];
  const line = tokens.map(({ text }) => text.toLowerCase()).join('');
  let end = 0;
  return tokens.map(({ text }) => {
    const start = line.indexOf(sought, end + 1 - sought.length);
    end += text.length;
    return start >= 0 && start < end;
  });
}

export function tokenAt({ tokens }: LinkedLine, target: EventTarget): LinkedToken | undefined {
  const index = (target as HTMLElement).dataset.token;
  return index === undefined ? undefined : tokens.at(Number(index));
}
