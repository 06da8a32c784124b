import './compile.css';
import { useQuery } from '@tanstack/react-query';
import { FileDiff, RotateCw, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { api, bodyOf } from '../../platform/client';
import { useSetup } from '../../platform/queries';
import { runAgain } from '../../platform/runs/rerun';
import { useSession } from '../../session/store';
import { Button } from '../../ui/Button';
import { IconButton } from '../../ui/IconButton';
import { useCommands } from '../../ui/commands';
import { plural } from '../../ui/format';
import { shortNames } from '../../widgets/source/file-names';

const POLL_MILLISECONDS = 1000;

/** Appears when the session's file, or one that it includes, holds something else than was recorded. */
export function RunAgainOffer(): ReactNode {
  const { id, filePath } = useSession((state) => state.session);
  const [dismissed, setDismissed] = useState<string>();
  const { data: changes = [] } = useQuery({
    queryKey: ['changed-files', id],
    queryFn: () => bodyOf(api.sessions[':id']['changed-files'].$get({ param: { id: String(id) } })),
    enabled: filePath !== undefined,
    staleTime: 0,
    refetchInterval: POLL_MILLISECONDS,
  });
  const version = changes.map(({ hash }) => hash).join();
  if (filePath === undefined || changes.length === 0 || version === dismissed) return null;

  return <Offer paths={changes.map(({ path }) => path)} onDismiss={() => setDismissed(version)} />;
}

function Offer({ paths, onDismiss }: { paths: string[]; onDismiss: () => void }): ReactNode {
  const session = useSession((state) => state.session);
  const { maxInputBytes } = useSetup();
  const others = paths.length > 1 ? ` and ${plural(paths.length - 1, 'other file')} have` : ' has';
  const run = (): void => void runAgain(session, session.filePath!, maxInputBytes);
  useCommands('General', [{ title: 'Run again on the changed file', keys: ['Mod+Enter'], run }]);
  return (
    <div className="notice run-again" role="status" aria-label="Changed on disk">
      <FileDiff size={14} />
      <span className="grow truncate" title={paths.join('\n')}>
        <strong>{shortNames(paths)[0]}</strong>
        {others} changed on disk.
      </span>
      <Button icon={RotateCw} text="Run again" onClick={run} />
      <IconButton icon={X} label="Dismiss" onClick={onDismiss} />
    </div>
  );
}
