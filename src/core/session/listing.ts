import { Op } from '../spirv/generated/enums';
import { INSTRUCTIONS } from '../spirv/grammar';
import { lineOf } from './block-rows';
import { NO_ROW, type Comparison } from './comparison';
import type { CodeToken, InstructionDetails, Line } from './models';
import type { Stage } from './stage';
import { diffTokens } from './token-diff';

const MAX_TOKENS = 500;
const MAX_TOKEN_LENGTH = 300;
/** A stand-in this near to a lost anchor keeps its own place on the screen. */
const NEARBY_ROWS = 12;

/** A brief line, for the graphs, has no result type and no `Op` prefix, and does not show old operands. */
export function lineAt(
  comparison: Comparison,
  row: number,
  form: 'full' | 'brief' = 'full',
  stage: Stage = comparison.stageAt(row),
): Line {
  const { before } = comparison;
  const uid = comparison.uidAt(row);
  const change = comparison.changeAt(row);
  const inst = stage.inst(uid);
  const op = stage.ir.op(inst);
  let tokens = stage.tokens(inst);
  if (change === 'changed' && stage !== before) tokens = diffTokens(before.tokens(before.inst(uid)), tokens);
  if (form === 'brief') tokens = abbreviated(tokens, INSTRUCTIONS.get(op)?.hasType ?? false);
  const isGone = !comparison.after.inst(uid);
  const origin = form === 'full' ? (comparison.origins?.[row] ?? 0) : 0;
  const tokensInA = (): CodeToken[] =>
    change === 'changed' ? tokens.filter(({ edit }) => edit !== 'new') : before.tokens(before.order.at(origin));
  return {
    uid,
    number: isGone ? 0 : stage.order.placeOf(inst),
    // In a block, the place that an instruction left must not look like the one that it took.
    change: isGone && form === 'brief' ? 'removed' : change,
    opens: op === Op.Function ? 'function' : op === Op.Label ? 'block' : undefined,
    tokens: fitToOneLine(tokens),
    inA: origin ? { number: origin, tokens: fitToOneLine(tokensInA()) } : undefined,
  };
}

export function abbreviated(all: CodeToken[], hasType: boolean): CodeToken[] {
  const tokens = all.filter(({ edit }) => edit !== 'old');
  const at = tokens.findIndex(({ kind }) => kind === 'opcode');
  const opcode = tokens[at];
  const operands = tokens.slice(at + 1 + Number(hasType));
  // An extended instruction is known by its own name, which follows that of its set.
  if (opcode.text === 'OpExtInst' && operands[1]?.kind === 'enumerant') {
    return [...tokens.slice(0, at), { ...operands[1], kind: 'opcode' }, ...operands.slice(2)];
  }
  return [...tokens.slice(0, at), { ...opcode, text: opcode.text.replace(/^Op/, '') }, ...operands];
}

/** Embedded source is one string of many lines, and a table one constant of thousands of operands. */
export function fitToOneLine(tokens: CodeToken[]): CodeToken[] {
  const shown = tokens.slice(0, MAX_TOKENS).map((token) => {
    if (token.kind !== 'string') return token;
    const text = token.text.length > MAX_TOKEN_LENGTH ? `${token.text.slice(0, MAX_TOKEN_LENGTH)}…"` : token.text;
    return { ...token, text: text.replace(/\r?\n/g, '↵') };
  });
  if (tokens.length > MAX_TOKENS) shown.push({ kind: 'enumerant', text: `… ${tokens.length - MAX_TOKENS} more` });
  return shown;
}

export function linesOf(comparison: Comparison, from: number, count: number): Line[] {
  const length = Math.max(0, Math.min(count, comparison.rowCount - from));
  return Array.from({ length }, (_, index) => lineAt(comparison, from + index));
}

export function detailsOf(comparison: Comparison, uid: number): InstructionDetails | null {
  const row = comparison.rowOf(uid);
  if (row === NO_ROW) return null;
  const stage = comparison.stageAt(row);
  const { ir } = stage;
  const inst = stage.inst(uid);
  const block = ir.blockOf(inst);
  const { after } = comparison;
  const kept = block && comparison.blockAt(row);
  return {
    line: lineAt(comparison, row),
    row,
    functionUid: stage.uidOf(ir.functionOf(inst)),
    blockUid: stage.uidOf(block),
    blockName: block ? stage.name(block) : '',
    keptBlockUid: after.uidOf(kept),
    keptBlockEnd: kept && after.ir.terminator(kept),
    keptBlockLine: kept ? lineOf(comparison, kept, row) : -1,
    userCount: ir.id(inst) ? new Set(ir.users(ir.id(inst))).size : undefined,
  };
}

/** The start of the hunk after or before a row, wrapping round at the ends. */
export function adjacentHunk(comparison: Comparison, row: number, direction: 'next' | 'previous'): number | undefined {
  const { hunks } = comparison;
  const start =
    direction === 'next'
      ? (hunks.find((hunk) => hunk > row) ?? hunks.at(0))
      : (hunks.findLast((hunk) => hunk < row) ?? hunks.at(-1));
  return start === undefined ? undefined : comparison.uidAt(start);
}

/**
 * Where a row of one listing is in another. If its instruction is not there, its nearest neighbour stands in. The
 * comparison of a step ends with the next, so the two are asked for in turn.
 */
export function correspondingRow(sourceOf: () => Comparison, row: number, targetOf: () => Comparison): number {
  for (let near = 0, far = NEARBY_ROWS; ; near = far, far *= 16) {
    const source = sourceOf();
    if (near >= source.rowCount) return 0;
    const neighbours: [offset: number, uid: number][] = [];
    for (let distance = near; distance < Math.min(far, source.rowCount); distance++)
      for (const offset of [-distance, distance]) neighbours.push([offset, source.uidAt(row + offset)]);
    const target = targetOf();
    for (const [offset, uid] of neighbours) {
      const found = target.rowOf(uid);
      if (found !== NO_ROW) return Math.abs(offset) <= NEARBY_ROWS ? Math.max(0, found - offset) : found;
    }
  }
}
