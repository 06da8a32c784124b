import type { ReactNode } from 'react';
import { TopBar } from '../shell/TopBar';

export function FolderAnalysisScreen(): ReactNode {
  return <TopBar></TopBar>;
}
