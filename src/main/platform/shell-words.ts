/** For a POSIX shell, and on one line. A test may have several, and an imported session any text as a flag. */
function quoted(word: string): string {
  if (/^[\w=.:,/+-]+$/.test(word)) return word;
  const literal = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
  if (!/\p{Cc}/u.test(word)) return literal(word);
  const octal = (byte: number): string => `\\0${byte.toString(8).padStart(3, '0')}`;
  const escape = (character: string): string =>
    ({ '\\': '\\\\', '\n': '\\n', '\t': '\\t' })[character] ?? [...Buffer.from(character)].map(octal).join('');
  return `"$(printf %b ${literal(word.replace(/[\\\p{Cc}]/gu, escape))})"`;
}

export function commandOf(...words: readonly string[]): string {
  return words.map(quoted).join(' ');
}
