import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { UNIFORMITIES, type DivergentBranch, type Uniformity as Level } from '../../../core/tools/report/model/types';
import type { EntryView } from '../../../main/features/analysis/models';
import { bodyOf } from '../../platform/client';
import { paramOf, type Moment } from '../../platform/queries';
import { useSpecialization } from '../../session/scene';
import { useSession } from '../../session/store';
import { DataTable, type Column } from '../../ui/DataTable';
import { formatCount, plural } from '../../ui/format';
import { ErrorNotice } from '../../ui/Notice';
import { Chain, PlaceLink } from './parts';
import { analyses } from './state';

const MEANINGS: Readonly<Record<Level, string>> = {
  uniform: 'is the same in every invocation',
  workgroup: 'is the same within a workgroup',
  memory: 'is the same within a workgroup, unless its invocations race on memory',
  subgroup: 'is the same within a subgroup',
  quad: 'is the same only within a quad',
  divergent: 'can differ between any two invocations',
};

const COLUMNS: readonly Column<DivergentBranch>[] = [
  { id: 'branch', title: 'Branch', width: 'minmax(200px, 1fr)', cell: ({ place }) => <PlaceLink place={place} /> },
  {
    id: 'cause',
    title: 'It depends on what',
    width: 'minmax(200px, 1.5fr)',
    sortBy: ({ chain }) => chain.at(-1)?.note,
    cell: ({ chain }) => <span title={chain.at(-1)?.note}>{chain.at(-1)?.note}</span>,
  },
];

interface Props {
  readonly entry: EntryView;
  readonly entryIndex: number;
  readonly moment: Moment;
}

export function Uniformity(props: Props): ReactNode {
  const { values, divergentValues, branches, divergentBranches } = props.entry.uniformity;
  const select = useSession((state) => state.select);
  const selected = useSession((state) => state.wanted.selection?.uid);
  return (
    <>
      <p>
        <strong>{formatCount(divergentValues)}</strong> of {plural(values, 'value')} and{' '}
        <strong>{formatCount(divergentBranches.length)}</strong> of {plural(branches, 'branch', 'branches')} can differ
        within a subgroup.
      </p>
      <DataTable
        label="Divergent branches"
        rows={divergentBranches}
        columns={COLUMNS}
        keyOf={({ place }) => place.uid}
        current={selected}
        onCurrent={({ place }) => select(place.uid)}
        empty="No branch can diverge."
      />
      <OfSelection {...props} />
    </>
  );
}

function OfSelection({ entry: { instructions }, entryIndex, moment }: Props): ReactNode {
  const uid = useSession((state) => state.selection?.uid) ?? 0;
  const level = UNIFORMITIES[instructions.uniformities[instructions.uids.indexOf(uid)]] as Level | undefined;
  const { spec } = useSpecialization();
  const { data: chain, error } = useQuery({
    queryKey: ['divergence', paramOf(moment), entryIndex, uid, spec],
    queryFn: () =>
      bodyOf(
        analyses.divergence.$get({
          param: paramOf(moment),
          query: { entry: String(entryIndex), uid: String(uid), spec: JSON.stringify(spec) },
        }),
      ),
    enabled: level !== undefined && level !== 'uniform',
  });
  return (
    <section aria-label="Uniformity of the selection">
      <p className={level ? undefined : 'muted'}>
        {level
          ? `The selection ${MEANINGS[level]}.`
          : 'Select a value or a branch to see whether it diverges, and why.'}
      </p>
      {error && <ErrorNotice title="The cause could not be found" message={error.message} />}
      {chain && <Chain steps={chain} />}
    </section>
  );
}
