import type { Id, Inst } from '../../../core/ir/handles';
import { Section } from '../../../core/ir/sections';
import type { Comparison } from '../../../core/session/comparison';
import { lineAt } from '../../../core/session/listing';
import type { Line } from '../../../core/session/models';
import type { Stage } from '../../../core/session/stage';
import { Op } from '../../../core/spirv/generated/enums';
import { cached } from '../../platform/cached';

const MAX_RESULTS = 100;
const SOURCE_LINE = /^(.*):(\d+)$/;

export interface SearchResult {
  readonly line: Line;
  readonly functionUid: number;
}

export interface SearchResults {
  readonly total: number;
  /** The best few. */
  readonly results: readonly SearchResult[];
  /** Why nothing was found, if the text is not to blame. */
  readonly hint?: string;
}

export interface SearchRequest {
  readonly text: string;
  /** Among equal matches, those in this function come first. */
  readonly functionUid: number;
}

/** The lower, the better. */
const Rank = { Exact: 0, ExactOpcode: 1, Start: 2, Part: 3, PartOfOpcode: 4, None: 5 };

/** Gives an instruction's rank. */
type Matcher = (inst: Inst) => number;

/** Finds instructions by id, name, opcode or source line, those that the pass removed among them. */
export function search(comparison: Comparison, input: Stage, { text, functionUid }: SearchRequest): SearchResults {
  const wanted = text.trim().toLowerCase();
  const place = SOURCE_LINE.exec(wanted);
  const matchers = new Map<Stage, Matcher>();
  const matcherFor = (stage: Stage): Matcher =>
    place ? lineMatcher(stage, input, place[1], Number(place[2])) : wordMatcher(stage, wanted);

  const rowsByOrder = Array.from({ length: 2 * Rank.None }, (): number[] => []);
  for (let row = 0; row < comparison.rowCount && /[^%]/.test(wanted); row++) {
    const stage = comparison.stageAt(row);
    const rank = cached(matchers, stage, () => matcherFor(stage))(stage.inst(comparison.uidAt(row)));
    if (rank !== Rank.None) rowsByOrder[2 * rank + Number(functionAt(comparison, row) !== functionUid)].push(row);
  }
  const rows = rowsByOrder.flat();
  const results = rows
    .slice(0, MAX_RESULTS)
    .map((row) => ({ line: lineAt(comparison, row), functionUid: functionAt(comparison, row) }));
  const lacksLines = place !== null && input.sourceMap(input).files.all.length === 0;
  return { total: rows.length, results, hint: lacksLines ? 'The module has no line information.' : undefined };
}

function functionAt(comparison: Comparison, row: number): number {
  const stage = comparison.stageAt(row);
  return stage.uidOf(stage.ir.functionOf(stage.inst(comparison.uidAt(row))));
}

/** Any part of a file's path names it. */
function lineMatcher(stage: Stage, input: Stage, path: string, line: number): Matcher {
  const map = stage.sourceMap(input);
  const plain = (name: string): string => name.toLowerCase().replaceAll('\\', '/');
  const found = new Set(
    map.files.all.flatMap(({ name }, file) =>
      plain(name).includes(plain(path)) ? map.instructionsAt({ file, line }) : [],
    ),
  );
  return (inst) => (found.has(inst) ? Rank.Exact : Rank.None);
}

/** With a `%`, the word is an id or a name. Without, it may be an opcode too. */
function wordMatcher(stage: Stage, text: string): Matcher {
  const { ir } = stage;
  const word = text.replace(/^%/, '');
  const number = /^\d+$/.test(word) ? Number(word) : undefined;
  const rankName = (name: string): number => {
    const at = name.toLowerCase().indexOf(word);
    return at < 0 ? Rank.None : at > 0 ? Rank.Part : name.length === word.length ? Rank.Exact : Rank.Start;
  };

  // The listing spells names with letters and digits alone, and does not show those of members.
  const declared = new Map<Id, number>();
  for (const inst of ir.section(Section.Names)) {
    const [id, name] = [ir.arg(inst, 0), ir.string(inst, ir.op(inst) === Op.MemberName ? 2 : 1)];
    declared.set(id, Math.min(declared.get(id) ?? Rank.None, rankName(name)));
  }
  const rankId = (id: Id): number => {
    if (number !== undefined) return id === number ? Rank.Exact : Rank.None;
    return Math.min(declared.get(id) ?? Rank.None, rankName(stage.name(id).slice(1)));
  };

  const opcodes = new Map<number, number>();
  const rankOpcode = (inst: Inst): number => {
    const isExtended = ir.op(inst) === Op.ExtInst;
    const key = isExtended ? -(ir.arg(inst, 0) * 2 ** 16 + ir.literal(inst, 1)) : ir.op(inst);
    return cached(opcodes, key, () => {
      const tokens = stage.tokens(inst);
      const opcode = tokens.find(({ kind }) => kind === 'opcode')!.text;
      const extended = isExtended ? tokens.find(({ kind }) => kind === 'enumerant')?.text : undefined;
      const ranks = [opcode, opcode.replace(/^Op/, ''), extended ?? ''].map(rankName);
      return ranks.includes(Rank.Exact)
        ? Rank.ExactOpcode
        : Math.min(...ranks) < Rank.None
          ? Rank.PartOfOpcode
          : Rank.None;
    });
  };
  const mayBeOpcode = word === text && number === undefined;
  return (inst) => Math.min(ir.id(inst) ? rankId(ir.id(inst)) : Rank.None, mayBeOpcode ? rankOpcode(inst) : Rank.None);
}
