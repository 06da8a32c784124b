import { Op } from '../../../spirv/generated/enums';
import { NO_CAUSE, type Propagation } from '../../../analysis/flow/propagation';
import { Role, type Value } from '../../../analysis/flow/values';
import type { Places } from './places';
import type { Step } from '../model/types';
import type { Divergence } from '../../../analysis/uniformity/divergence';

/** Whole chains would make a report quadratic. */
const SHORT_CHAIN = 12;

/** The values from a state back to its source. A chain longer than `limit` skips to the source. */
function causesOf(
  { causes, sources, contexts }: Propagation,
  start: number,
  limit: number,
): { values: Value[]; isCut: boolean } {
  const values: Value[] = [];
  let state = start;
  for (; causes[state] !== NO_CAUSE && values.length < limit; state = causes[state])
    values.push(contexts.occurrence(state).value);
  return { values: [...values, contexts.occurrence(sources[start]).value], isCut: state !== sources[start] };
}

/** Why a state varies: from it back to the cause. */
export function divergenceChain(divergence: Divergence, places: Places, start: number, limit = SHORT_CHAIN): Step[] {
  const { values, isCut } = causesOf(divergence, start, limit);
  const source = values.pop()!;
  const steps: Step[] = [];
  values.forEach((value, i) => {
    const note = noteOf(places, value, values.at(i + 1));
    const place = note && places.ofValue(value);
    if (place && place.uid !== steps.at(-1)?.place.uid) steps.push({ place, note });
  });
  const { note } = divergence.origins.of(source)[0];
  return [...steps, { place: places.ofValue(source), note: isCut ? `further back, ${note}` : note }];
}

function noteOf({ ir }: Places, value: Value, cause: Value | undefined): string | undefined {
  const isBranch = ({ inst }: Value): boolean => ir.op(inst) === Op.BranchConditional || ir.op(inst) === Op.Switch;
  if (isBranch(value)) return 'branches on it';
  if (cause && isBranch(cause)) {
    return value.role === Role.Phi
      ? 'depends on the way taken at the branch'
      : 'uses a value from a loop that is left at different times';
  }
  switch (value.role) {
    case Role.Argument:
      return 'passes it to a function';
    case Role.Result:
      return 'gets it from a function';
    case Role.Written:
      return 'stores it';
    case Role.Instruction:
      return ir.op(value.inst) === Op.Load
        ? value.cell
          ? 'loads it'
          : 'loads from an address that depends on it'
        : 'is computed from it';
    default:
      return undefined;
  }
}
