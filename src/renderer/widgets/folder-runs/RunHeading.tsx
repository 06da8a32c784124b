import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FolderRunSummary } from '../../../main/store/history/folder-run';
import { blobOf } from '../../platform/client';
import { folderNameOf, folderRunName } from '../../platform/folder-runs';
import { save } from '../../platform/save';
import { Button } from '../../ui/Button';
import { ErrorNotice } from '../../ui/Notice';
import { useCommands } from '../../ui/commands';
import { KINDS } from './status';

interface Props<Format extends string> {
  readonly run: FolderRunSummary;
  readonly subject: string;
  /** The extensions under which it can be saved. */
  readonly formats: readonly Format[];
  readonly fileOf: (format: Format) => Parameters<typeof blobOf>[0];
  /** Stands before the buttons. */
  readonly children?: ReactNode;
}

/** Says what was run, and saves the results. */
export function RunHeading<Format extends string>({
  run,
  subject,
  formats,
  fileOf,
  children,
}: Props<Format>): ReactNode {
  const stem = [run.kind, folderNameOf(run), folderRunName(run.id), ...(run.status === 'done' ? [] : ['partial'])];
  const saving = useMutation({
    mutationFn: async (format: Format) => save(await blobOf(fileOf(format)), `${stem.join('-')}.${format}`),
  });
  const titleOf = (format: Format): string => `Save as ${format.toUpperCase()}`;
  useCommands(
    KINDS[run.kind].label,
    formats.map((format) => ({ title: titleOf(format), run: () => saving.mutate(format) })),
  );
  return (
    <>
      <header className="row run-heading">
        <h2 className="truncate" title={subject}>
          {subject}
        </h2>
        <span className="muted grow truncate" title={run.folder}>
          in {run.folder}
        </span>
        {children}
        {formats.map((format) => (
          <Button
            key={format}
            icon={Download}
            text={format.toUpperCase()}
            aria-label={titleOf(format)}
            onClick={() => saving.mutate(format)}
          />
        ))}
      </header>
      {saving.error && <ErrorNotice title="The file was not saved" message={saving.error.message} />}
    </>
  );
}
