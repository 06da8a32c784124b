import { inFrame, MEMORY, NotCompiled, type Atom, type Code, type Kind } from './code';
import type { Piece } from './pieces';

const NAME = /\b[fio]\d+\b/g;
const MAX_WORDS = 2 ** 24;

type RunPiece = (lane: number) => number;

export interface Linked {
  /** By id. */
  readonly pieces: readonly RunPiece[];
  readonly words: Int32Array;
  /** Of the memory that the lanes share. */
  readonly clear: () => void;
}

/** V8 compiles typed arrays into a function as constants only while no other closure shares its source. */
let programs = 0;

/** A name that one piece mentions is its local. One that several do lives in the lane's frame. */
function placeNames(code: Code, pieces: readonly Piece[]): Map<Atom, string> {
  const owners = new Map<Atom, Piece>();
  const cells = new Map<Atom, string>();
  for (const piece of pieces) {
    for (const name of piece.body.match(NAME) ?? []) {
      if (!owners.has(name)) owners.set(name, piece);
      else if (owners.get(name) !== piece && !cells.has(name))
        cells.set(name, `${MEMORY[name[0] as Kind]}[${inFrame(code.allocate(1))}]`);
    }
  }
  return cells;
}

/** Lanes that never wait for each other take turns in one frame. */
export function link(
  code: Code,
  pieces: readonly Piece[],
  frames: number,
  globals: Readonly<Record<string, unknown>>,
): Linked {
  const cells = placeNames(code, pieces);
  const size = code.sharedWords + frames * code.frameWords;
  if (!(size <= MAX_WORDS)) throw new NotCompiled('its variables are too large');
  const functions = pieces.map(({ id, body }) => {
    const locals = new Set(['t', 'u']);
    const text = body.replace(NAME, (name) => cells.get(name) ?? (locals.add(name), name));
    const start = `function p${id}(l){var ${[...locals].join()}`;
    return frames > 1 ? `${start},b=l*${code.frameWords};\n${text}}` : `${start};\n${text.replace(/\bb\+/g, '')}}`;
  });
  const source = [
    `'use strict';// ${++programs}`,
    ...code.constants.map((_, i) => `const k${i}=K[${i}];`),
    ...functions,
    ...pieces.map(({ id }) => `P[${id}]=p${id};`),
  ].join('\n');

  const words = new Int32Array(size);
  const floats = new Float64Array(size);
  const objects = source.includes('O[') ? new Array<unknown>(words.length).fill(0n) : [];
  const table = new Array<RunPiece>(pieces.reduce((most, { id }) => Math.max(most, id + 1), 0));
  const drive = (first: number, lane: number): number => {
    let next = first;
    while (next > 0) next = table[next](lane);
    return next;
  };
  const scope = {
    ...globals,
    drive,
    K: code.constants,
    P: table,
    I: words,
    F: floats,
    O: objects,
  };
  // eslint-disable-next-line @typescript-eslint/no-implied-eval -- see code.ts for what the source can hold
  (new Function(...Object.keys(scope), source) as (...values: unknown[]) => void)(...Object.values(scope));
  const clear = (): void => {
    words.fill(0, 0, code.sharedWords);
    floats.fill(0, 0, code.sharedWords);
    objects.fill(0n, 0, code.sharedWords);
  };
  return { pieces: table, words, clear };
}
