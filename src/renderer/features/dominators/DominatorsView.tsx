import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { max } from 'd3';
import { useMemo, useState, type ReactNode } from 'react';
import type { DominatorNode, DominatorView, FunctionSummary } from '../../../core/session/models';
import { bodyOf } from '../../platform/client';
import { paramOf, views, type Moment } from '../../platform/queries';
import { shownFunction, useSession } from '../../session/store';
import { Segments } from '../../ui/Segments';
import { formatCount, plural } from '../../ui/format';
import { ChangeCount } from '../../widgets/code/Tokens';
import { GraphCanvas } from '../../widgets/GraphCanvas';
import { boundsOf } from '../../widgets/graph/geometry';
import { NoGraph } from '../../widgets/graph/parts';
import { Revised } from '../../widgets/graph/revised';
import type { Ways } from '../../widgets/graph/walk';
import { TreePicture } from './TreePicture';
import { drawTree } from './drawing';
import { ancestorsOf, depthOf, layoutTree, type TreeBox, type TreePlace } from './tree-layout';

const KINDS = { dominators: 'Dominators', post: 'Post-dominators' };
type Kind = keyof typeof KINDS;

interface Loaded extends DominatorView {
  /** The nodes as they were when the tree last changed its shape, if they have been patched since. */
  readonly shape?: readonly DominatorNode[];
}

function revisedTree(): Revised<Loaded, DominatorNode> {
  return new Revised<Loaded, DominatorNode>(
    ({ nodes }) => nodes,
    (view, nodes) => ({ ...view, nodes, shape: view.shape ?? view.nodes }),
  );
}

export function DominatorsView(): ReactNode {
  const moment = useSession((state) => state.moment);
  const func = useSession(shownFunction);
  const [kind, setKind] = useState<Kind>('dominators');
  const [revised] = useState(revisedTree);
  const { data, error } = useQuery({
    queryKey: ['dominators', moment, func?.uid, kind],
    queryFn: async () => {
      const query = { function: String(func!.uid), post: String(kind === 'post') };
      const view = await revised.load((base) =>
        bodyOf(views.dominators.$get({ param: paramOf(moment), query: { ...query, base } })),
      );
      return { moment, view };
    },
    enabled: Boolean(func),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (!func || !data) return <NoGraph error={error} hasFunction={Boolean(func)} />;
  return <Tree {...data} func={func} kind={kind} setKind={setKind} />;
}

interface Props {
  readonly moment: Moment;
  readonly view: Loaded;
  readonly func: FunctionSummary;
  readonly kind: Kind;
  readonly setKind: (kind: Kind) => void;
}

function boxesOf(places: readonly TreePlace[], nodes: readonly DominatorNode[]): TreeBox[] {
  // Spelt out, because spreading two objects is slow enough to be felt on ten thousand.
  return places.map(({ index, uid, x, y, width, height, above, depth, descendantCount, isCollapsed }) => {
    const { name, roles, change, instructionCount, parent } = nodes[index];
    // prettier-ignore
    return { index, uid, x, y, width, height, above, depth, descendantCount, isCollapsed, name, roles, change, instructionCount, parent };
  });
}

function Tree({ moment, view, func, kind, setKind }: Props): ReactNode {
  const { nodes, shape = nodes, functionUid, isPost } = view;
  const subject = `${functionUid}/${String(isPost)}`;
  const attention = useSession((state) => state.attention);
  const select = useSession((state) => state.select);
  const blockUid = useSession(({ focus }) => {
    if (!focus?.blockUid) return undefined;
    const isDrawn = focus.blockUid === focus.keptBlockUid || shape.some(({ uid }) => uid === focus.blockUid);
    return isDrawn ? focus.blockUid : focus.keptBlockUid || undefined;
  });
  const ancestors = useMemo(() => ancestorsOf(shape, blockUid), [shape, blockUid]);

  const [folds, setFolds] = useState({ subject, attention, collapsed: new Set<number>() });
  if (folds.subject !== subject) {
    setFolds({ subject, attention, collapsed: new Set() });
  } else if (folds.attention !== attention) {
    // A new selection or step opens whatever hides it.
    const kept = [...folds.collapsed].filter((uid) => !ancestors.has(uid));
    setFolds({ subject, attention, collapsed: kept.length < folds.collapsed.size ? new Set(kept) : folds.collapsed });
  }
  const toggle = (uid: number): void => {
    const collapsed = new Set(folds.collapsed);
    if (!collapsed.delete(uid)) collapsed.add(uid);
    setFolds({ ...folds, collapsed });
  };

  const places = useMemo(() => layoutTree(shape, folds.collapsed), [shape, folds.collapsed]);
  const bounds = useMemo(() => boundsOf(places), [places]);
  const scene = useMemo(() => ({ subject, bounds, nodes: boxesOf(places, nodes) }), [subject, bounds, places, nodes]);
  const label = isPost ? 'Post-dominator tree' : 'Dominator tree';
  const start = nodes.find(({ uid }) => uid > 0)?.uid ?? 0;
  return (
    <GraphCanvas
      name="Dominators"
      fileNames={[func.name, isPost ? 'postdominators' : 'dominators']}
      label={label}
      scene={scene}
      moment={moment}
      focusUid={blockUid}
      ways={waysOf(scene.nodes, nodes)}
      commands={[
        { title: 'Go to the top', keys: ['Home'], run: () => select(start) },
        { title: 'Collapse or expand', keys: ['Enter'], isDisabled: !blockUid, run: () => toggle(blockUid!) },
        { title: 'Expand all', keys: ['E'], run: () => setFolds({ ...folds, collapsed: new Set() }) },
        { title: 'Show the other tree', keys: ['D'], run: () => setKind(kind === 'post' ? 'dominators' : 'post') },
      ]}
      draw={(sheet) => {
        const boxes = sheet ? scene.nodes : boxesOf(layoutTree(shape, new Set()), nodes);
        return drawTree(`${label} of ${func.name}`, boxes);
      }}
      hasMinimap
      legend={summaryOf(view, scene.nodes)}
      toolbar={
        <>
          <Segments label="Tree" choices={KINDS} value={kind} onChange={setKind} />
          <ChangeCount change="removed" count={func.removedBlockCount} />
        </>
      }
    >
      {(viewport) => (
        <TreePicture
          boxes={scene.nodes}
          viewport={viewport}
          selectedUid={blockUid}
          ancestors={ancestors}
          onToggle={toggle}
        />
      )}
    </GraphCanvas>
  );
}

function summaryOf({ isPost, omittedCount }: DominatorView, boxes: readonly TreeBox[]): string {
  const depth = `${formatCount(max(boxes, depthOf) ?? 0)} deep`;
  if (omittedCount === 0) return depth;
  return `${depth} · left out: ${plural(omittedCount, 'block')} with no path ${isPost ? 'to the exit' : 'from the entry'}`;
}

/** The child that is straight below comes first. */
function waysOf(boxes: readonly TreeBox[], nodes: readonly DominatorNode[]): Ways {
  const parentOf = (uid: number): number[] => {
    const parent = nodes[nodes.find((node) => node.uid === uid)!.parent] as DominatorNode | undefined;
    return parent?.uid ? [parent.uid] : [];
  };
  const childrenOf = (uid: number): number[] =>
    boxes
      .filter(({ above }) => above?.uid === uid)
      .sort((a, b) => a.x - b.x)
      .map((box) => box.uid);
  return { up: { noun: 'the parent', from: parentOf }, down: { noun: 'a child', from: childrenOf } };
}
