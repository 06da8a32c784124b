import { isExecutable, nextExecutable } from '../../../core/exec/traces/executable';
import type { TraceReader, Value } from '../../../core/exec/traces/reader';
import { NO_ID, type Inst } from '../../../core/ir/handles';
import { abbreviated, fitToOneLine } from '../../../core/session/listing';
import type { CodeToken } from '../../../core/session/models';
import type { Stage } from '../../../core/session/stage';
import { Op } from '../../../core/spirv/generated/enums';
import { canStopOn } from '../../../core/tools/debugger/moves';
import { cached } from '../../platform/cached';
import type { ListingRow, Progress, SourceMargin } from './models';
import type { OpenTrace } from './traces';

const BRIEF_LENGTH = 26;
const MAX_TEXT_LENGTH = 200;
const MAX_JUDGED_SCALARS = 256;

/** For the instructions that have no result, the operand that tells what they did. */
const TELLING_OPERANDS: Readonly<Partial<Record<Op, number>>> = {
  [Op.Store]: 1,
  [Op.AtomicStore]: 3,
  [Op.ImageWrite]: 2,
  [Op.BranchConditional]: 0,
  [Op.Switch]: 0,
};

const listings = new WeakMap<Stage, Inst[]>();
const hottest = new WeakMap<object, number>();

/** The functions, and of their instructions those that run. */
export function listedInstructions(stage: Stage): readonly Inst[] {
  const { ir } = stage;
  return cached(listings, stage, () =>
    ir.instructions().filter((inst) => ir.op(inst) === Op.Function || isExecutable(ir, inst)),
  );
}

/** Without its type. */
export function briefTokens({ stage }: OpenTrace, inst: Inst): CodeToken[] {
  return fitToOneLine(abbreviated(stage.tokens(inst), stage.ir.type(inst) !== NO_ID));
}

export function listingOf(open: OpenTrace, from: number, count: number): ListingRow[] {
  const { stage, source } = open;
  return listedInstructions(stage)
    .slice(from, from + count)
    .map((inst) => {
      const op = stage.ir.op(inst);
      const opens = op === Op.Function ? 'function' : op === Op.Label ? 'block' : undefined;
      return {
        uid: inst,
        number: stage.order.placeOf(inst),
        opens,
        tokens: briefTokens(open, inst),
        source: source.placeOf(inst),
      };
    });
}

/** Leaves out the instructions that have not run yet. */
export function progressOf({ stage, reader }: OpenTrace, position: number, uids: readonly number[]): Progress[] {
  return uids.flatMap((uid): Progress[] => {
    const inst = stage.inst(uid);
    const executions = reader.executionsOf(inst, position);
    const count = executions.length;
    if (count === 0) return [];
    if (stage.ir.op(inst) === Op.Label) {
      const heat = Math.log(1 + count) / Math.log(Math.max(8, 1 + mostExecutionsIn(reader)));
      return [{ uid, count, heat, exits: exitsOf(reader, inst, position) }];
    }
    const value = tellingValue(reader, executions[count - 1], position);
    if (!value) return [{ uid, count }];
    const text = reader.textOf(value);
    const flaws = Array.from(
      { length: Math.min(value.count, MAX_JUDGED_SCALARS) },
      (_, i) => reader.scalarOf(value, i).flaw,
    );
    return [{ uid, count, text: clipped(text), brief: clipped(briefOf(text)), flaw: flaws.find(Boolean) }];
  });
}

function clipped(text: string): string {
  return text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text;
}

/** So that all of a vector fits beside its instruction. The sign says that digits are missing. */
function briefOf(text: string): string {
  if (text.length <= BRIEF_LENGTH) return text;
  const rounded = text.replace(/(?<=[ ([{-])\d+\.\d+(e[+-]\d+)?/g, (number) =>
    String(Number(Number(number).toPrecision(3))),
  );
  return rounded.length < text.length - 1 ? `≈${rounded}` : text;
}

/** How often each line of a file has begun to run. */
export function lineCountsOf(
  { reader, source, lineStarts }: OpenTrace,
  position: number,
  file: number,
): [line: number, count: number][] {
  const counts = new Map<number, number>();
  for (let at = lineStarts.indexOf(1); at >= 0 && at <= position; at = lineStarts.indexOf(1, at + 1)) {
    const place = source.placeOf(reader.instAt(at))!;
    if (place.file === file) counts.set(place.line, (counts.get(place.line) ?? 0) + 1);
  }
  return [...counts];
}

export function marginOf({ stage, source }: OpenTrace, file: number, uids: readonly number[]): SourceMargin {
  const stoppable = [...source.linesOf(file).keys()].filter((line) => canStopOn(stage.ir, source, { file, line }));
  const marked = uids.flatMap((uid) => {
    const inst = nextExecutable(stage.ir, stage.inst(uid));
    const place = source.placeOf(inst) ?? source.placeNear(inst);
    return place?.file === file ? { line: place.line, uid } : [];
  });
  return { stoppable: stoppable.sort((a, b) => a - b), marked };
}

function tellingValue(reader: TraceReader, latest: number, position: number): Value | undefined {
  const op = reader.opAt(latest);
  const operand = TELLING_OPERANDS[op];
  if (operand !== undefined) return reader.operandAt(latest, operand);
  if (op === Op.Variable) return undefined;
  if (op !== Op.FunctionCall) return reader.resultAt(latest);
  const returned = reader.valueOf(reader.ir.id(reader.instAt(latest)), position);
  return returned && returned.position > latest ? returned : undefined;
}

function mostExecutionsIn(reader: TraceReader): number {
  const { ir } = reader;
  return cached(hottest, reader.trace, () =>
    ir.instructions().reduce((most, inst) => Math.max(most, reader.executionsOf(inst).length), 0),
  );
}

function exitsOf(reader: TraceReader, label: Inst, position: number): Progress['exits'] {
  const { ir } = reader;
  const counts = new Map<Inst, number>();
  for (const branch of reader.executionsOf(ir.terminator(ir.id(label)), position - 1)) {
    const next = reader.instAt(branch + 1);
    counts.set(next, (counts.get(next) ?? 0) + 1);
  }
  return [...counts].filter(([next]) => ir.op(next) === Op.Label);
}
