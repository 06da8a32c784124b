import { HEADER_WORDS } from './binary';
import { Op } from './generated/enums';
import { isKnownCapability, isKnownExtension } from './grammar';
import { decodeString } from './strings';

/** Whether a module declares a capability or an extension that the grammar lacks, which may give any instruction more operands. */
export function declaresNovelty(words: Uint32Array): boolean {
  for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16 || 1) {
    const op: Op = words[at] & 0xffff;
    if (op === Op.MemoryModel) break;
    if (op === Op.Capability && !isKnownCapability(words[at + 1])) return true;
    if (op === Op.Extension && !isKnownExtension(decodeString(words, at + 1, at + (words[at] >>> 16)))) return true;
  }
  return false;
}
