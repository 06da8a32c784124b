import { HEADER_WORDS, instructionLength, readBinary, writeBinary } from './binary';
import { Op } from './generated/enums';

/** glslang notes its defines in a module with debug info, which would tell identical permutations apart. */
export function withoutProcessNotes(binary: Uint8Array): Uint8Array {
  const words = readBinary(binary);
  let length = HEADER_WORDS;
  for (let at = HEADER_WORDS; at < words.length;) {
    const op: Op = words[at] & 0xffff;
    const end = at + instructionLength(words, at);
    if (op !== Op.ModuleProcessed) {
      words.copyWithin(length, at, end);
      length += end - at;
    }
    at = end;
  }
  return writeBinary(words.subarray(0, length));
}
