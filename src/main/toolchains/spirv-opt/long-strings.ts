import { createHash } from 'node:crypto';
import { HEADER_WORDS } from '../../../core/spirv/binary';
import { Op } from '../../../core/spirv/generated/enums';
import { encodeString } from '../../../core/spirv/strings';

const LEAST_WORDS = 64;
/** The instructions that hold source text, and the word at which it starts. It is their last operand. */
const TEXT_STARTS: Partial<Record<number, number>> = { [Op.Source]: 4, [Op.SourceContinued]: 1, [Op.String]: 2 };
const TEXT_LINE = /^\s*(?:%\S+ = )?Op(?:Source|SourceContinued|String) [^"]*"/;

const bytesOf = (words: Uint32Array): Buffer => Buffer.from(words.buffer, words.byteOffset, words.byteLength);
const keyOf = (words: Uint32Array): string => bytesOf(words).toString('latin1');

/**
 * Embedded source can be a thousand times as long as the code, and every dump repeats it. So each long string of the
 * input has a short stand-in while the modules are assembled and compared.
 */
export class LongStrings {
  private readonly standIns = new Map<string, Uint32Array>();
  private readonly originals = new Map<string, Uint32Array>();
  /** By the string as a dump prints it. Undefined where two strings print alike. */
  private readonly printed = new Map<string, string | undefined>();
  private readonly standInWords = new Set<number>();

  constructor(input: Uint32Array) {
    // No module can hold a string that is made from its own hash.
    const hash = createHash('sha256').update(input);
    replaceStrings(input, (words) => {
      if (words.length < LEAST_WORDS || this.standIns.has(keyOf(words))) return undefined;
      const name = hash.copy().update(String(this.standIns.size)).digest('hex');
      const standIn = new Uint32Array(encodeString(name));
      this.standIns.set(keyOf(words), standIn);
      this.originals.set(keyOf(standIn), words);
      for (const word of standIn.subarray(0, -1)) this.standInWords.add(word);
      const text = bytesOf(words).toString().split('\0', 1)[0].replace(/["\\]/g, '\\$&');
      // The second is how Windows prints it.
      for (const form of new Set([text, text.replaceAll('\n', '\r\n')]))
        this.printed.set(form, this.printed.has(form) ? undefined : name);
      return undefined;
    });
  }

  shorten(module: Uint32Array): Uint32Array {
    return replaceStrings(module, (words) => this.standIns.get(keyOf(words)));
  }

  restore(module: Uint32Array): Uint32Array {
    return replaceStrings(module, (words) => this.originals.get(keyOf(words)));
  }

  /** For one instruction of a dump. */
  shortenLine(line: string): string {
    const head = TEXT_LINE.exec(line)?.[0];
    const end = line.lastIndexOf('"');
    const name = head && this.printed.get(line.slice(head.length, end));
    return name ? head + name + line.slice(end) : line;
  }

  /** Whether a journal may hold a part of a stand-in. */
  mayBeIn(entries: Uint32Array): boolean {
    return this.standInWords.size > 0 && entries.some((word) => this.standInWords.has(word));
  }
}

function replaceStrings(module: Uint32Array, replace: (words: Uint32Array) => Uint32Array | undefined): Uint32Array {
  const pieces: Uint32Array[] = [];
  let copied = 0;
  for (let at = HEADER_WORDS, end; at < module.length; at = end) {
    end = at + (module[at] >>> 16);
    const op = module[at] & 0xffff;
    const start = TEXT_STARTS[op];
    const text = start && replace(module.subarray(at + start, end));
    if (!text) continue;
    const firstWord = Uint32Array.of(((start + text.length) << 16) | op);
    pieces.push(module.subarray(copied, at), firstWord, module.subarray(at + 1, at + start), text);
    copied = end;
  }
  if (copied === 0) return module;
  pieces.push(module.subarray(copied));
  return new Uint32Array(new Uint8Array(Buffer.concat(pieces.map(bytesOf))).buffer);
}
