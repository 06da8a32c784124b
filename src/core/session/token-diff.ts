import { diffArrays } from 'diff';
import type { CodeToken } from './models';

/** Past this many edits, an instruction is shown as replaced whole. */
const MAX_EDITS = 200;

/** The tokens of a changed instruction, with those that it lost in the places where they stood. */
export function diffTokens(before: CodeToken[], after: CodeToken[]): CodeToken[] {
  const parts = diffArrays(before, after, { comparator: isSameToken, maxEditLength: MAX_EDITS });
  if (!parts) return [...marked(before, 'old'), ...marked(after, 'new')];
  return parts.flatMap(({ value, added, removed }) =>
    added || removed ? marked(value, added ? 'new' : 'old') : value,
  );
}

/** Two values can have one name, where the first gave it up in this very pass. */
function isSameToken(a: CodeToken, b: CodeToken): boolean {
  return a.uid === b.uid && a.text === b.text;
}

function marked(tokens: CodeToken[], edit: CodeToken['edit']): CodeToken[] {
  return tokens.map((token) => ({ ...token, edit }));
}
