import type { ReactNode } from 'react';
import { TopBar } from '../shell/TopBar';

export function HistoryScreen(): ReactNode {
  return <TopBar></TopBar>;
}
