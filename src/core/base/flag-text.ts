/** A comment, or a word in which quoted parts may hold spaces. */
const TOKEN = /#.*|(?:"[^"\n]*"|'[^'\n]*'|\S)+/g;

/** Splits flags that no shell has split: those of a `-Oconfig` file or a text field. */
export function splitFlagText(text: string): string[] {
  const words = (text.match(TOKEN) ?? []).filter((word) => !word.startsWith('#'));
  return words.map((word) => word.replace(/(["'])(.*?)\1/g, '$2'));
}
