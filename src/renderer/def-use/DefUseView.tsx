import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { Neighbourhood } from '../../main/api/views/models';
import type { Expansion } from '../../main/api/views/neighbourhood';
import { bodyOf } from '../api/client';
import { paramOf, views, type Moment } from '../api/queries';
import type { Scene } from '../graph/camera';
import { boundsOf, grown } from '../graph/geometry';
import { GraphCanvas } from '../graph/GraphCanvas';
import { NoGraph } from '../graph/parts';
import { shownFunction, useSession } from '../session/store';
import { plural } from '../shell/format';
import { EmptyState } from '../shell/Notice';
import { layoutValues, type ValueLayout } from './value-layout';
import { ValuePicture } from './ValuePicture';

/** Room for the buttons on the sides of the outermost nodes. */
const TOGGLE_MARGIN = 8;
const NONE: readonly Expansion[] = [];

interface Loaded {
  readonly moment: Moment;
  readonly isAroundSelection: boolean;
  readonly edges: Neighbourhood['edges'];
  readonly layout: ValueLayout;
  readonly scene: Scene;
}

async function load(
  moment: Moment,
  centre: number,
  functionUid: number,
  expansions: readonly Expansion[],
): Promise<Loaded | null> {
  const json = { centre, function: functionUid, expansions: [...expansions] };
  const { nodes, edges } = await bodyOf(views['def-use'].$post({ param: paramOf(moment), json }));
  if (nodes.length === 0) return null;
  const layout = layoutValues(nodes);
  const bounds = grown(boundsOf([...layout.values, ...layout.more]), TOGGLE_MARGIN);
  const { uid } = nodes[0].line;
  return {
    moment,
    isAroundSelection: uid === centre,
    edges,
    layout,
    scene: { subject: String(uid), bounds, nodes: layout.values },
  };
}

export function DefUseView(): ReactNode {
  const moment = useSession((state) => state.moment);
  const centre = useSession((state) => state.selection?.uid ?? 0);
  const functionUid = useSession((state) => shownFunction(state)?.uid ?? 0);
  const [opened, setOpened] = useState({ centre, expansions: NONE });
  const expansions = opened.centre === centre ? opened.expansions : NONE;
  const { data, error } = useQuery({
    queryKey: ['def-use', moment, centre, functionUid, expansions],
    queryFn: () => load(moment, centre, functionUid, expansions),
    placeholderData: keepPreviousData,
  });
  if (data === null) return <EmptyState>The module has no values.</EmptyState>;
  if (!data) return <NoGraph error={error} hasFunction />;

  const expand = (expansion: Expansion): void => {
    const others = expansions.filter(({ uid, side }) => uid !== expansion.uid || side !== expansion.side);
    setOpened({ centre, expansions: [...others, expansion] });
  };
  const { operands, users, line } = data.layout.values[0].node;
  const summary = data.isAroundSelection
    ? `${plural(operands.total, 'operand')} · ${plural(users.total, 'user')}${line.change === 'removed' ? ', before this pass removed it' : ''}`
    : `${centre ? 'The selection is not here' : 'Nothing is selected'}: starting from the last result`;
  return (
    <GraphCanvas
      label="Def-use graph"
      scene={data.scene}
      moment={data.moment}
      focusUid={centre}
      toolbar={<span className="figure">{summary}</span>}
      legend="Values flow from left to right. Click one to centre on it, or a count to open that side."
    >
      {(viewport) => (
        <ValuePicture
          layout={data.layout}
          edges={data.edges}
          viewport={viewport}
          selectedUid={centre}
          onExpand={expand}
        />
      )}
    </GraphCanvas>
  );
}
