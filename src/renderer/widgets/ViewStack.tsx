import { Activity, type ReactNode } from 'react';
import type { View } from '../platform/features';
import { FaultBoundary } from '../ui/FaultBoundary';

interface Props {
  readonly pane: string;
  readonly views: readonly Pick<View, 'name' | 'View'>[];
  readonly shown: string;
}

/** A hidden view keeps its place and its folds, and asks the host for nothing. */
export function ViewStack({ pane, views, shown }: Props): ReactNode {
  return views.map(({ name, View }) => (
    <Activity key={name} mode={name === shown ? 'visible' : 'hidden'}>
      <div className="view fill column" role="tabpanel" id={`${pane}-${name}`} aria-labelledby={`tab-${name}`}>
        <FaultBoundary>
          <View />
        </FaultBoundary>
      </div>
    </Activity>
  ));
}
