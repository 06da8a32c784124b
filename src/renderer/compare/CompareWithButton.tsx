import { GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandButton } from '../palette/controls';
import { useCommands } from '../palette/registry';
import { compareAddress, navigate } from '../shell/route';

export function CompareWithButton({ id }: { id: number }): ReactNode {
  const command = { title: 'Compare with…', run: () => navigate(compareAddress(id)) };
  useCommands('General', [command]);
  return <CommandButton icon={GitCompareArrows} command={command} />;
}
