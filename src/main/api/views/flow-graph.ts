import { cfgOf } from '../../../core/analysis/cfg';
import { constructsOf } from '../../../core/analysis/constructs';
import type { Block, Func } from '../../../core/ir/handles';
import { layoutFlowGraph } from '../../../core/layout/flow-layout';
import { Op } from '../../../core/spirv/generated/enums';
import { lineCountOf, summarizeBlocks, textOf } from './blocks';
import type { Comparison } from './comparison';
import type { BlockMetrics, BlockSummary, FlowEdge, FlowGraph, Line } from './models';
import type { Stage } from './stage';
import { structureEdges } from './structure-edges';

const METRICS: BlockMetrics = { headerHeight: 26, lineHeight: 17, padding: 8 };
/** Of the page's monospace font. */
const CHARACTER_WIDTH = 7.2;
const MIN_COLUMNS = 16;
const MAX_COLUMNS = 44;
/** The columns that the sign of a change takes. */
const GUTTER_COLUMNS = 2;
/** To fit each block to its text, all of it must be printed. In a larger function all blocks have one width. */
const MAX_MEASURED_INSTRUCTIONS = 5000;
const MAX_LISTED_CASES = 3;

const latest = new WeakMap<Comparison, FlowGraph>();

export function flowGraphOf(comparison: Comparison, func: Func): FlowGraph {
  let graph = latest.get(comparison);
  if (graph?.functionUid !== comparison.after.uidOf(func)) latest.set(comparison, (graph = build(comparison, func)));
  return graph;
}

function build(comparison: Comparison, func: Func): FlowGraph {
  const { after } = comparison;
  const { ir } = after;
  const cfg = cfgOf(ir, func);
  const summaries = summarizeBlocks(comparison, cfg);
  const isMeasured = ir.functionEnd(func) - ir.def(func) <= MAX_MEASURED_INSTRUCTIONS;
  const nodes = cfg.blocks.map((block, node) => {
    const columns = isMeasured ? columnsOf(comparison, block, summaries[node]) : MAX_COLUMNS;
    return {
      width: Math.ceil((columns + GUTTER_COLUMNS) * CHARACTER_WIDTH) + 2 * METRICS.padding,
      height: METRICS.headerHeight + lineCountOf(comparison, block) * METRICS.lineHeight + METRICS.padding,
      successors: [...cfg.successors[node]],
      merge: cfg.merge[node],
      continueTarget: cfg.continueTarget[node],
    };
  });
  const layout = layoutFlowGraph({ nodes });
  const labels = cfg.blocks.map((block) => edgeLabels(after, block));
  const blocks = nodes.map(({ width, height }, node) => {
    const { uid, name, roles, change, instructionCount } = summaries[node];
    const { x, y } = layout.nodes[node];
    return { uid, name, roles, change, instructionCount, x, y, width, height };
  });
  const branches = layout.edges.map(({ from, to, isBack, points }): FlowEdge => {
    const label = labels[from]?.get(cfg.blocks[to]);
    const kind = isBack ? 'back' : label === 'T' ? 'true' : label === 'F' ? 'false' : 'branch';
    return { from, to, kind, label, points };
  });
  const { width, height, loops } = layout;
  const edges = branches.concat(structureEdges(constructsOf(ir, cfg), { blocks, edges: branches, loops }));
  return { functionUid: after.uidOf(func), width, height, metrics: METRICS, blocks, edges, loops };
}

function columnsOf(comparison: Comparison, block: Block, { name, roles }: BlockSummary): number {
  const lines = textOf(comparison, block).lines.map((line) => ('tokens' in line ? lengthOf(line) : MAX_COLUMNS));
  return Math.min(MAX_COLUMNS, Math.max(MIN_COLUMNS, name.length + roles.join(' · ').length, ...lines));
}

function lengthOf({ tokens }: Line): number {
  return tokens.reduce((sum, { kind, text }) => sum + text.length + (kind === 'result' ? ' = ' : ' ').length, -1);
}

/** By target, the conditions under which a block branches there. */
function edgeLabels(stage: Stage, block: Block): Map<Block, string> | undefined {
  const { ir } = stage;
  const terminator = ir.terminator(block);
  const op = ir.op(terminator);
  if (op !== Op.BranchConditional && op !== Op.Switch) return undefined;
  const literals = (): string[] =>
    stage.tokens(terminator).flatMap(({ kind, text }) => (kind === 'number' ? [text] : []));
  const conditions = op === Op.Switch ? ['default', ...literals()] : ['T', 'F'];
  const byTarget = new Map<Block, string[]>();
  for (const [index, target] of ir.idArgs(terminator).slice(1).entries()) {
    if (!byTarget.has(target)) byTarget.set(target, []);
    byTarget.get(target)!.push(conditions[index]);
  }
  const listed = (all: string[]): string =>
    all.slice(0, MAX_LISTED_CASES).join(',') + (all.length > MAX_LISTED_CASES ? '…' : '');
  return new Map([...byTarget].map(([target, all]) => [target, listed(all)]));
}
