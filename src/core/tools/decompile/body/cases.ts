import { getOrAdd } from '../../../base/maps';
import { NO_NODE, type Node } from '../../../analysis/cfg';
import { NO_INST, type Block } from '../../../ir/handles';
import { valueOf } from '../expressions/operation';
import { integerLiteral } from '../module/numbers';
import { call, join, type Code } from '../text/code';
import type { Run } from './runs';
import type { Values } from './values';

export interface CaseTarget {
  readonly block: Block;
  readonly node: Node;
  readonly labels: Code[];
  /** By the one before it. */
  isFallenInto: boolean;
}

/** The targets of a switch, each right after the one that falls into it. */
export function casesOf(values: Values, run: Run, merge: Node): { selector: Code; cases: CaseTarget[] } {
  const { ir } = values.cx;
  const { cfg, runOf } = values.runs;
  const [value, fallback, ...pairs] = ir.args(run.exit);
  const { scalar = 'uint', width } = values.cx.typeOf(value);
  const targets = new Map<Block, CaseTarget>();
  const add = (block: Block, label: Code): void =>
    void getOrAdd(targets, block, () => ({
      block,
      node: cfg.node(block),
      labels: [],
      isFallenInto: false,
    })).labels.push(label);
  for (let i = 0, step = width > 32 ? 3 : 2; i + step <= pairs.length; i += step) {
    const spare = Math.max(32 - width, 0);
    const low = scalar === 'int' ? (pairs[i] << spare) >> spare : pairs[i];
    add(
      pairs[i + step - 1],
      join(['case ', integerLiteral(low >>> 0, pairs[i + 1], scalar, Math.max(width, 32), NO_INST), ':']),
    );
  }
  const onlyLeaves = merge !== NO_NODE && cfg.node(fallback) === merge && !run.copies?.has(runOf[merge].blocks[0]);
  if (!onlyLeaves || targets.size === 0) add(fallback, join(['default:']));

  const successors = new Map<CaseTarget, CaseTarget>();
  for (const target of targets.values()) {
    const source =
      target.node === merge || target.node === NO_NODE ? undefined : fallingInto(values, run.tail, target.node);
    const before = source === undefined ? undefined : targets.get(cfg.blocks[source]);
    if (!before || before.node === merge || successors.has(before)) continue;
    successors.set(before, target);
    target.isFallenInto = true;
  }
  const ordered = new Set<CaseTarget>();
  for (const first of [...[...targets.values()].filter(({ isFallenInto }) => !isFallenInto), ...targets.values()]) {
    if (!ordered.has(first)) first.isFallenInto = false;
    for (let each: CaseTarget | undefined = first; each && !ordered.has(each); each = successors.get(each))
      ordered.add(each);
  }
  const selector = valueOf(values, value);
  return { selector: width < 32 ? call(scalar, [selector]) : selector, cases: [...ordered] };
}

/** The start of another case that branches to this one. */
function fallingInto(values: Values, header: Node, target: Node): Node | undefined {
  const { cfg } = values.runs;
  if (cfg.predecessors[target].length < 2) return undefined;
  const tree = cfg.structuralDominators;
  const isInCase = (node: Node): boolean =>
    node !== header && tree.dominates(header, node) && !tree.dominates(target, node);
  let node = cfg.predecessors[target].find(isInCase);
  while (node !== undefined && tree.parent[node] !== header) node = tree.parent[node];
  return node;
}
