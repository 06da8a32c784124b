import './folder-field.css';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { File, Folder, FolderOpen } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { api, bodyOf } from '../platform/client';
import { useSetup } from '../platform/queries';
import { Button } from '../ui/Button';
import { Combobox } from '../ui/Combobox';
import { Popup } from '../ui/Popup';
import { formatCount } from '../ui/format';
import { listingQuery, unquoted } from './file-listing';

interface Props {
  readonly label: string;
  /** As typed. The host reads it with `typedPath`. */
  readonly value: string;
  readonly onChange: (path: string) => void;
  readonly disabled?: boolean;
}

/** A folder on the host's machine: typed, or chosen in a native dialog or a listing. Enter submits the form around it. */
export function FolderField({ label, value, onChange, disabled }: Props): ReactNode {
  const { host, folder } = useSetup();
  const [isListing, setListing] = useState(false);
  const pick = async (): Promise<void> => {
    const { path } = await bodyOf(api.files['pick-folder'].$post());
    if (path !== undefined) onChange(path);
  };
  const choose = (path: string): void => {
    onChange(unquoted(path));
    setListing(false);
  };
  const browse = (
    <Button icon={FolderOpen} text="Browse…" disabled={disabled} onClick={() => host === 'desktop' && void pick()} />
  );
  return (
    <div className="row grow folder-field">
      <input
        className="mono grow"
        aria-label={label}
        placeholder="Path to a folder of shaders, or to a spirscope.json"
        spellCheck={false}
        disabled={disabled}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
      {host === 'desktop' ? (
        browse
      ) : (
        <Popover.Root open={isListing} onOpenChange={setListing}>
          <Popover.Trigger asChild>{browse}</Popover.Trigger>
          <Popup className="folder-listing column" label="Choose a folder" align="end">
            <Listing start={(unquoted(value) || folder).replace(/[^/\\]$/, '$&/')} onChoose={choose} />
          </Popup>
        </Popover.Root>
      )}
    </div>
  );
}

function Listing({ start, onChoose }: { start: string; onChoose: (path: string) => void }): ReactNode {
  const [text, setText] = useState(start);
  const { data: listing, error } = useQuery({ ...listingQuery(text), placeholderData: keepPreviousData });
  const entries = listing?.entries ?? [];
  const fileCount = entries.filter(({ isFolder }) => !isFolder).length + (listing?.omittedCount ?? 0);
  const files = (
    <span className="row">
      <File size={14} />
      {formatCount(fileCount)} more {fileCount === 1 ? 'entry' : 'entries'}
    </span>
  );
  return (
    <>
      <Combobox
        label="Path"
        listLabel="Folders"
        className="mono"
        value={text}
        onChange={setText}
        items={entries.filter(({ isFolder }) => isFolder)}
        keyOf={({ path }) => path}
        onChoose={(entry) => (entry ? setText(entry.path) : onChoose(text))}
        footer={error?.message ?? (fileCount > 0 && files)}
      >
        {({ name }) => (
          <>
            <Folder size={14} className="muted" />
            <span className="grow truncate">{name}</span>
          </>
        )}
      </Combobox>
      <Button kind="primary" text="Choose this folder" onClick={() => onChoose(text)} />
    </>
  );
}
