/** Mangled names run to thousands of characters, and a file's name to 255 bytes. */
const MAX_LENGTH = 48;

/** Names from a shader as part of a file's name, which any system allows. */
export function fileNamePart(names: readonly (string | undefined)[]): string {
  return names
    .map((name = '') => (name.match(/[\p{Letter}\p{Number}]+/gu) ?? []).join('_').slice(0, MAX_LENGTH))
    .filter(Boolean)
    .join('-');
}
