import { cfgOf, NO_NODE, type Cfg, type Node } from '../../analysis/cfg';
import { constructsOf, type Construct } from '../../analysis/constructs';
import { memoized } from '../../base/maps';
import { moveWithLocation } from '../../ir/debug-locations';
import { copyDecorations } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import { NO_ID, NO_INST, type Block, type Id, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { afterPhis, incomingValue, phisOf } from '../../ir/phis';
import { elementCountOf, isChoosableType, isPointerType, scalarTypeOf } from '../../ir/types';
import { Effect, effectOf } from '../../semantics/effects';
import { dropClaims } from '../../semantics/inheritance';
import { mayRunOnSpeculation } from '../../semantics/obligations';
import { Version } from '../../spirv/binary';
import { Op, SelectionControl } from '../../spirv/generated/enums';
import { removeBlocks } from '../utils/blocks';
import { forgetAssignmentsIn } from '../utils/debug-values';
import type { Pass, Refusal } from '../utils/pass';

const SELECT: Rule = {
  name: 'phi-to-select',
  reason: 'Both values of {0} are known before {1}, so a select can choose.',
};
const FLATTEN: Rule = {
  name: 'flatten-selection',
  reason: 'The arms of {0} are short and have no effects, so both run and selects choose.',
};
const DONT_FLATTEN: Rule = { name: 'dont-flatten', reason: '{0} stays a branch: {1} says DontFlatten.' };
const GUARDED: Rule = { name: 'guarded-code', reason: '{0} stays a branch: {1} may only run when its arm is taken.' };
const COSTLY: Rule = {
  name: 'costly-arms',
  reason: '{0} stays a branch: from {1} on, its arms are too long to run both.',
};
const NO_SELECT: Rule = {
  name: 'no-select-for-type',
  reason: '{0} stays a branch: a select is not made for the type of {1}.',
};

/** About what a divergent branch costs in itself. The shader's author can ask for more with Flatten. */
const SPECULATION_BUDGET = 8;
const FLATTEN_BUDGET = 256;

export const ifConversion: Pass = {
  name: 'if-conversion',
  description: 'Turns phis after an if into selects, and removes the branch where its arms are short.',
  run({ ir, editor }) {
    for (const func of ir.definedFunctions()) {
      const cfg = cfgOf(ir, func);
      for (const construct of constructsOf(ir, cfg).all.toReversed()) {
        const diamond = diamondOf(ir, cfg, construct);
        if (diamond) convert(editor, cfg, diamond);
      }
    }
  },
};

/** A selection whose merge block is reached once from each side. */
interface Diamond {
  readonly header: Block;
  readonly merge: Block;
  /** The merge block's predecessors on the true side and on the false side. */
  readonly ends: readonly Block[];
}

function diamondOf(ir: Module, cfg: Cfg, { kind, header, merge }: Construct): Diamond | undefined {
  const arrivals = cfg.predecessors[merge];
  if (kind !== 'selection' || arrivals.length !== 2 || cfg.successors[header].length !== 2) return undefined;
  const endOf = (start: Node): Node => {
    if (start === merge) return header;
    const isOwn = (node: Node): boolean => cfg.dominators.dominates(start, node);
    return cfg.predecessors[start].length === 1 ? (arrivals.find(isOwn) ?? NO_NODE) : NO_NODE;
  };
  const ends = cfg.successors[header].map(endOf);
  if (ends.includes(NO_NODE) || !cfg.isReachable(header)) return undefined;
  const diamond = { header: cfg.blocks[header], merge: cfg.blocks[merge], ends: ends.map((node) => cfg.blocks[node]) };
  return phisOf(ir, diamond.merge).length > 0 ? diamond : undefined;
}

function convert(editor: Editor, cfg: Cfg, diamond: Diamond): void {
  const { ir } = editor;
  const { header, merge, ends } = diamond;
  const declaration = ir.mergeInst(header);
  const branch = ir.terminator(header);
  if (ir.literal(declaration, 1) & SelectionControl.DontFlatten)
    return editor.remark(DONT_FLATTEN, branch, declaration);
  const phis = phisOf(ir, merge);
  const arms = armsOf(ir, diamond);
  const refusal = refusalToFlatten(ir, declaration, arms, phis);
  const replaceBySelect = selectorFor(editor, diamond);
  if (!refusal) {
    editor.step(FLATTEN, branch);
    for (const inst of arms.code) {
      dropClaims(editor, inst);
      moveWithLocation(editor, inst, declaration);
    }
    forgetAssignmentsIn(editor, arms.blocks, declaration);
    for (const phi of phis) replaceBySelect(phi);
    editor.remove(declaration);
    editor.rewrite(branch, Op.Branch, [merge]);
    return removeBlocks(editor, arms.blocks);
  }
  editor.remark(refusal.rule, branch, refusal.cause);
  const isKnownBefore = (value: Id): boolean => {
    const home = ir.blockOf(ir.def(value));
    return !home || cfg.dominators.dominates(cfg.node(home), cfg.node(header));
  };
  for (const phi of phis) {
    if (!isSelectable(ir, ir.type(phi)) || !ends.every((end) => isKnownBefore(incomingValue(ir, phi, end)))) continue;
    editor.step(SELECT, phi, branch);
    replaceBySelect(phi);
  }
}

interface Arms {
  readonly blocks: Block[];
  readonly code: Inst[];
  /** The first instruction that may not run in any case, or NO_INST. The lists end there. */
  readonly obstacle: Inst;
}

function armsOf(ir: Module, { header, merge }: Diamond): Arms {
  const blocks: Block[] = [];
  const code: Inst[] = [];
  for (const side of [1, 2]) {
    for (let block = ir.arg(ir.terminator(header), side); block !== merge; block = ir.arg(ir.terminator(block), 0)) {
      blocks.push(block);
      for (let inst = ir.next(ir.def(block)); ir.op(inst) !== Op.Branch; inst = ir.next(inst)) {
        if (effectOf(ir, inst) === Effect.Debug) continue;
        if (!mayRunOnSpeculation(ir, inst)) return { blocks, code, obstacle: inst };
        code.push(inst);
      }
    }
  }
  return { blocks, code, obstacle: NO_INST };
}

function refusalToFlatten(ir: Module, declaration: Inst, arms: Arms, phis: readonly Inst[]): Refusal | undefined {
  if (arms.obstacle) return { rule: GUARDED, cause: arms.obstacle };
  const budget = ir.literal(declaration, 1) & SelectionControl.Flatten ? FLATTEN_BUDGET : SPECULATION_BUDGET;
  if (arms.code.length > budget) return { rule: COSTLY, cause: arms.code[budget] };
  const composite = phis.find((phi) => !isSelectable(ir, ir.type(phi)));
  return composite && { rule: NO_SELECT, cause: composite };
}

/** Larger composites are left to their phis: a select of one is a select of each part. */
function isSelectable(ir: Module, type: Id): boolean {
  const op = ir.opOf(scalarTypeOf(ir, type));
  return (
    (op === Op.TypeBool || op === Op.TypeInt || op === Op.TypeFloat || isPointerType(ir, type)) &&
    isChoosableType(ir, type)
  );
}

/** Gives what replaces the phis of one diamond. */
function selectorFor(editor: Editor, { header, merge, ends }: Diamond): (phi: Inst) => void {
  const { ir } = editor;
  const condition = ir.arg(ir.terminator(header), 0);
  let place = NO_INST;
  const splatOf = memoized((count: number) => {
    const type = editor.declare(Op.TypeVector, NO_ID, [ir.typeOf(condition), count]);
    return editor.emit(place, Op.CompositeConstruct, type, new Array<Id>(count).fill(condition));
  });
  return (phi) => {
    place ||= afterPhis(ir, merge);
    const type = ir.type(phi);
    const values = ends.map((end) => incomingValue(ir, phi, end));
    // Before SPIR-V 1.4, vectors need a condition for each component.
    const count = ir.version < Version.V1_4 && elementCountOf(ir, type);
    const select = editor.emit(place, Op.Select, type, [count ? splatOf(count) : condition, ...values], phi);
    copyDecorations(editor, ir.id(phi), select);
    editor.replace(phi, select);
  };
}
