import type { Inst } from '../../../../core/ir/handles';
import type { SourceLine, SourcePart, SourceToken } from '../../../../core/tools/decompile/text/model';
import type { Parts } from './listing';

type Names = ReadonlyMap<Inst, string>;

function isName({ kind, def }: SourceToken): boolean {
  return def !== 0 && kind === 'name';
}

/** By the instruction that defines it. One that has several names gets an empty one. */
function namesIn(part: SourcePart | undefined): Names {
  const names = new Map<Inst, string>();
  for (const line of part?.lines ?? []) {
    for (const { def, text } of line.tokens().filter(isName))
      names.set(def, (names.get(def) ?? text) === text ? text : '');
  }
  return names;
}

/** A name that would then stand for two things is not taken over. */
function renamings(ofA: Names, ofB: Names, taken: Set<string>): Names {
  const renamed = new Map<Inst, string>();
  for (const [def, own] of ofB) {
    const name = ofA.get(def);
    if (!own || !name || taken.has(name)) continue;
    renamed.set(def, name);
    taken.add(name);
  }
  return renamed;
}

function renamed(part: SourcePart, names: Names): SourcePart {
  if (names.size === 0) return part;
  const rename = (token: SourceToken): SourceToken =>
    isName(token) ? { ...token, text: names.get(token.def) ?? token.text } : token;
  const lines = part.lines.map((line): SourceLine => {
    const tokens = (): SourceToken[] => line.tokens().map(rename);
    const text = tokens().reduce((joined, token) => joined + token.text, '');
    return { depth: line.depth, inst: line.inst, foldLength: line.foldLength, text, tokens };
  });
  return { func: part.func, lines, lineOf: (inst) => part.lineOf(inst) };
}

/** The source of B, in which whatever has a counterpart in A is called as it is there. */
export function withNamesOf(a: Parts, b: Parts): Parts {
  const [globalsOfA, globalsOfB] = [namesIn(a.get(0)), namesIn(b.get(0))];
  const ownNames = new Map([...b].map(([key, part]) => [key, namesIn(part)]));
  const everyName = new Set([...ownNames.values()].flatMap((names) => [...names.values()]));
  const globals = renamings(globalsOfA, globalsOfB, everyName);
  const parts = [...b].map(([key, part]): [number, SourcePart] => {
    const own = ownNames.get(key)!;
    const locals = new Map([...own].filter(([def]) => !globalsOfB.has(def)));
    const taken = new Set([...own.values(), ...globalsOfB.values(), ...globals.values()]);
    return [key, renamed(part, new Map([...globals, ...renamings(namesIn(a.get(key)), locals, taken)]))];
  });
  return new Map(parts);
}
