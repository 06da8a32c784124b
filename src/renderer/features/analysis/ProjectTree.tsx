import { sort } from 'd3';
import { ChevronDown, ChevronRight, FileCode, Folder } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { DRIVER_METRICS } from '../../../core/tools/gpu/driver-metrics';
import { SEVERITIES } from '../../../core/tools/report/model/finding-kinds';
import { isOpenEnded, METRICS, OPEN_END, OPEN_END_NOTE } from '../../../core/tools/report/model/metrics';
import type { FolderRow } from '../../../main/features/analysis/models';
import { DataTable, type Column } from '../../ui/DataTable';
import { formatFigure, plural } from '../../ui/format';
import { metricColumn, open } from './FolderTable';
import {
  faultsOf,
  figureOf,
  findingsOf,
  isFailing,
  startsOpen,
  treeOf,
  visibleNodes,
  type TreeNode,
} from './project-tree';

const INDENT = 18;

function Status({ node: { rows, children, sameAs } }: { node: TreeNode }): ReactNode {
  const [{ error, overruns, budgets, newFindings }] = rows;
  const broken = rows.filter((row) => row.error !== undefined).length;
  const over = rows.filter(isFailing).length - broken;
  const fault =
    children.length === 0
      ? (error ?? faultsOf(rows[0]))
      : [broken > 0 && `${broken} broken`, over > 0 && `${over} ${newFindings ? 'with something new' : 'over budget'}`]
          .filter(Boolean)
          .join(', ');
  if (fault) {
    const text = children.length === 0 ? fault : `${fault}, of ${rows.length}`;
    return (
      <span data-severity="error" title={text}>
        {text}
      </span>
    );
  }
  if (children.length > 0) return <span className="muted">{plural(rows.length, 'module')}</span>;
  if (overruns.length > 0) return <span className="muted">Over budget, as in the baseline</span>;
  return (
    <span className="muted">{sameAs ? `Same as ${sameAs}` : Object.keys(budgets).length > 0 && 'Within budget'}</span>
  );
}

function figureColumns(rows: readonly FolderRow[]): [budgeted: Column<TreeNode>[], others: Column<TreeNode>[]] {
  const hasGpu = rows.some(({ gpu }) => gpu);
  const budgeted = new Set(rows.flatMap(({ budgets }) => Object.keys(budgets)));
  const columns = sort([...(hasGpu ? DRIVER_METRICS : []), ...METRICS], ({ name }) => !budgeted.has(name)).map(
    ({ name, description }): Column<TreeNode> => ({
      ...metricColumn(name, description, hasGpu),
      ...(budgeted.has(name) && { width: '140px' }),
      cell(node) {
        const { value, budget, isOver } = figureOf(node, name);
        const own = METRICS.find((metric) => metric.name === name);
        const isOpen = own && node.rows.some(({ metrics }) => metrics && isOpenEnded(metrics, own.name));
        return (
          value !== undefined && (
            <span title={isOpen ? OPEN_END_NOTE : undefined}>
              <span data-severity={isOver ? 'error' : undefined}>{formatFigure(value) + (isOpen ? OPEN_END : '')}</span>
              {budget !== undefined && <span className="muted">{` / ${formatFigure(budget)}`}</span>}
            </span>
          )
        );
      },
    }),
  );
  return [columns.filter(({ id }) => budgeted.has(id)), columns.filter(({ id }) => !budgeted.has(id))];
}

const FINDING_COLUMNS = SEVERITIES.map((severity): Column<TreeNode> => ({
  id: severity,
  title: `${severity[0].toUpperCase()}${severity.slice(1)}s`,
  width: '80px',
  isNumeric: true,
  cell: (node) => (
    <span data-severity={severity} title={[...new Set(node.rows.flatMap(({ findingIds }) => findingIds))].join('\n')}>
      {findingsOf(node, severity) || ''}
    </span>
  ),
}));

/** Folders, shaders and permutations. A folder or a shader shows the worst of what is below it. */
export function ProjectTree({ rows }: { rows: readonly FolderRow[] }): ReactNode {
  const tree = useMemo(() => treeOf(rows), [rows]);
  const [budgeted, others] = useMemo(() => figureColumns(rows), [rows]);
  const [chosen, setChosen] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [currentKey, setCurrentKey] = useState<string>();
  const isOpen = (node: TreeNode): boolean => chosen.get(node.key) ?? startsOpen(node);
  const setOpen = (node: TreeNode, value: boolean): void => setChosen(new Map(chosen).set(node.key, value));
  const activate = (node: TreeNode): void =>
    node.children.length > 0 ? setOpen(node, !isOpen(node)) : open(node.rows[0]);
  const nodes = visibleNodes(tree, isOpen);
  const current = nodes.find(({ key, children }) => key === currentKey && children.length > 0);

  const name: Column<TreeNode> = {
    id: 'name',
    title: 'Shader',
    width: 'minmax(320px, 2fr)',
    cell(node) {
      const isBranch = node.children.length > 0;
      const [Twisty, Icon] = [isOpen(node) ? ChevronDown : ChevronRight, node.kind === 'folder' ? Folder : FileCode];
      return (
        <button
          type="button"
          className="tree-name row"
          style={{ marginLeft: node.depth * INDENT }}
          aria-expanded={isBranch ? isOpen(node) : undefined}
          title={isBranch ? undefined : `Open ${node.rows[0].file} as a session`}
          tabIndex={-1}
          onClick={() => activate(node)}
        >
          <Twisty size={14} className="muted" visibility={isBranch ? undefined : 'hidden'} />
          {node.kind !== 'permutation' && <Icon size={14} className="muted" />}
          <span className={isBranch ? 'mono truncate' : 'place-link mono truncate'}>{node.name}</span>
        </button>
      );
    },
  };
  const status: Column<TreeNode> = {
    id: 'status',
    title: 'Status',
    width: 'minmax(380px, 3fr)',
    cell: (node) => <Status node={node} />,
  };
  const error = nodes.find(({ key, children }) => key === currentKey && children.length === 0)?.rows[0].error;
  return (
    <>
      <DataTable
        label="Shaders"
        rows={nodes}
        columns={[name, status, ...budgeted, ...FINDING_COLUMNS, ...others]}
        keyOf={({ key }) => key}
        current={currentKey}
        onCurrent={({ key }) => setCurrentKey(key)}
        onOpen={activate}
        empty="No shader is broken or over its budget."
        commands={[
          { title: 'Expand the row', keys: ['ArrowRight'], isDisabled: !current, run: () => setOpen(current!, true) },
          { title: 'Collapse the row', keys: ['ArrowLeft'], isDisabled: !current, run: () => setOpen(current!, false) },
        ]}
      />
      {error !== undefined && (
        <p className="folder-legend mono" data-severity="error">
          {error}
        </p>
      )}
    </>
  );
}
