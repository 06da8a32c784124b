import type { ReactNode } from 'react';
import { TopBar } from '../shell/TopBar';

export function BisectionScreen({ sessionId }: { sessionId: number }): ReactNode {
  return <TopBar>{sessionId}</TopBar>;
}
