import { GitBranch, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { sessionAddress } from '../../platform/route';
import { openBranch, openInput } from '../../platform/runs/rerun';
import { useSession } from '../../session/store';
import { Button } from '../../ui/Button';
import { IconButton } from '../../ui/IconButton';
import { useCommands } from '../../ui/commands';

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
      <a className="chip parent-link row" href={sessionAddress(parent.id, parent.pass)}>
        <GitBranch size={11} />
        from session {parent.id} after pass {parent.pass}
      </a>
    )
  );
}

export function AnotherPipelineButton(): ReactNode {
  const session = useSession((state) => state.session);
  return <Button kind="quiet" icon={RotateCw} text="Another pipeline…" onClick={() => void openInput(session)} />;
}
