import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { File, FileCode, Folder } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { languageOfFile } from '../../../core/analysis/source/languages';
import type { FolderEntry } from '../../../main/platform/folder-listing';
import { queryClient } from '../../platform/client';
import { useSetup } from '../../platform/queries';
import { useOpen } from '../../platform/runs/open';
import { Combobox } from '../../ui/Combobox';
import { formatBytes, formatCount } from '../../ui/format';
import { listingQuery } from '../../widgets/file-listing';

/** The next shader is most likely beside the last. */
const useLastFolder = create<{ folder?: string }>(() => ({}));

/** A path on the machine where the host runs, with what could complete it. */
export function PathField(): ReactNode {
  const { folder } = useSetup();
  const open = useOpen();
  const [text, setText] = useState(useLastFolder.getState().folder ?? folder);
  const { data: listing, error } = useQuery({ ...listingQuery(text), placeholderData: keepPreviousData });

  const choose = ({ path, name, isFolder }: FolderEntry): void => {
    useLastFolder.setState({ folder: isFolder ? path : path.slice(0, -name.length) });
    if (isFolder) setText(path);
    else open([{ path }]);
  };
  // The listing on screen can be behind the typing.
  const chooseTyped = async (): Promise<void> => {
    const { path, entries } = await queryClient.query(listingQuery(text)).catch(() => ({ path: '', entries: [] }));
    const entry = entries.find((candidate) => entries.length === 1 || candidate.path.replace(/[/\\]$/, '') === path);
    if (entry && entry.name !== '..') choose(entry);
  };
  const footer = listing?.omittedCount
    ? `${formatCount(listing.omittedCount)} more. Type to narrow the list.`
    : listing?.entries.length === 0 && 'No such file.';
  return (
    <Combobox
      label="Path"
      listLabel="Files"
      className="mono"
      placeholder="Path to a module, or to GLSL, HLSL or Slang"
      value={text}
      onChange={setText}
      items={listing?.entries ?? []}
      keyOf={({ path }) => path}
      onChoose={(entry) => (entry ? choose(entry) : void chooseTyped())}
      footer={error?.message ?? footer}
    >
      {({ name, isFolder, bytes }) => {
        const isShader =
          /\.spv(asm)?$|^spirscope\.json$/i.test(name) || (!isFolder && languageOfFile(name) !== undefined);
        const Icon = isFolder ? Folder : isShader ? FileCode : File;
        return (
          <>
            <Icon size={14} className={isShader ? 'shader-icon' : 'muted'} />
            <span className={isFolder || isShader ? 'grow truncate' : 'grow truncate muted'}>{name}</span>
            {!isFolder && <span className="figure">{formatBytes(bytes)}</span>}
          </>
        );
      }}
    </Combobox>
  );
}
