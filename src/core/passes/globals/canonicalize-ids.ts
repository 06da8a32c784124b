import { mixHash } from '../../base/hash';
import { DEFAULT_MAX_ID_BOUND } from '../../base/limits';
import { NO_INST, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { Op } from '../../spirv/generated/enums';
import type { Pass } from '../utils/pass';

const CANONICALIZE: Rule = {
  name: 'canonicalize-ids',
  reason: 'Each id now follows from what it names, as in any other module. The bound goes from {#1} to {#2}.',
};

/** Over how many ids the declarations and the code are spread, unless a module has too many. Together they fit two bytes. */
const GLOBAL_RANGE = 2 ** 12;
const LOCAL_RANGE = 2 ** 15;

export const canonicalizeIds: Pass = {
  name: 'canonicalize-ids',
  description: 'Gives like code like ids in every module, so that an archive of shaders compresses better.',
  renumbersIds: true,
  run({ ir, editor }) {
    const newIds = canonicalIdsOf(ir);
    const bound = newIds.reduce((highest, id) => Math.max(highest, id), 0) + 1;
    editor.step(CANONICALIZE, ir.next(NO_INST), ir.bound, bound);
    editor.setBound(Math.max(bound, ir.bound));
    if (newIds.some((id, old) => id !== 0 && id !== old)) editor.renumber(newIds);
    editor.setBound(bound);
  },
};

/**
 * A declaration is placed by all that it is made of. Code is placed by its opcode and type alone, and counts up from
 * there: an edit then moves only the later ids of its own kind. Names, operands and neighbours compress worse.
 */
function canonicalIdsOf(ir: Module): Int32Array {
  const definitions = ir.instructions().filter((inst) => ir.id(inst));
  const isLocal = (inst: Inst): boolean => ir.functionOf(inst) !== 0 && ir.op(inst) !== Op.Function;
  const [globals, locals] = [definitions.filter((inst) => !isLocal(inst)), definitions.filter(isLocal)];
  const widest = Math.max(1, Math.floor((DEFAULT_MAX_ID_BOUND - definitions.length) / 2) - 1);
  const rangeFor = ({ length }: readonly Inst[], least: number): number =>
    Math.min(widest, Math.max(least, 2 ** Math.ceil(Math.log2(length * 2))));
  const [globalRange, localRange] = [rangeFor(globals, GLOBAL_RANGE), rangeFor(locals, LOCAL_RANGE)];

  const free = new FreeIds(globalRange + localRange + definitions.length + 1);
  const hashes = new Int32Array(ir.bound);
  const newIds = new Int32Array(ir.bound);
  const kindOf = (inst: Inst): number => mixHash(ir.op(inst), hashes[ir.type(inst)]);
  for (const inst of globals) {
    const parts = ir.args(inst).map((word, i) => (ir.isIdArg(inst, i) ? hashes[word] : word));
    const hash = (hashes[ir.id(inst)] = parts.reduce(mixHash, kindOf(inst)));
    newIds[ir.id(inst)] = free.take(1 + (hash % globalRange));
  }
  for (const inst of locals) newIds[ir.id(inst)] = free.take(1 + globalRange + (kindOf(inst) % localRange));
  return newIds;
}

class FreeIds {
  /** For an id that is taken, a later one before which none is free. Otherwise 0. */
  private readonly onward: Int32Array;

  constructor(limit: number) {
    this.onward = new Int32Array(limit + 1);
  }

  /** The first free id from `wanted` on. */
  take(wanted: number): number {
    const { onward } = this;
    let id = wanted;
    while (onward[id]) id = onward[id] = onward[onward[id]] || onward[id];
    onward[id] = id + 1;
    return id;
  }
}
