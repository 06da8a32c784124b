import type { Block } from '../../../core/ir/handles';
import { perModule } from '../../../core/ir/module-cache';
import { lineCountOf } from '../../../core/session/block-rows';
import { textOf } from '../../../core/session/blocks';
import type { Comparison } from '../../../core/session/comparison';
import type { BlockMetrics, BlockSummary, Box, Line } from '../../../core/session/models';

export const METRICS: BlockMetrics = { headerHeight: 26, lineHeight: 17, padding: 8 };
/** Of the page's monospace font. */
const CHARACTER_WIDTH = 7.2;
const MIN_COLUMNS = 16;
const MAX_COLUMNS = 44;
/** The columns that the sign of a change takes. */
const GUTTER_COLUMNS = 2;

export type Size = Pick<Box, 'width' | 'height'>;

export const FOLD_SIZE = sizeFor(30, 2);

/** Without a summary, the block's text is not printed, and it gets the greatest width. */
export function sizeOf(comparison: Comparison, block: Block, summary: BlockSummary | undefined): Size {
  return sizeFor(summary ? columnsOf(comparison, block, summary) : MAX_COLUMNS, lineCountOf(comparison, block));
}

function sizeFor(columns: number, lines: number): Size {
  return {
    width: Math.ceil((columns + GUTTER_COLUMNS) * CHARACTER_WIDTH) + 2 * METRICS.padding,
    height: METRICS.headerHeight + lines * METRICS.lineHeight + METRICS.padding,
  };
}

const untouchedWidths = perModule(() => new Map<Block, { revision: number; columns: number }>());

function columnsOf(comparison: Comparison, block: Block, { name, roles, change }: BlockSummary): number {
  const { ir } = comparison.after;
  const revision = change === 'same' ? ir.revision(block) : NaN;
  let text = untouchedWidths(ir).get(block);
  if (text?.revision !== revision) {
    const lines = textOf(comparison, block).lines.map((line) => ('tokens' in line ? widthOf(line) : MAX_COLUMNS));
    untouchedWidths(ir).set(block, (text = { revision, columns: Math.max(MIN_COLUMNS, ...lines) }));
  }
  return Math.min(MAX_COLUMNS, Math.max(name.length + roles.join(' · ').length, text.columns));
}

function widthOf({ tokens }: Line): number {
  return tokens.reduce((sum, { kind, text }) => sum + text.length + (kind === 'result' ? ' = ' : ' ').length, -1);
}
