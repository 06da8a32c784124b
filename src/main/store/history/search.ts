import type { Labels, RunDescription } from './session';

/** SQLite limits the depth of an expression. */
const MAX_TERMS = 100;

/** A part of a WHERE clause, and the values for its question marks. */
export interface Condition {
  readonly sql: string;
  readonly values: readonly (string | number)[];
}

/** Without case and accents. SQLite's own LIKE folds only ASCII. */
export function folded(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[\s\p{Cc}]+/gu, ' ');
}

/** What a search looks through: a line for each tag, after one line for all the rest. */
export function searchTextOf(
  { fileName, filePath, optimizer, flags, failure }: RunDescription,
  labels: Labels,
): string {
  const fields = [labels.name, labels.note, filePath, fileName, optimizer.name, optimizer.version, ...flags];
  return `${[[...fields, failure?.message].join(' '), ...labels.tags].map(folded).join('\n')}\n`;
}

function conditionOfTerm(term: string): Condition {
  if (/^#\d+$/.test(term)) return { sql: 'id = ?', values: [Number(term.slice(1))] };
  const text = /^tag:./i.test(term) ? `\n${folded(term.slice('tag:'.length))}\n` : folded(term.replaceAll('"', ''));
  return { sql: 'instr(search_text, ?)', values: [text] };
}

/** Every word or "quoted phrase" must occur. `tag:NAME` asks for a whole tag, and `#12` for a session by its id. */
export function conditionsOf(search: string): Condition[] {
  return (search.match(/"[^"]*"?|\S+/g) ?? []).slice(0, MAX_TERMS).map(conditionOfTerm);
}
