// A run in decompiled source. It stops on a line when the line has been computed, so all its values can be shown.
import { nameWith } from '../../../core/exec/traces/reader';
import { isExecutable, nextExecutable } from '../../../core/exec/traces/executable';
import { NO_INST, type Func, type Inst } from '../../../core/ir/handles';
import type { Module } from '../../../core/ir/module';
import { isPointerType } from '../../../core/ir/types';
import type { Stage } from '../../../core/session/stage';
import { Op } from '../../../core/spirv/generated/enums';
import { isMerge, isVariable } from '../../../core/spirv/opcodes';
import type { SourcePart } from '../../../core/tools/decompile/text/model';
import type { ValueRow } from '../../../core/tools/debugger/outcome';
import { memoryBetween, rowOf } from '../../../core/tools/debugger/variables';
import { cached } from '../../platform/cached';
import { expressionText } from '../../sessions/decompiled/expressions';
import { linkedTokens, sourceOfStage } from '../../sessions/decompiled/stage-source';
import type { DecompiledRow, Page } from './models';
import type { OpenTrace } from './traces';

const MAX_HOVER_ROWS = 12;
/** They run elsewhere than their text stands. */
const PLACELESS = [Op.Label, Op.Phi, Op.Variable, Op.FunctionParameter];

const knownStops = new WeakMap<SourcePart, Inst[]>();
const knownStarts = new WeakMap<object, Uint8Array>();

/** The instructions that run as part of a line, in the module's order. */
function instructionsOn(stage: Stage, part: SourcePart, index: number): Inst[] {
  const { ir } = stage;
  const line = part.lines[index];
  const shown = new Set([line.inst, ...line.tokens().map(({ inst }) => inst)]);
  const own = [...shown]
    .filter((inst) => inst && part.lineOf(inst) === index)
    .map((inst) => (isMerge(ir.op(inst)) ? nextExecutable(ir, inst) : inst));
  return stage.inFileOrder(new Set(own.filter((inst) => isExecutable(ir, inst) && !PLACELESS.includes(ir.op(inst)))));
}

/** By line, its decision if it makes one, or else its last instruction. NO_INST if it runs none. */
function stopsOf(stage: Stage, part: SourcePart): readonly Inst[] {
  const isDecision = (inst: Inst): boolean => [Op.BranchConditional, Op.Switch].includes(stage.ir.op(inst));
  return cached(knownStops, part, () =>
    part.lines.map((_, index) => {
      const own = instructionsOn(stage, part, index);
      return (
        (/^(for|while)\b/.test(part.lines[index].text) ? own.findLast(isDecision) : undefined) ?? own.at(-1) ?? NO_INST
      );
    }),
  );
}

/** Marks the positions at which a step by lines stops. A call is one, so that it can be stepped into. */
export function decompiledStopsOf({ stage, reader }: OpenTrace): Uint8Array {
  return cached(knownStarts, reader.trace, (): Uint8Array => {
    const byFunction = new Map<Func, Set<Inst>>();
    return new Uint8Array(reader.length).map((_, position) => {
      const inst = reader.instAt(position);
      const func = stage.ir.functionOf(inst);
      const stops = cached(byFunction, func, () => new Set(stopsOf(stage, sourceOfStage(stage).part(func))));
      return Number(stops.has(inst) || stage.ir.op(inst) === Op.FunctionCall);
    });
  });
}

/** Those of the functions: the declarations do not run. */
function functionParts(stage: Stage): SourcePart[] {
  const source = sourceOfStage(stage);
  return source.parts().flatMap((func) => (func ? source.part(func) : []));
}

export function decompiledRows({ stage }: OpenTrace, from: number, count: number): DecompiledRow[] {
  const rows: DecompiledRow[] = [];
  let start = 0;
  for (const part of functionParts(stage)) {
    for (let index = Math.max(0, from - start); index < part.lines.length && rows.length < count; index++) {
      const line = part.lines[index];
      rows.push({
        number: start + index + 1,
        depth: line.depth,
        tokens: linkedTokens(line.tokens()),
        isFirst: index === 0,
        stop: stopsOf(stage, part)[index],
        uids: instructionsOn(stage, part, index),
      });
    }
    start += part.lines.length;
  }
  return rows;
}

/** The row of an instruction, and how many there are. */
export function decompiledPlace({ stage }: OpenTrace, uid: number): { row: number; rowCount: number } {
  const inst = stage.inst(uid);
  const place = { row: -1, rowCount: 0 };
  for (const part of functionParts(stage)) {
    if (part.func === stage.ir.functionOf(inst)) {
      const asStop = stopsOf(stage, part).indexOf(inst);
      place.row = place.rowCount + (asStop < 0 ? part.lineOf(inst) : asStop);
    }
    place.rowCount += part.lines.length;
  }
  return place;
}

/** What a token stands for at a position: what a variable holds, or the latest value of a name or an operation. */
export function tokenValues(
  { stage, reader }: OpenTrace,
  position: number,
  token: { uid: number; def: number; text: string },
): Page<ValueRow> {
  const { ir } = stage;
  const def = stage.inst(token.def);
  if (isVariable(ir.op(def))) {
    const held = memoryBetween(reader, 0, position, (variable) => variable === ir.id(def));
    const nameOf = (root: string): string => (ir.functionOf(def) || root.startsWith('%') ? token.text : root);
    const rows = held.map(({ place, scalars }) => ({ name: nameWith(nameOf(place.root), place.path), scalars }));
    return { rows: rows.slice(0, MAX_HOVER_ROWS), count: rows.length };
  }
  const isValue = ir.type(def) && ir.op(def) !== Op.Function && !isPointerType(ir, ir.type(def));
  const inst = isValue ? def : readerOf(ir, stage.inst(token.uid));
  const latest = reader.latestOf(inst, position);
  const value =
    ir.op(inst) === Op.Store
      ? latest >= 0 && reader.operandAt(latest, 1)
      : ir.id(inst) && reader.valueOf(ir.id(inst), position);
  if (!value || value.count === 0) return { rows: [], count: 0 };
  return { rows: [rowOf(reader, isValue ? token.text : (expressionText(stage, inst) ?? token.text), value)], count: 1 };
}

/** For a pointer that is used once, the load or the store that it leads to. Any other instruction stands for itself. */
function readerOf(ir: Module, start: Inst): Inst {
  let inst = start;
  while ([Op.AccessChain, Op.InBoundsAccessChain].includes(ir.op(inst))) {
    const users = ir.users(ir.id(inst));
    if (users.length !== 1 || users[0] === start) return NO_INST;
    inst = users[0];
  }
  return inst;
}
