import { SearchAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandButton } from '../palette/controls';
import { useCommands } from '../palette/registry';
import { bisectionAddress, navigate } from '../shell/route';

export function BisectButton({ id }: { id: number }): ReactNode {
  const command = { title: 'Find the breaking pass', run: () => navigate(bisectionAddress(id)) };
  useCommands('General', [command]);
  return <CommandButton icon={SearchAlert} command={command} />;
}
