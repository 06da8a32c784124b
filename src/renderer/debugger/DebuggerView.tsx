import type { ReactNode } from 'react';

export function DebuggerView(): ReactNode {
  return null;
}
