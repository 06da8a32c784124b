// Which blocks coverage is counted against. This trusts none of the optimizer's passes, which it helps to judge.
import { branchTargets } from '../../analysis/cfg';
import { memoized } from '../../base/maps';
import { literalBits } from '../../ir/constants';
import type { Block, Id, Inst } from '../../ir/handles';
import { entriesOf } from '../../ir/phis';
import { bitWidthOf } from '../../ir/types';
import { Effect, effectOf } from '../../semantics/effects';
import { Domain } from '../../semantics/values/values';
import { Op, StorageClass } from '../../spirv/generated/enums';
import { isFixedConstant } from '../../spirv/opcodes';
import { compilePure } from '../interpreter/instructions/pure';
import { programOf } from '../interpreter/specialize';
import { Site } from '../interpreter/state/site';
import { isPlain, type Datum } from '../interpreter/state/values';
import type { Resources } from '../resources/resources';
import { InputSource } from '../resources/source';
import { initializerOf, type Shader } from '../shader/shader';
import { componentOf, MAX_VALUE_SCALARS } from '../shader/types';
import { MOVES } from './dependence';
import { fixedLoadOf } from './fixed-loads';

/** By register, the values that no input and no specialization can change, but for what `resources` fixes. */
function fixedValuesOf(shader: Shader, resources: Resources | undefined): readonly (Datum | undefined)[] {
  const { ir, slots } = shader;
  const inputs = new InputSource({ resources });
  const program = programOf(shader, inputs);
  const registers: (Datum | undefined)[] = new Array<undefined>(shader.slotCount);
  const common = (ids: readonly Id[]): Datum | undefined => {
    const value = registers[slots[ids[0]]];
    return ids.every((id) => registers[slots[id]] === value) ? value : undefined;
  };
  /** All that a variable is ever given, if only whole loads and stores touch it. */
  const contentsOf = memoized((variable: Id): Id[] => {
    const def = ir.def(variable);
    if (ir.op(def) !== Op.Variable || ![StorageClass.Function, StorageClass.Private].includes(ir.literal(def, 0)))
      return [];
    const users = ir.users(variable).filter((user) => ir.op(user) !== Op.Load && ir.op(user) !== Op.EntryPoint);
    if (!users.every((user) => ir.op(user) === Op.Store && ir.arg(user, 0) === variable)) return [];
    return [...new Set([initializerOf(ir, def) ?? [], users.map((store) => ir.arg(store, 1))].flat())];
  });
  /** As in the bounds check of an index that was just masked or taken modulo the length. */
  const isBelow = (id: Id, limit: Datum | undefined): boolean => {
    const op = ir.opOf(id);
    const bound = op === Op.UMod || op === Op.BitwiseAnd ? registers[slots[ir.arg(ir.def(id), 1)]] : undefined;
    if (typeof bound !== 'bigint' || typeof limit !== 'bigint') return false;
    return op === Op.UMod ? bound > 0n && bound <= limit : bound < limit;
  };
  const valueOf = (inst: Inst): Datum | undefined => {
    const op = ir.op(inst);
    if (op === Op.Phi) return common(entriesOf(ir, inst).map(({ value }) => value));
    if (op === Op.Load) {
      const ofScene = resources && fixedLoadOf(program, inputs, ir.arg(inst, 0), (id) => registers[slots[id]]);
      return ofScene ?? common(contentsOf(ir.arg(inst, 0)));
    }
    const operands = ir.idArgs(inst).filter((id) => slots[id]);
    const decisive = op === Op.LogicalOr ? true : op === Op.LogicalAnd ? false : undefined;
    if (decisive !== undefined && operands.some((id) => registers[slots[id]] === decisive)) return decisive;
    if (op === Op.ULessThan && isBelow(operands[0], registers[slots[operands[1]]])) return true;
    if (operands.some((id) => registers[slots[id]] === undefined) || effectOf(ir, inst) > Effect.Guarded)
      return undefined;
    const site = new Site(program, inst);
    // A device may round another way.
    const isRounded = componentOf(site.type).domain === Domain.Float && !MOVES.has(op);
    if (isRounded || op === Op.ExtInst || operands.length === 0) return undefined;
    if (!site.type.isSupported || site.type.scalars > MAX_VALUE_SCALARS) return undefined;
    return compilePure(site)?.({ registers: registers as Datum[], estimator: undefined });
  };
  const keep = (inst: Inst, value: Datum | undefined): void => {
    if (value !== undefined && isPlain(value)) registers[slots[ir.id(inst)]] = value;
  };
  const specialized = new Set(
    shader.specConstants.filter((constant) => inputs.fixes(constant)).map(({ inst }) => inst),
  );
  for (const inst of shader.globals) {
    const follows =
      specialized.size > 0 &&
      ir.op(inst) === Op.SpecConstantOp &&
      ir.idArgs(inst).every((id) => registers[slots[id]] !== undefined);
    const isKnown = isFixedConstant(ir.op(inst)) || specialized.has(inst) || follows;
    if (isKnown && program.types.of(ir.type(inst)).scalars <= MAX_VALUE_SCALARS)
      keep(inst, program.constantOf(ir.id(inst)));
  }
  for (const block of shader.blocks)
    for (const inst of ir.body(block)) if (slots[ir.id(inst)]) keep(inst, valueOf(inst));
  return registers;
}

/** The shader's blocks, without those behind a branch on a constant, and those that only say they are unreachable. */
export function reachableBlocksOf(shader: Shader, resources?: Resources): Set<Block> {
  const { ir, slots } = shader;
  const fixed = shader.blocks.length > shader.functions.length ? fixedValuesOf(shader, resources) : [];
  const targetsOf = (branch: Inst): Block[] => {
    const targets = branchTargets(ir, branch);
    const value = targets.length > 1 ? fixed[slots[ir.arg(branch, 0)]] : undefined;
    if (typeof value === 'boolean') return [targets[value ? 0 : 1]];
    if (typeof value !== 'bigint' || ir.argCount(branch) !== 2 * targets.length) return targets;
    const width = bitWidthOf(ir, ir.typeOf(ir.arg(branch, 0)));
    const isTaken = (_: Block, i: number): boolean => i > 0 && literalBits(ir, branch, 2 * i, width) === value;
    return [targets.find(isTaken) ?? targets[0]];
  };
  const blocks = new Set<Block>();
  const add = (block: Block): void => {
    const isDeadEnd = (inst: Inst): boolean =>
      [Op.Unreachable, Op.Phi].includes(ir.op(inst)) || effectOf(ir, inst) === Effect.Debug;
    if (block && !blocks.has(block) && !ir.body(block).every(isDeadEnd)) blocks.add(block);
  };
  add(ir.entryBlock(shader.entry.func));
  for (const block of blocks) {
    for (const inst of ir.body(block)) if (ir.op(inst) === Op.FunctionCall) add(ir.entryBlock(ir.arg(inst, 0)));
    targetsOf(ir.terminator(block)).forEach(add);
  }
  return blocks;
}
