import { branchTargets, cfgOf, predecessorsOf } from '../../../analysis/cfg';
import { constructsOf, isInside } from '../../../analysis/constructs';
import type { Block, Id, Inst } from '../../../ir/handles';
import { incomingValue, phisOf } from '../../../ir/phis';
import type { Value } from '../../../semantics/values/values';
import { Op } from '../../../spirv/generated/enums';
import { constantFor, type Draft, type Step, type View } from '../cases/step';
import { disguised } from './constants';
import { jump, mendFlow } from './flow';

/** The body runs without a test, and what follows the loop sees what it has computed. */
function runOnce(draft: Draft, declaration: Inst, starts?: readonly Value[]): void {
  const { ir, editor } = draft;
  const [header, merge] = [ir.blockOf(declaration), ir.arg(declaration, 0)];
  const cfg = cfgOf(ir, ir.functionOf(declaration));
  const nesting = constructsOf(ir, cfg);
  const loop = nesting.headedBy(cfg.node(header));
  const isOwn = (block: Block): boolean => nesting.innermost(cfg.node(block)) === loop;
  const latch = loop && predecessorsOf(ir, header).find(isOwn);
  if (!latch) return;
  const exits = predecessorsOf(ir, merge).filter(isOwn);
  const results = phisOf(ir, merge).map((phi): [Inst, Id] => [phi, incomingValue(ir, phi, exits[0])]);
  const carried = phisOf(ir, header).map((phi): [Inst, Id] => [phi, incomingValue(ir, phi, latch)]);

  editor.remove(declaration);
  jump(draft, latch, merge);
  for (const [phi, value] of results) if (value) editor.setArg(phi, ir.args(phi).indexOf(latch) - 1, value);
  for (const exit of exits) {
    const onward = branchTargets(ir, ir.terminator(exit)).find((target) => target !== merge);
    if (onward) jump(draft, exit, onward);
  }
  const later = carried.map(([phi]) =>
    ir.uses(ir.id(phi)).filter((use) => !isInside(cfg, loop, cfg.node(ir.blockOf(ir.user(use))))),
  );
  carried.forEach(([phi, next], index) => {
    for (const use of later[index]) editor.setUse(use, next);
    if (starts) editor.setArg(phi, 0, disguised(draft, constantFor(draft, ir.type(phi), starts[index])));
  });
}

function loopsIn({ ir, code }: View): Inst[] {
  return code.filter((inst) => ir.op(inst) === Op.LoopMerge);
}

export const firstRounds: Step = {
  name: 'the first round of loops',
  units: (view) => loopsIn(view).map((inst) => ({ inst })),
  apply: (draft, { inst }) => runOnce(draft, inst),
  finish: mendFlow,
};

export const lastRounds: Step = {
  name: 'the last round of loops',
  units: (view) =>
    loopsIn(view).flatMap((inst) => {
      // At its last visit the header only leaves the loop.
      const value = phisOf(view.ir, view.ir.blockOf(inst)).map((phi) => view.run()?.recent.get(view.ir.id(phi))?.at(0));
      return value.length > 0 && value.every((each) => each !== undefined) ? { inst, value } : [];
    }),
  apply: (draft, { inst, value }) => runOnce(draft, inst, value as Value[]),
  finish: mendFlow,
};
