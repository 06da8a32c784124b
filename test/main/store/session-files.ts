import { joinSections, seal, sectionsOf, unseal } from '../../../src/main/store/session-file/container';
import type { Manifest } from '../../../src/main/store/session-file/manifest';

export const MANIFEST = 0;
export const FILE = 1;
export const INPUT = 2;
export const journalOf = (pass: number) => 1 + 2 * pass;
export const remarksOf = (pass: number) => 2 + 2 * pass;

export const wordsOf = (section: Uint8Array) => [
  ...new Uint32Array(new Uint8Array(section).buffer, 0, section.length >> 2),
];
export const bytesOf = (words: readonly number[]) => Buffer.from(new Uint32Array(words).buffer);

/** A session file changed behind its compression and its checksum. */
export function withSections(file: Uint8Array, change: (sections: Buffer[]) => unknown) {
  const sections = [...sectionsOf(unseal(file).content)];
  change(sections);
  return seal(joinSections(sections), 0);
}

export function withManifest(file: Uint8Array, change: (manifest: Manifest) => object) {
  return withSections(file, (sections) => {
    sections[MANIFEST] = Buffer.from(JSON.stringify(change(JSON.parse(sections[MANIFEST].toString()) as Manifest)));
  });
}
