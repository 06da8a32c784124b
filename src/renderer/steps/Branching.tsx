import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCommands } from '../palette/registry';
import { CUSTOM, useDraft } from '../pipeline/draft';
import { openShader } from '../pipeline/launcher';
import { useSession } from '../session/store';
import { IconButton } from '../shell/IconButton';
import { sessionAddress } from '../shell/route';

/** Offers the passes after the shown one for editing, to run as a new session on the module that it left. */
export function BranchButton(): ReactNode {
  const { id, fileName, flags, passes, targetEnv = '' } = useSession((state) => state.session);
  const pass = useSession((state) => state.wanted.pass);
  const branch = (): void => {
    useDraft.setState({
      preset: CUSTOM,
      passes: passes.slice(pass).map(({ name, argument = '' }, key) => ({ key, name, argument })),
      targetEnv,
      skipsValidation: flags.includes('--skip-validation'),
    });
    const origin =
      pass === 0 ? `The input of session ${id}` : `Session ${id} after pass ${pass}, ${passes[pass - 1].name}`;
    openShader({ source: { kind: 'branch', id, pass }, name: fileName, origin });
  };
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
