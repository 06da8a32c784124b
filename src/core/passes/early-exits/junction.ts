import { undefinedValue } from '../../ir/constants';
import type { Editor } from '../../ir/editor';
import type { Block, Inst } from '../../ir/handles';
import { entriesOf, phiOperands, phisOf } from '../../ir/phis';
import { inherit, OF_VALUE } from '../../semantics/inheritance';
import { Op } from '../../spirv/generated/enums';
import { emitLabel } from '../utils/blocks';

/** Some of the branches to a block. */
export interface Route {
  readonly to: Block;
  readonly branches: readonly Inst[];
}

/**
 * Leads the branches of the routes through one new block, which hands on their phi entries. It ends in a jump to the
 * first route's target; with two routes, the caller makes that a choice.
 */
export function emitJunction(editor: Editor, routes: readonly Route[]): Block {
  const { ir } = editor;
  const place = ir.def(routes[0].to);
  const junction = emitLabel(editor, place);
  const onward = editor.emitEffect(place, Op.Branch, [routes[0].to]);
  for (const route of routes) {
    const sources = new Set(route.branches.map((branch) => ir.blockOf(branch)));
    const strangers = routes.flatMap((other) => (other === route ? [] : other.branches));
    for (const phi of phisOf(ir, route.to)) {
      const entries = entriesOf(ir, phi);
      const passing = [
        ...entries.filter(({ from }) => sources.has(from)),
        ...strangers.map((branch) => ({ from: ir.blockOf(branch), value: undefinedValue(editor, ir.type(phi)) })),
      ];
      const value = editor.emit(onward, Op.Phi, ir.type(phi), phiOperands(passing), phi);
      inherit(editor, ir.id(phi), value, OF_VALUE);
      editor.rewrite(phi, Op.Phi, [...phiOperands(entries.filter(({ from }) => !sources.has(from))), value, junction]);
    }
    for (const use of ir.uses(route.to)) if (route.branches.includes(ir.user(use))) editor.setUse(use, junction);
  }
  return junction;
}
