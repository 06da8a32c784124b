import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCommands } from '../palette/registry';
import { openBranch } from '../pipeline/rerun';
import { useSession } from '../session/store';
import { IconButton } from '../shell/IconButton';
import { sessionAddress } from '../shell/route';

export function BranchButton(): ReactNode {
  const session = useSession((state) => state.session);
  const pass = useSession((state) => state.wanted.pass);
  const branch = (): void => void openBranch(session, pass);
  useCommands('Replay', [{ title: 'Change the passes after this one', keys: ['B'], run: branch }]);
  return <IconButton icon={GitBranch} label="Change the passes after this one" shortcut="B" onClick={branch} />;
}

export function ParentLink(): ReactNode {
  const parent = useSession((state) => state.session.parent);
  return (
    parent && (
      <a className="chip parent-link row" href={sessionAddress(parent.id)}>
        <GitBranch size={11} />
        from session {parent.id} after pass {parent.pass}
      </a>
    )
  );
}
