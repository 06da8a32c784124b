import './dominators.css';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ToggleGroup } from 'radix-ui';
import { useMemo, useState, type ReactNode } from 'react';
import type { DominatorView } from '../../main/api/views/models';
import { bodyOf } from '../api/client';
import { paramOf, views, type Moment } from '../api/queries';
import { boundsOf } from '../graph/geometry';
import { GraphCanvas } from '../graph/GraphCanvas';
import { NoGraph } from '../graph/parts';
import { shownFunction, useSession } from '../session/store';
import { plural } from '../shell/format';
import { ancestorsOf, layoutTree } from './tree-layout';
import { TreePicture } from './TreePicture';

export function DominatorsView(): ReactNode {
  const moment = useSession((state) => state.moment);
  const func = useSession(shownFunction);
  const [kind, setKind] = useState('dominators');
  const { data, error } = useQuery({
    queryKey: ['dominators', moment, func?.uid, kind],
    queryFn: async () => {
      const query = { function: String(func!.uid), post: String(kind === 'post') };
      return { moment, view: await bodyOf(views.dominators.$get({ param: paramOf(moment), query })) };
    },
    enabled: Boolean(func),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (!func || !data) return <NoGraph error={error} hasFunction={Boolean(func)} />;
  const { isPost, omittedCount } = data.view;
  const toolbar = (
    <>
      <ToggleGroup.Root
        className="segments"
        type="single"
        aria-label="Tree"
        value={kind}
        onValueChange={(chosen) => setKind(chosen || kind)}
      >
        <ToggleGroup.Item value="dominators">Dominators</ToggleGroup.Item>
        <ToggleGroup.Item value="post">Post-dominators</ToggleGroup.Item>
      </ToggleGroup.Root>
      {omittedCount > 0 && (
        <span
          className="figure"
          title={isPost ? 'No path leads from them out of the function.' : 'No path leads to them from the entry.'}
        >
          {plural(omittedCount, isPost ? 'endless block' : 'unreachable block')} left out
        </span>
      )}
    </>
  );
  return <Tree {...data} toolbar={toolbar} />;
}

function Tree({ moment, view, toolbar }: { moment: Moment; view: DominatorView; toolbar: ReactNode }): ReactNode {
  const { nodes, functionUid, isPost } = view;
  const subject = `${functionUid}/${String(isPost)}`;
  const selection = useSession((state) => state.selection);
  const blockUid = useSession((state) => state.details?.blockUid || undefined);
  const ancestors = useMemo(() => ancestorsOf(nodes, blockUid), [nodes, blockUid]);

  const [folds, setFolds] = useState({ subject, selection, collapsed: new Set<number>() });
  if (folds.subject !== subject) {
    setFolds({ subject, selection, collapsed: new Set() });
  } else if (folds.selection !== selection) {
    // A new selection opens whatever hides it.
    const kept = [...folds.collapsed].filter((uid) => !ancestors.has(uid));
    setFolds({ subject, selection, collapsed: kept.length < folds.collapsed.size ? new Set(kept) : folds.collapsed });
  }
  const toggle = (uid: number): void => {
    const collapsed = new Set(folds.collapsed);
    if (!collapsed.delete(uid)) collapsed.add(uid);
    setFolds({ ...folds, collapsed });
  };

  const scene = useMemo(() => {
    const boxes = layoutTree(nodes, folds.collapsed);
    return { subject, bounds: boundsOf(boxes), nodes: boxes };
  }, [nodes, folds.collapsed, subject]);
  return (
    <GraphCanvas
      label={isPost ? 'Post-dominator tree' : 'Dominator tree'}
      scene={scene}
      moment={moment}
      focusUid={blockUid}
      toolbar={toolbar}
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
