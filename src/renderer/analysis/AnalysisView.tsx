import type { ReactNode } from 'react';

export function AnalysisView(): ReactNode {
  return null;
}
