import type { ReactNode } from 'react';
import { TopBar } from '../shell/TopBar';

export function CompareScreen({ ids }: { ids: readonly number[] }): ReactNode {
  return <TopBar>{ids}</TopBar>;
}
