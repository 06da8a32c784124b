import { useQuery } from '@tanstack/react-query';
import { Download, Pencil, StickyNote } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import type { SessionSummary } from '../../main/store/history/session';
import { sessionTitle } from '../compare/rows';
import { useCommands } from '../palette/registry';
import { IconButton } from '../shell/IconButton';
import { exportSession } from './actions';
import { LabelFields } from './LabelFields';
import { rowsQuery } from './queries';
import { Tags } from './Tags';

/** The heading of an open session, from which it can be labelled and exported. */
export function SessionTitle({ session: opened }: { session: SessionSummary }): ReactNode {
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
        <Popover.Portal>
          <Popover.Content className="popover label-popover" aria-label="Labels" align="start" sideOffset={6}>
            <LabelFields session={session} />
            <button type="button" className="button" onClick={save}>
              <Download size={13} />
              Export the session…
            </button>
          </Popover.Content>
        </Popover.Portal>
      </Popover.Root>
    </>
  );
}
