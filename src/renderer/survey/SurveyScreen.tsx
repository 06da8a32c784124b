import type { ReactNode } from 'react';
import { TopBar } from '../shell/TopBar';

export function SurveyScreen(): ReactNode {
  return <TopBar></TopBar>;
}
