import { IndexedModule } from '../../../src/core/diff/indexed-module';
import { Section, sectionOf } from '../../../src/core/ir/sections';
import { HEADER_WORDS, HeaderWord } from '../../../src/core/spirv/binary';
import { Op } from '../../../src/core/spirv/generated/enums';

/** Gives whole numbers below a limit. */
export type Random = (limit: number) => number;

export function seeded(seed: number): Random {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
}

function shuffled<Item>(items: readonly Item[], random: Random) {
  const result = [...items];
  for (let i = result.length - 1; i > 0; i--) {
    const j = random(i + 1);
    [result[i], result[j]] = [result[j], result[i]];
  }
  return result;
}

/** The same module with other ids, and its globals and functions in another order in which uses still follow definitions. */
export function scrambled(words: Uint32Array, random: Random) {
  const module = new IndexedModule(words);
  const units = module.units.filter(({ head }) => head <= module.size);
  const sections = new Map<object, Section>();
  const depths = new Map<object, number>();
  let section = Section.Capabilities;
  let barrier = 0;
  for (const unit of units) {
    section = Math.max(section, sectionOf(module.op(unit.head)));
    let depth = barrier;
    for (let at = module.start(unit.first); section === Section.Globals && at < module.start(unit.end); at++) {
      if (module.refs[at] > 0) depth = Math.max(depth, (depths.get(module.unitOf(module.refs[at])) ?? 0) + 1);
    }
    if (module.op(unit.head) === Op.TypeForwardPointer) barrier = depth + 1;
    sections.set(unit, section);
    depths.set(unit, depth);
  }
  const order = shuffled(units, random).sort(
    (x, y) => sections.get(x)! - sections.get(y)! || depths.get(x)! - depths.get(y)!,
  );
  const ids = shuffled(
    Array.from({ length: module.nodeLimit }, (_, index) => index + 1),
    random,
  );
  const result = words.slice();
  result[HeaderWord.Generator] ^= 1;
  result[HeaderWord.Bound] = module.nodeLimit + 1;
  let to = HEADER_WORDS;
  for (const { first, end } of order) {
    for (let at = module.start(first); at < module.start(end); at++) {
      result[to++] = module.refs[at] > 0 ? ids[module.refs[at]] : words[at];
    }
  }
  return result;
}

const OTHER_OPCODE = new Map(
  [
    [Op.IAdd, Op.ISub],
    [Op.FAdd, Op.FSub],
    [Op.FMul, Op.FDiv],
    [Op.IMul, Op.UDiv],
    [Op.IEqual, Op.INotEqual],
    [Op.AccessChain, Op.InBoundsAccessChain],
    [Op.Return, Op.Unreachable],
    [Op.ConstantTrue, Op.ConstantFalse],
  ].flatMap(([x, y]) => [[x, y] as const, [y, x] as const]),
);

type Mutation = (module: IndexedModule, inst: number, random: Random) => [at: number, word: number] | undefined;

const lastWordPlus = (module: IndexedModule, inst: number, amount: number): [number, number] => [
  module.end(inst) - 1,
  module.words[module.end(inst) - 1] + amount,
];

export const MUTATIONS = {
  opcode: (module, inst) => {
    const other = OTHER_OPCODE.get(module.op(inst));
    return other ? [module.start(inst), (module.words[module.start(inst)] & 0xffff0000) | other] : undefined;
  },
  /** To a value that is in use elsewhere, so that the result cannot be the same module with two ids exchanged. */
  operand: (module, inst, random) => {
    const at = module.end(inst) - 1;
    const func = module.functionOf(inst);
    if (!func || inst <= func + 1 || module.refs[at] <= 0 || module.refs[at] === inst) return undefined;
    const other = module.end(func + random(inst - func)) - 1;
    const target = module.refs[other];
    const isUse = target > 0 && module.end(target) - 1 !== other;
    return isUse && target !== module.refs[at] ? [at, module.words[other]] : undefined;
  },
  literal: (module, inst) => (module.op(inst) === Op.Constant ? lastWordPlus(module, inst, 1) : undefined),
  decoration: (module, inst) => {
    const length = module.end(inst) - module.start(inst);
    const hasValue = length === (module.op(inst) === Op.Decorate ? 4 : module.op(inst) === Op.MemberDecorate ? 5 : 0);
    return hasValue ? lastWordPlus(module, inst, 1) : undefined;
  },
} satisfies Record<string, Mutation>;

/** A copy with one word changed, if the module has a place for that kind of change. */
export function mutated(words: Uint32Array, mutation: Mutation, random: Random) {
  const module = new IndexedModule(words);
  for (let tried = 0, start = random(module.size); tried < module.size; tried++) {
    const change = mutation(module, 1 + ((start + tried) % module.size), random);
    if (change) return words.with(...change);
  }
  return undefined;
}
