import {
  confinedAccessesOf,
  initializerOf,
  localVariablesOf,
  type ConfinedAccesses,
} from '../../analysis/variable-accesses';
import { MAX_INSTRUCTION_WORDS } from '../../base/limits';
import { integerValue } from '../../ir/constants';
import type { Editor } from '../../ir/editor';
import { NO_INST, type Id, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { elementCountOf, isStorageOnlyType, pointeeOf } from '../../ir/types';
import { Op } from '../../spirv/generated/enums';
import { isPlainAccessChain } from '../../spirv/opcodes';
import type { Pass } from '../utils/pass';
import { scalarCountsOf } from '../utils/scalar-counts';
import { holdsVariablePointer } from './local-access-chains';
import { hasKnownParts, isPointerCopy, splitVariable } from './split-variable';

const SPLIT: Rule = {
  name: 'split-variable',
  reason: 'Every access to {0} names a fixed member or the whole, so each member in use becomes a variable of its own.',
};
const ESCAPES: Rule = {
  name: 'aggregate-escapes',
  reason: '{0} is not split, because {1} needs it as it lies in memory.',
};
const DYNAMIC_INDEX: Rule = {
  name: 'dynamic-index',
  reason: '{0} is not split, because {1} picks an element at run time.',
};
const OUT_OF_RANGE: Rule = { name: 'index-out-of-range', reason: '{0} is not split, because {1} points outside it.' };
const OPEN_LENGTH: Rule = {
  name: 'length-not-fixed',
  reason: '{0} is not split, because the length of {1} can be specialized.',
};
const OVER_LIMIT: Rule = {
  name: 'over-size-limit',
  reason: '{0} is not split: it has {#1} members, and the limit is {#2}.',
};
const OPAQUE_VALUE: Rule = {
  name: 'value-not-divisible',
  reason: '{0} is not split, because {1} cannot be taken apart.',
};
const NEEDED_WHOLE: Rule = {
  name: 'needed-whole',
  reason: '{0} is not split: it is large, and {1} needs all of it in one value.',
};

/** Up to this many scalars, a variable is split even if that only takes it apart and puts it together again. */
const SMALL_AGGREGATE = 256;

export const scalarReplacement: Pass = {
  name: 'scalar-replacement',
  description:
    'Splits local structs and arrays of up to N members into a variable per member. 0, the default, is no limit.',
  parameter: {
    placeholder: 'N',
    isRequired: false,
    complaint: (argument) => (/^\d+$/.test(argument) ? undefined : `needs a whole number, not "${argument}"`),
  },
  run({ ir, editor, argument }) {
    const limits = { members: Number(argument ?? 0) || Infinity, scalarCounts: scalarCountsOf(ir) };
    for (const func of ir.definedFunctions()) {
      const pending = new Set(localVariablesOf(ir, func));
      for (const variable of pending) {
        pending.delete(variable);
        for (const affected of trySplit(editor, variable, limits)) pending.add(affected);
      }
    }
  },
};

interface Limits {
  readonly members: number;
  readonly scalarCounts: Float64Array;
}

/** Returns the variables that deserve a look now: the pieces, and those that were copied into this one. */
function trySplit(editor: Editor, variable: Id, limits: Limits): Id[] {
  const { ir } = editor;
  const type = pointeeOf(ir, ir.typeOf(variable));
  if (ir.opOf(type) !== Op.TypeStruct && ir.opOf(type) !== Op.TypeArray) return [];
  const decline = (rule: Rule, second: number, third = 0): Id[] => {
    editor.remark(rule, ir.def(variable), second, third);
    return [];
  };
  const count = elementCountOf(ir, type);
  if (count === undefined) return decline(OPEN_LENGTH, ir.def(type));
  if (count > limits.members) return decline(OVER_LIMIT, count, limits.members);
  const accesses = confinedAccessesOf(ir, variable);
  if (accesses.obstacle) return decline(ESCAPES, accesses.obstacle);
  if (isStorageOnlyType(ir, type) || (holdsVariablePointer(ir, type) && mayMoveWhole(ir, variable)))
    return decline(OPAQUE_VALUE, ir.def(type));
  const initializer = initializerOf(ir, variable);
  if (initializer && !hasKnownParts(ir, initializer)) return decline(OPAQUE_VALUE, ir.def(initializer));

  const { members, neededWhole, sources, obstacle } = demandOn(ir, accesses, count);
  if (obstacle) return decline(...obstacle);
  const isSparse = ir.opOf(type) === Op.TypeArray ? members.size * 2 < count : members.size === 0;
  const isTooLarge = count + 3 > MAX_INSTRUCTION_WORDS || (isSparse && limits.scalarCounts[type] > SMALL_AGGREGATE);
  if (neededWhole && isTooLarge) return decline(NEEDED_WHOLE, neededWhole);

  const wanted = neededWhole ? Array.from({ length: count }, (_, i) => i) : [...members].sort((a, b) => a - b);
  editor.step(SPLIT, ir.def(variable));
  return [...splitVariable(editor, accesses, wanted), ...sources];
}

function mayMoveWhole(ir: Module, variable: Id): boolean {
  return ir.hasUsers(variable, (user) => !isPlainAccessChain(ir.op(user)) || isPointerCopy(ir, user));
}

interface Demand {
  /** Those that are pointed to, or extracted from a load of the whole. */
  readonly members: Set<number>;
  /** An instruction that reads all members, if there is one. */
  neededWhole: Inst;
  /** The local variables whose whole value is stored into this one. */
  readonly sources: Id[];
  obstacle?: [Rule, Inst];
}

function demandOn(ir: Module, { variable }: ConfinedAccesses, count: number): Demand {
  const demand: Demand = { members: new Set(), neededWhole: NO_INST, sources: [] };
  const addSource = (pointer: Id): void => {
    if (ir.opOf(pointer) === Op.Variable && ir.functionOf(ir.def(pointer))) demand.sources.push(pointer);
  };
  const wholePointers = [variable];
  for (const pointer of wholePointers) {
    for (const user of ir.users(pointer)) {
      const op = ir.op(user);
      if (isPointerCopy(ir, user)) {
        wholePointers.push(ir.id(user));
      } else if (op === Op.Load) {
        for (const reader of ir.users(ir.id(user))) {
          if (ir.op(reader) === Op.CompositeExtract) demand.members.add(ir.literal(reader, 1));
          else demand.neededWhole = reader;
        }
      } else if (op === Op.Store) {
        const value = ir.def(ir.arg(user, 1));
        // Relaxed validation lets a store change the type of a struct.
        if (ir.type(value) !== pointeeOf(ir, ir.typeOf(variable))) demand.obstacle = [ESCAPES, user];
        if (ir.op(value) === Op.Load) addSource(ir.arg(value, 0));
      } else if (op === Op.CopyMemory) {
        if (ir.arg(user, 1) === pointer) demand.neededWhole = user;
        else addSource(ir.arg(user, 1));
      } else if (op === Op.ExtInst) {
        demand.obstacle = [ESCAPES, user];
      } else {
        const index = integerValue(ir, ir.arg(user, 1));
        if (index === undefined) demand.obstacle = [DYNAMIC_INDEX, user];
        else if (index < 0 || index >= count) demand.obstacle = [OUT_OF_RANGE, user];
        else demand.members.add(index);
      }
    }
  }
  return demand;
}
