import { useQuery } from '@tanstack/react-query';
import { Download, Pencil, StickyNote } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { sessionTitle } from '../../platform/queries';
import { useSession } from '../../session/store';
import { Button } from '../../ui/Button';
import { IconButton } from '../../ui/IconButton';
import { Popup } from '../../ui/Popup';
import { useCommands } from '../../ui/commands';
import { LabelFields } from './LabelFields';
import { Tags } from './Tags';
import { exportSession } from './export';
import { rowsQuery } from './queries';

/** The heading of an open session, from which it can be labelled and exported. */
export function SessionTitle(): ReactNode {
  const opened = useSession((state) => state.session);
  const session = useQuery(rowsQuery([opened.id])).data?.rows.at(0) ?? opened;
  const [isOpen, setOpen] = useState(false);
  const save = (): void => void exportSession(session);
  useCommands('General', [
    { title: 'Rename, tag or annotate the session', keys: ['F2'], run: () => setOpen(true) },
    { title: 'Export the session', run: save },
  ]);
  return (
    <>
      <title>{`${sessionTitle(session)} – SpirScope`}</title>
      <h1 className="session-name truncate" title={session.filePath ?? session.fileName}>
        {sessionTitle(session)}
      </h1>
      <Tags tags={session.tags} />
      <Popover.Root open={isOpen} onOpenChange={setOpen}>
        <Popover.Trigger asChild>
          <IconButton icon={session.note ? StickyNote : Pencil} label="Name, tags, note and export" shortcut="F2" />
        </Popover.Trigger>
        <Popup className="label-popover" label="Labels">
          <LabelFields session={session} />
          <Button icon={Download} text="Export the session…" onClick={save} />
        </Popup>
      </Popover.Root>
    </>
  );
}
