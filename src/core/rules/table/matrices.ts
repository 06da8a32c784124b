import { NO_ID, type Id, type Inst } from '../../ir/handles';
import { scalarTypeOf } from '../../ir/types';
import { Op } from '../../spirv/generated/enums';
import type { Matcher } from '../matcher';
import { declaration, expression, type Outcome, type Simplification } from '../simplification';
import { componentCount, traceLanes, VECTOR_MOVES } from './lanes';

/** The vectors whose leading components are the rows of the matrix that `inst` builds, if its columns exist only for it. */
function rowsOf(m: Matcher, inst: Inst): Id[] | undefined {
  const { ir } = m;
  const rows: Id[] = [];
  for (const [index, column] of ir.args(inst).entries()) {
    const def = ir.hasOneUse(column) && m.def(column, ir.opOf(column));
    const lanes = def && VECTOR_MOVES.includes(ir.op(def)) ? traceLanes(m, def, () => true)?.lanes : undefined;
    const isAligned = lanes?.every(
      ({ held }, row) => held?.index === index && held.source === (rows[row] ??= held.source),
    );
    if (!isAligned) return undefined;
  }
  return rows;
}

function recognizeTranspose(m: Matcher, inst: Inst): Outcome {
  const { ir } = m;
  const rows = ir.opOf(ir.type(inst)) === Op.TypeMatrix ? rowsOf(m, inst) : undefined;
  if (!rows) return undefined;
  const picks = ir.args(inst).map((_, index) => index);
  const rowType = declaration(Op.TypeVector, NO_ID, scalarTypeOf(ir, ir.typeOf(rows[0])), picks.length);
  const columns = rows.map((row) =>
    componentCount(ir, row) === picks.length ? row : expression(Op.VectorShuffle, rowType, row, row, ...picks),
  );
  const matrixType = declaration(Op.TypeMatrix, NO_ID, rowType, rows.length);
  return m.build(Op.Transpose, inst, expression(Op.CompositeConstruct, matrixType, ...columns));
}

export const MATRIX_RULES: readonly Simplification[] = [
  {
    name: 'spelled-out-transpose',
    reason: '{0} builds a matrix whose rows already exist as vectors, so it is a transpose.',
    codes: [Op.CompositeConstruct],
    match: recognizeTranspose,
  },
];
