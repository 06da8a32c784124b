import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { Expansion } from '../../../main/features/graphs/neighbourhood';
import type { Grouping } from '../../../main/features/graphs/user-groups';
import { bodyOf } from '../../platform/client';
import { paramOf, views, type Moment } from '../../platform/queries';
import { shownFunction, useSession } from '../../session/store';
import { EmptyState } from '../../ui/Notice';
import { Segments } from '../../ui/Segments';
import { plural } from '../../ui/format';
import { Summary } from '../../ui/Summary';
import { GraphCanvas } from '../../widgets/GraphCanvas';
import type { Scene } from '../../widgets/graph/camera';
import { boundsOf, grown } from '../../widgets/graph/geometry';
import { NoGraph } from '../../widgets/graph/parts';
import type { Ways } from '../../widgets/graph/walk';
import { ValuePicture, type ValueLink } from './ValuePicture';
import { drawValues } from './drawing';
import { linkBetween } from './links';
import { layoutValues, type ValueLayout } from './value-layout';

/** Room for the buttons on the sides of the outermost nodes. */
const TOGGLE_MARGIN = 8;
const GROUPINGS = { opcode: 'By opcode', block: 'By block' };
const NONE: readonly Expansion[] = [];

interface Loaded {
  readonly moment: Moment;
  readonly isAroundSelection: boolean;
  readonly links: readonly ValueLink[];
  readonly layout: ValueLayout;
  readonly scene: Scene;
}

async function load(
  moment: Moment,
  centre: number,
  functionUid: number,
  expansions: readonly Expansion[],
  grouping: Grouping,
): Promise<Loaded | null> {
  const json = { centre, function: functionUid, expansions: [...expansions], grouping };
  const { nodes, edges } = await bodyOf(views['def-use'].$post({ param: paramOf(moment), json }));
  if (nodes.length === 0) return null;
  const layout = layoutValues(nodes);
  const boxes = [...layout.values, ...layout.more];
  const byUid = new Map(layout.values.map((box) => [box.uid, box]));
  const links = edges.map(({ definition, user }) => {
    const [from, to] = [byUid.get(definition)!, byUid.get(user)!];
    return { from, to, ...linkBetween(from, to, boxes) };
  });
  const bounds = grown(boundsOf([...boxes, ...links.map((link) => link.bounds)]), TOGGLE_MARGIN);
  const { uid } = nodes[0].line;
  return {
    moment,
    isAroundSelection: uid === centre,
    links,
    layout,
    scene: { subject: String(uid), bounds, nodes: layout.values },
  };
}

export function DefUseView(): ReactNode {
  const moment = useSession((state) => state.moment);
  const centre = useSession((state) => state.focus?.line.uid ?? state.selection?.uid ?? 0);
  const functionUid = useSession((state) => shownFunction(state)?.uid ?? 0);
  const functionName = useSession((state) => (state.focus?.functionUid === 0 ? undefined : shownFunction(state)?.name));
  const [opened, setOpened] = useState({ centre, expansions: NONE });
  const expansions = opened.centre === centre ? opened.expansions : NONE;
  const [grouping, setGrouping] = useState<Grouping>('opcode');
  const { data, error } = useQuery({
    queryKey: ['def-use', moment, centre, functionUid, expansions, grouping],
    queryFn: () => load(moment, centre, functionUid, expansions, grouping),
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
    ? `${plural(operands.total, 'operand')} · ${plural(users.total, 'user')}${line.change === 'removed' ? `, before this ${data.moment.step ? 'step' : 'pass'} removed it` : ''}`
    : `${centre ? 'The selection is not here' : 'Nothing is selected'}: starting from the last result`;
  const hasGroups = data.layout.values.some(({ node }) => node.users.groupCount);
  const other = grouping === 'opcode' ? 'block' : 'opcode';
  return (
    <GraphCanvas
      name="Def-use"
      fileNames={[functionName, line.tokens[0].text, 'def', 'use']}
      label="Def-use graph"
      scene={data.scene}
      moment={data.moment}
      focusUid={centre}
      ways={waysOf(data.links)}
      commands={[{ title: `Group users by ${other}`, keys: ['G'], run: () => setGrouping(other) }]}
      draw={() => drawValues(data.layout.values, data.links)}
      toolbar={
        <>
          {(hasGroups || grouping !== 'opcode') && (
            <Segments label="Group users" choices={GROUPINGS} value={grouping} onChange={setGrouping} />
          )}
          <Summary text={summary} />
        </>
      }
      legend="Values flow from left to right. Click one to centre on it, or a count to open that side."
    >
      {(viewport) => (
        <ValuePicture
          layout={data.layout}
          links={data.links}
          viewport={viewport}
          selectedUid={centre}
          onExpand={expand}
        />
      )}
    </GraphCanvas>
  );
}

/** An edge to a group leads on to its first member. */
function waysOf(links: readonly ValueLink[]): Ways {
  const operandsOf = (uid: number): number[] => links.filter(({ to }) => to.uid === uid).map(({ from }) => from.uid);
  const usersOf = (uid: number): number[] =>
    links.filter(({ from }) => from.uid === uid).map(({ to }) => to.node.firstMember ?? to.uid);
  return { up: { noun: 'an operand', from: operandsOf }, down: { noun: 'a user', from: usersOf } };
}
