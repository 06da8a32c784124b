import { HEADER_WORDS } from '../../src/core/spirv/binary';
import { INSTRUCTIONS } from '../../src/core/spirv/grammar';

/** Gives an integer below the limit. */
export type Random = (limit: number) => number;

/** Returns a damaged copy. `donor` is another seed, to take pieces from. */
export type Mutation = (bytes: Buffer, random: Random, donor: Buffer) => Buffer;

export const pick = <Item>(items: readonly Item[], random: Random) => items[random(items.length || 1)];

/** Drops, repeats, moves or borrows a piece. */
export function rearranged<Piece>(pieces: readonly Piece[], random: Random, borrowed: readonly Piece[]) {
  const result = [...pieces];
  const place = () => random(result.length || 1);
  const kind = random(5);
  if (kind === 0) result.splice(place(), 1 + random(3));
  else if (kind === 1) result.splice(place(), 0, ...result.slice(place()).slice(0, 1 + random(3)));
  else if (kind === 2) result.splice(place(), 0, ...result.splice(place(), 1));
  else result.splice(place(), kind - 3, ...borrowed.slice(random(borrowed.length || 1)).slice(0, 1));
  return result;
}

const setByte: Mutation = (bytes, random) => {
  const copy = Buffer.from(bytes);
  const at = random(copy.length || 1);
  copy[at] = random(2) ? random(256) : copy[at] ^ (1 << random(8));
  return copy;
};

const truncate: Mutation = (bytes, random) => bytes.subarray(0, random(bytes.length || 1));

const splice: Mutation = (bytes, random, donor) =>
  Buffer.concat([
    truncate(bytes, random, donor),
    donor.subarray(random(donor.length)).subarray(0, random(64)),
    bytes.subarray(random(bytes.length || 1)),
  ]);

/** For any format. */
export const BYTE_MUTATIONS: readonly Mutation[] = [setByte, setByte, truncate, splice];

export const EDGE_WORDS = [
  0,
  1,
  2,
  3,
  8,
  16,
  33,
  64,
  255,
  0xffff,
  0x10000,
  0x3fffff,
  2 ** 31 - 1,
  2 ** 31,
  2 ** 32 - 1,
];
const OPCODES = INSTRUCTIONS.all().map(({ value }) => value);

/** The header counts as the first. */
function instructionsOf(bytes: Buffer) {
  const words: number[] = [];
  for (let at = 0; at + 4 <= bytes.length; at += 4) words.push(bytes.readUInt32LE(at));
  const pieces = [words.slice(0, HEADER_WORDS)];
  for (let at = HEADER_WORDS; at < words.length;) pieces.push(words.slice(at, (at += words[at] >>> 16 || 1)));
  return pieces;
}

function onInstructions(change: (pieces: number[][], random: Random, donor: Buffer) => number[][]): Mutation {
  return (bytes, random, donor) =>
    Buffer.from(new Uint32Array(Array<number>().concat(...change(instructionsOf(bytes), random, donor))).buffer);
}

/** Changes one instruction and keeps its word count right, so that the damage gets past the framing. */
function onInstruction(change: (words: number[], random: Random, bound: number) => void): Mutation {
  return onInstructions((pieces, random) => {
    const words = pieces.at(1 + random(pieces.length - 1 || 1));
    if (!words) return pieces;
    change(words, random, pieces[0][3] || 1);
    words[0] = words.length * 0x10000 + (words[0] & 0xffff);
    return pieces;
  });
}

const setId = onInstruction((words, random, bound) => (words[1 + random(words.length - 1 || 1)] = random(bound)));

export const WORD_MUTATIONS: readonly Mutation[] = [
  setId,
  setId,
  setId,
  onInstruction((words, random) => (words[random(words.length)] = pick(EDGE_WORDS, random))),
  onInstruction((words, random) => (words[0] = random(2) ? pick(OPCODES, random) : words[0] + random(7) - 3)),
  onInstruction((words, random, bound) => (random(2) && words.length > 1 ? words.pop() : words.push(random(bound)))),
  onInstructions(([header, ...rest], random, donor) => [header, ...rearranged(rest, random, instructionsOf(donor))]),
];

const EDGE_TOKENS = [
  ...String.raw`% %0 %4294967295 = " \ "\ ; ( ) , { } [ ] | ! !0 !65536 !0xffffffff -0 -1 0x 0x1p-9999 1e999 08`.split(
    ' ',
  ),
  ...'4294967296 18446744073709551616 nan Op OpUnknown OpUnknown(1,1) __proto__ constructor /* */ //'.split(' '),
  ...['\n', '\r', '\r\n', '\0', '\x1b[2J', '\ufeff', '\u2028', 'é', '9'.repeat(400)],
];

function onPieces(piece: RegExp, change: (pieces: string[], random: Random, donor: string[]) => string[]): Mutation {
  const split = (bytes: Buffer) => bytes.toString().match(piece) ?? [''];
  return (bytes, random, donor) => Buffer.from(change(split(bytes), random, split(donor)).join(''));
}

const TOKEN = /\S+\s*/g;

export const TEXT_MUTATIONS: readonly Mutation[] = [
  onPieces(/[^\n]*\n|[^\n]+/g, rearranged),
  onPieces(TOKEN, rearranged),
  onPieces(TOKEN, (tokens, random) =>
    tokens.toSpliced(random(tokens.length), random(2), pick(EDGE_TOKENS, random) + pick(['', ' '], random)),
  ),
  // Another token of the same sort keeps the syntax right.
  onPieces(TOKEN, (tokens, random) => {
    const at = random(tokens.length);
    const alike = tokens.filter((token) => token[0] === tokens[at][0]);
    return tokens.with(at, tokens[at].replace(/\S*/, pick(alike, random).trim()));
  }),
];
