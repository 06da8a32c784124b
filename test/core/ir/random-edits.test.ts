import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cfgOf } from '../../../src/core/analysis/cfg';
import { constructsOf } from '../../../src/core/analysis/constructs';
import { NO_ID, type Id, type Inst, type Use } from '../../../src/core/ir/handles';
import type { Module } from '../../../src/core/ir/module';
import { parseModule } from '../../../src/core/ir/parse';
import { SECTION_COUNT, Section } from '../../../src/core/ir/sections';
import { Decoration, Op } from '../../../src/core/spirv/generated/enums';
import { editable, func, TYPES } from './support';

const diamond = (name: string) =>
  func(
    name,
    `%${name}0 = OpLabel %${name}x = OpIAdd %int %one %two OpSelectionMerge %${name}2 None
     OpBranchConditional %true %${name}1 %${name}2
     %${name}1 = OpLabel %${name}y = OpIMul %int %${name}x %${name}x OpBranch %${name}2
     %${name}2 = OpLabel %${name}z = OpPhi %int %${name}x %${name}0 %${name}y %${name}1 OpReturn`,
  );

const MODULE = `%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100" OpName %fx "x" OpName %f1 "then"
  %group = OpDecorationGroup OpGroupDecorate %group %fx %gy %fz ${TYPES} ${diamond('f')} ${diamond('g')}`;

/** All that the IR keeps up to date, with instructions given by their place so that two modules can be compared. */
function bookkeeping(ir: Module) {
  const insts = ir.instructions();
  const places = new Map(insts.map((inst, place) => [inst, place]));
  const place = (inst: Inst) => (inst ? (places.get(inst) ?? 'removed') : 'none');
  const slots = (uses: Use[]) => uses.map((use) => `${place(ir.user(use))}.${ir.argIndex(use)}`).sort();
  return JSON.stringify({
    owners: insts.map((inst) => [ir.blockOf(inst), ir.functionOf(inst), ir.isAttached(inst), ir.isDebugInfo(inst)]),
    sections: Array.from({ length: SECTION_COUNT }, (_, section) => ir.section(section).length),
    ids: Array.from({ length: ir.bound }, (_, id) => id as Id).map((id) => [
      place(ir.def(id)),
      slots(ir.uses(id)),
      slots(ir.debugUses(id)),
      ir.annotations(id).map(place).sort(),
    ]),
    functions: ir.functions().map((each) => {
      const cfg = cfgOf(ir, each);
      return [
        place(ir.functionEnd(each)),
        ir.blocks(each).map((block) => place(ir.terminator(block))),
        [cfg.blocks, cfg.successors, cfg.merge, cfg.continueTarget, cfg.dominators.parent, cfg.postDominators.parent],
        constructsOf(ir, cfg).all.map(({ kind, header, depth }) => [kind, header, depth]),
      ];
    }),
  });
}

/** Edits as passes make them. Each leaves whole blocks behind, though not a valid module. */
function randomEdit({ ir, editor, id }: ReturnType<typeof editable>, choose: (count: number) => number) {
  const pick = <Item>(items: readonly Item[]) => items[choose(items.length)];
  const int = id('int');
  const blocks = ir.blocks(pick(ir.functions()));
  const block = pick(blocks);
  const terminator = ir.terminator(block);
  const merge = ir.mergeInst(block);
  const values = ir.instructions().filter((inst) => ir.type(inst) === int);
  const value = () => ir.id(pick(values));
  const place = pick(ir.body(block).filter((inst) => !merge || inst !== terminator));
  const locals = values.filter((inst) => ir.blockOf(inst));
  const local = locals.length > 0 ? pick(locals) : ir.def(editor.emit(place, Op.Undef, int, []));
  const following = ir.nextBlock(block);

  const edits: (() => unknown)[] = [
    () => editor.emit(place, Op.IAdd, int, [value(), value()]),
    () => editor.emit(place, Op.ExtInst, id('void'), [id('debug'), 29, value(), value(), value()]),
    () => editor.declare(Op.Constant, int, [choose(6)]),
    () => editor.emitEffect(ir.sectionEnd(Section.Decorations), Op.Decorate, [value(), Decoration.Location, value()]),
    () => editor.rewrite(local, Op.CompositeConstruct, Array.from({ length: choose(6) }, value)),
    () => editor.rewrite(local, Op.CompositeExtract, [value(), value()]),
    () => ir.argCount(local) > 0 && editor.setArg(local, 0, value()),
    () => editor.replaceUses(value(), value()),
    () => editor.replace(local, id('one')),
    () => editor.move(local, place),
    () => editor.rewrite(terminator, Op.Switch, [value(), pick(blocks), value(), pick(blocks)]),
    () => editor.rewrite(terminator, Op.Return, []),
    () => editor.replaceUses(pick(blocks), pick(blocks)),
    () => (merge ? editor.remove(merge) : editor.emitEffect(terminator, Op.LoopMerge, [pick(blocks), pick(blocks), 0])),
    () => merge && editor.rewrite(merge, Op.Nop, []),
    () => {
      editor.remove(terminator);
      editor.emitEffect(editor.after(ir.terminator(block)), Op.Branch, [pick(blocks)]);
    },
    () => {
      const tail = editor.newId();
      editor.emitEffect(editor.insert(place, Op.Label, NO_ID, tail, []), Op.Branch, [tail]);
    },
    () => {
      if (!following) return;
      for (const inst of [merge, terminator]) if (inst) editor.remove(inst);
      editor.replace(ir.def(following), block);
    },
    () => {
      if (following)
        for (const inst of [...ir.body(following), ir.def(following)]) if (ir.isAttached(inst)) editor.remove(inst);
    },
    () => following && editor.moveBlock(following, pick(blocks.filter((other) => other !== following))),
    () => {
      const end = ir.sectionEnd(Section.Functions);
      editor.emit(end, Op.Function, id('void'), [0, id('fn')]);
      editor.emit(end, Op.Label, NO_ID, []);
      for (const op of [Op.Return, Op.FunctionEnd]) editor.emitEffect(end, op, []);
    },
    () => {
      if (ir.functions().length === 1) return;
      for (const inst of ir.functionInstructions(ir.functionOf(terminator)).reverse())
        if (ir.isAttached(inst)) editor.remove(inst);
    },
  ];
  pick(edits)();
}

test('after every edit, def-use, ownership and the cached analyses equal those of a fresh parse', () => {
  const choices = fc.infiniteStream(fc.noBias(fc.nat()));
  fc.assert(
    fc.property(choices, (stream) => {
      const subject = editable(MODULE);
      for (let count = 0; count < 60; count++) {
        randomEdit(subject, (limit) => (stream.next().value as number) % limit);
        const [kept, fresh] = [subject.ir, parseModule(subject.ir.toWords())].map(bookkeeping);
        if (kept !== fresh) expect(JSON.parse(kept), subject.text()).toEqual(JSON.parse(fresh));
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});
