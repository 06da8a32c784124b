import { Liveness } from '../analysis/liveness';
import type { PreserveOptions } from '../analysis/pinned-globals';
import { Editor } from '../ir/editor';
import { NO_INST, type Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { parseModule } from '../ir/parse';
import { Section, sectionOf } from '../ir/sections';
import { rootsOf } from '../passes/dead-code/aggressive';
import { removeUnreachableBlocks } from '../passes/utils/unreachable';
import { requireWalkableModule } from '../pipeline/preconditions';
import { Effect, effectOf } from '../semantics/effects';
import { writeTargetOf } from '../semantics/pointers';
import { Op } from '../spirv/generated/enums';
import { isDecoration, isMemberDecoration, isMerge, isReturn, isTerminator, isVariable } from '../spirv/opcodes';

/** How an instruction serves the next one of a chain. A passenger does not: it only stays as long as that one does. */
export type Service = 'operand' | 'type' | 'write' | 'control' | 'path' | 'construct' | 'decoration' | 'passenger';

/** Why the last instruction of a chain stays, whatever else goes. */
export type Ending = 'write' | 'return' | 'call' | 'flow' | 'effect' | 'entry' | 'interface' | 'debug' | 'module';

export interface KeeperChain {
  /** Each keeps the one before it alive, and the first keeps the instruction that was asked about. */
  readonly links: readonly { readonly inst: Inst; readonly service: Service }[];
  readonly ending: Ending;
}

/** A shortest chain from an instruction to what keeps it alive; undefined if dead-code elimination can remove it. */
export function keepersOf(words: Uint32Array, start: Inst, options: PreserveOptions): KeeperChain | undefined {
  const ir = parseModule(words, { maxIdBound: Infinity });
  const { instLimit } = ir;
  requireWalkableModule(ir);
  // As the pass does first: code that cannot run keeps nothing alive.
  const editor = new Editor(ir, { maxIdBound: Infinity });
  for (const func of ir.definedFunctions()) removeUnreachableBlocks(editor, func);
  if (!ir.isAttached(start)) return undefined;

  const needs = new Needs(ir, options);
  const served = new Map([[start, NO_INST]]);
  const chainTo = (end: Inst, ending: Ending): KeeperChain => {
    const links: KeeperChain['links'][number][] = [];
    for (let inst = end; inst !== start; inst = served.get(inst)!) {
      const before = served.get(inst)!;
      links.push({ inst, service: needs.needersOf(before).length > 0 ? serviceOf(ir, before, inst) : 'passenger' });
    }
    return { links: links.filter(({ inst }) => inst < instLimit).reverse(), ending };
  };
  for (const inst of served.keys()) {
    const needers = needs.needersOf(inst);
    if (needers.includes(NO_INST)) return chainTo(inst, needs.isOnlyDescribed(inst) ? 'debug' : endingOf(ir, inst));
    const next = needers.length > 0 ? needers : [needs.carrierOf(inst)];
    if (next[0] === inst) return chainTo(inst, 'module');
    for (const needer of next) if (needer && !served.has(needer)) served.set(needer, inst);
  }
  return undefined;
}

/** Every reason that dead-code elimination has for keeping each instruction. */
class Needs {
  private readonly liveness: Liveness;
  private readonly first: Int32Array;
  /** Each link is two numbers: a needer and the next link. */
  private readonly links = [0, 0];
  private readonly described = new Set<Inst>();

  constructor(
    private readonly ir: Module,
    options: PreserveOptions,
  ) {
    const { links } = this;
    const first = (this.first = new Int32Array(ir.instLimit));
    const liveness = (this.liveness = new Liveness(ir, (inst, needer) => {
      first[inst] = links.push(needer, first[inst]) - 2;
    }));
    for (const root of rootsOf(ir, options)) liveness.keep(root);
    for (const inst of ir.section(Section.Globals)) {
      const isDescribed = ir.id(inst) && ir.hasDebugUses(ir.id(inst)) && !ir.isDebugInfo(inst);
      if (!isDescribed || isVariable(ir.op(inst)) || liveness.isLive(inst)) continue;
      this.described.add(inst);
      liveness.keep(inst);
    }
  }

  /** In file order. NO_INST among them means that it stays for its own sake. */
  needersOf(inst: Inst): Inst[] {
    const needers: Inst[] = [];
    for (let link = this.first[inst]; link; link = this.links[link + 1]) needers.push(this.links[link] as Inst);
    return needers.sort((a, b) => a - b);
  }

  isOnlyDescribed(inst: Inst): boolean {
    return this.described.has(inst);
  }

  /** For what is not live itself: that which it stays with, itself if it always stays, and otherwise NO_INST. */
  carrierOf(inst: Inst): Inst {
    const { ir } = this;
    const op = ir.op(inst);
    const func = ir.def(ir.functionOf(inst));
    const block = ir.blockOf(inst);
    const isDebug = effectOf(ir, inst) === Effect.Debug;
    if (block && (op === Op.Label || isTerminator(op) || isDebug)) {
      const governor = this.liveness.governorOf(block);
      // The header of a dead construct stays, but loses its branch.
      if (ir.mergeInst(block) && isTerminator(op)) return NO_INST;
      return governor && governor !== ir.mergeInst(block) ? governor : func;
    }
    if (func) return block || inst === func ? NO_INST : func;
    const isAnnotation = op === Op.Name || op === Op.MemberName || isDecoration(op) || isMemberDecoration(op);
    if (isAnnotation || op === Op.TypeForwardPointer || op === Op.GroupDecorate) return ir.def(ir.arg(inst, 0));
    const isDeclaration = op === Op.DecorationGroup || sectionOf(op) === Section.Globals;
    return isDeclaration && !isDebug ? NO_INST : inst;
  }
}

function serviceOf(ir: Module, inst: Inst, needer: Inst): Service {
  const id = ir.id(inst);
  if (id && ir.type(needer) === id) return 'type';
  if (id && ir.idArgs(needer).includes(id)) return 'operand';
  if (isTerminator(ir.op(inst))) return ir.op(needer) === Op.Phi ? 'path' : 'construct';
  if (isMerge(ir.op(inst))) return 'control';
  return ir.functionOf(inst) ? 'write' : 'decoration';
}

function endingOf(ir: Module, inst: Inst): Ending {
  const op = ir.op(inst);
  if (op === Op.Function) return 'entry';
  if (!ir.functionOf(inst)) return ir.id(inst) ? 'interface' : 'module';
  if (op === Op.FunctionCall) return 'call';
  if (isReturn(op)) return 'return';
  if (isTerminator(op) || isMerge(op)) return 'flow';
  return writeTargetOf(ir, inst) || op === Op.ImageWrite ? 'write' : 'effect';
}
