import { branchTargets } from '../../../analysis/cfg';
import { getOrAdd } from '../../../base/maps';
import { literalBits } from '../../../ir/constants';
import { NO_ID, type Block, type Inst } from '../../../ir/handles';
import { entriesOf } from '../../../ir/phis';
import { Op } from '../../../spirv/generated/enums';
import type { Shader } from '../../shader/shader';
import { State, type Invocation } from '../state/invocation';
import type { Program } from '../state/program';
import { Halt } from '../state/results';
import type { CompileTable, Execute, Site, Step } from '../state/site';
import type { Datum } from '../state/values';

export const doNothing = (): Execute => () => undefined;

export function takeArgument(index: number): Execute {
  return (at) => at.arguments[index];
}

/** By the block that control comes from, the register that each phi takes. */
export function phiSourcesOf({ ir, slots }: Shader, phis: readonly Inst[]): Map<Block, number[]> {
  const sources = new Map<Block, number[]>();
  for (const [i, phi] of phis.entries())
    for (const { value, from } of entriesOf(ir, phi)) getOrAdd(sources, from, () => [])[i] = slots[value];
  return sources;
}

/** Keeps track of loops, and gathers the values of all phis before any of them changes. */
export function compileLabel({ ir, shader }: Program, block: Block, phis: readonly Inst[]): Execute {
  const merge = ir.mergeInst(block);
  const loopMerge = ir.op(merge) === Op.LoopMerge ? ir.arg(merge, 0) : NO_ID;
  const sources = phiSourcesOf(shader, phis);
  return (at) => {
    const { loops, registers } = at;
    at.machine.covered.add(block);
    if (loops.length > 0 && loops[loops.length - 1].merge === block) loops.pop();
    if (loopMerge) {
      const index = loops.findLastIndex(({ header }) => header === block);
      if (index < 0) loops.push({ header: block, merge: loopMerge, iteration: 0 });
      else loops[(loops.length = index + 1) - 1].iteration++;
    }
    if (phis.length > 0) at.arguments = sources.get(at.previousBlock)!.map((slot) => registers[slot]);
  };
}

function jumpTo(program: Program, block: Block): Execute {
  let steps: readonly Step[] | undefined;
  return (at) => at.jump(block, (steps ??= program.stepsOf(block)));
}

function branchConditional(site: Site): Execute {
  const [ifTrue, ifFalse] = [1, 2].map((i) => jumpTo(site.program, site.id(i)));
  const slot = site.slot(0);
  if (site.id(1) === site.id(2)) return ifTrue;
  return (at) => (at.require(at.registers[slot], 'a branch') ? ifTrue(at) : ifFalse(at));
}

function branchBySwitch(site: Site): Execute {
  const { program, ir, inst } = site;
  const [slot, { width }] = [site.slot(0), site.typeAt(0)];
  const byDefault = jumpTo(program, site.id(1));
  if (new Set(branchTargets(ir, inst)).size === 1) return byDefault;
  const cases = new Map<unknown, Execute>();
  for (const target of site.operands(2)) {
    cases.set(literalBits(ir, inst, target - Math.ceil(width / 32), width), jumpTo(program, site.id(target)));
  }
  return (at) => (cases.get(at.require(at.registers[slot], 'a switch')) ?? byDefault)(at);
}

function call(site: Site): Execute {
  const { ir, program, inst } = site;
  const entry = ir.entryBlock(site.id(0));
  if (!entry) return (at) => at.unsupported('a call to an imported function');
  const enter = jumpTo(program, entry);
  const slots = site.operands(1).map((i) => site.slot(i));
  const callee = site.id(0);
  return (at) => {
    const { block, steps, next, loops, frames, registers } = at;
    if (frames.some((frame) => ir.arg(frame.call, 0) === callee)) at.unsupported('recursion');
    frames.push({ block, steps, next, loops, call: inst });
    at.loops = [];
    at.arguments = slots.map((slot) => registers[slot]);
    return enter(at);
  };
}

function leave(at: Invocation, value?: Datum): Datum | undefined {
  const { ir, slots } = at.machine.shader;
  const frame = at.frames.pop();
  if (!frame) {
    at.state = State.Done;
    return value;
  }
  ({ block: at.block, steps: at.steps, next: at.next, loops: at.loops } = frame);
  if (value !== undefined) at.registers[slots[ir.id(frame.call)]] = value;
  return value;
}

function returnValue(site: Site): Execute {
  const slot = site.slot(0);
  return (at) => leave(at, at.registers[slot]);
}

function undefinedBehaviour(message: string): never {
  throw new Halt('undefined-behaviour', message);
}

function assume(site: Site): Execute {
  const slot = site.slot(0);
  return (at) => (at.settle(at.registers[slot]) ? undefined : undefinedBehaviour('an assumption is false'));
}

export const CONTROL: CompileTable = [
  [Op.Branch, (site) => jumpTo(site.program, site.id(0))],
  [Op.BranchConditional, branchConditional],
  [Op.Switch, branchBySwitch],
  [Op.FunctionCall, call],
  [Op.Return, () => (at) => leave(at)],
  [Op.ReturnValue, returnValue],
  [Op.Unreachable, () => () => undefinedBehaviour('it reaches OpUnreachable')],
  [Op.AssumeTrueKHR, assume],
];
