import { group, max, min, sum } from 'd3';
import { DRIVER_METRICS } from '../../../core/tools/gpu/driver-metrics';
import type { Severity } from '../../../core/tools/report/model/finding-kinds';
import type { FolderRow } from '../../../main/features/analysis/models';
import { sortRows } from '../../ui/sorting';

/** With more permutations than this, a shader starts closed. */
const MAX_OPEN_PERMUTATIONS = 8;

export type Figure = keyof FolderRow['budgets'];

export interface TreeNode {
  readonly key: string;
  readonly name: string;
  readonly kind: 'folder' | 'shader' | 'permutation';
  readonly depth: number;
  /** All that are below it, or its own. */
  readonly rows: readonly FolderRow[];
  /** Empty if it is a module. */
  readonly children: readonly TreeNode[];
  /** The label of an earlier permutation that is the same module. */
  readonly sameAs?: string;
}

export const isFailing = ({ error, overruns, newFindings = [] }: FolderRow): boolean =>
  error !== undefined || overruns.some(({ isKnown }) => !isKnown) || newFindings.length > 0;

const partsOf = ({ file, label }: FolderRow): string[] =>
  (label === undefined ? file : file.slice(0, -label.length - 1)).split(/[/\\]/);

/** Folders first, then files, each by name. */
export function treeOf(rows: readonly FolderRow[], depth = 0, parent = ''): TreeNode[] {
  const nodes = Array.from(
    group(rows, (row) => partsOf(row)[depth]),
    ([name, own]): TreeNode => {
      const common = { key: `${parent}/${name}`, name, depth, rows: own };
      if (partsOf(own[0]).length > depth + 1)
        return { ...common, kind: 'folder', children: treeOf(own, depth + 1, common.key) };
      return { ...common, kind: 'shader', children: own[0].label === undefined ? [] : permutationsOf(own, depth + 1) };
    },
  );
  return sortRows(nodes, ({ kind, name }) => `${kind} ${name}`, false);
}

function permutationsOf(rows: readonly FolderRow[], depth: number): TreeNode[] {
  const firsts = new Map<string | undefined, string | undefined>();
  return sortRows(rows, ({ label }) => label, false).map((row) => {
    const sameAs = row.hash && firsts.get(row.hash);
    if (!sameAs) firsts.set(row.hash, row.label);
    return { key: row.file, name: row.label!, kind: 'permutation', depth, rows: [row], children: [], sameAs };
  });
}

export function startsOpen({ kind, children }: TreeNode): boolean {
  return kind === 'folder' || children.length <= MAX_OPEN_PERMUTATIONS;
}

export function visibleNodes(nodes: readonly TreeNode[], isOpen: (node: TreeNode) => boolean): TreeNode[] {
  return nodes.flatMap((node) => [node, ...(isOpen(node) ? visibleNodes(node.children, isOpen) : [])]);
}

/** The worst among its modules, and the budget if all have the same. */
export function figureOf({ rows }: TreeNode, name: Figure): { value?: number; budget?: number; isOver: boolean } {
  const worst = DRIVER_METRICS.some((metric) => metric.name === name && metric.isHigherBetter) ? min : max;
  const valueOf = ({ metrics, gpu }: FolderRow): number | undefined =>
    (({ ...gpu?.metrics, ...metrics }) as Partial<Record<Figure, number>>)[name];
  const budgets = new Set(rows.flatMap(({ error, budgets }) => (error === undefined ? [budgets[name]] : [])));
  return {
    value: worst(rows, valueOf),
    budget: budgets.size === 1 ? [...budgets][0] : undefined,
    isOver: rows.some(({ overruns }) => overruns.some(({ metric }) => metric === name)),
  };
}

/** A shader counts with its worst permutation, since they share most findings. */
export function findingsOf(node: TreeNode, severity: Severity): number {
  if (node.kind === 'folder') return sum(node.children, (child) => findingsOf(child, severity));
  return max(node.rows, ({ findings }) => findings[severity]) ?? 0;
}

/** Against a baseline, only those that are new. */
export function faultsOf({ overruns, newFindings = [] }: FolderRow): string {
  const over = overruns.filter(({ isKnown }) => !isKnown).map(({ text }) => text);
  return [...over, ...newFindings.map((text) => `New: ${text}`)].join('; ');
}
