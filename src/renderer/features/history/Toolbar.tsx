import { GitCompareArrows, Trash2, Upload } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { useCommands } from '../../ui/commands';
import { formatCount, plural } from '../../ui/format';
import { compareAddress, navigate } from '../../platform/route';
import { importSessions } from './actions';
import { setTicked, useHistoryView } from './state';

interface Props {
  /** Of the sessions in the table. */
  readonly count: number | undefined;
  /** Undefined while there is nothing to delete. */
  readonly onDelete: (() => void) | undefined;
  readonly onEnterList: () => void;
}

export function Toolbar({ count, onDelete, onEnterList }: Props): ReactNode {
  const { search, isGrouped, ticked } = useHistoryView();
  const field = useRef<HTMLInputElement>(null);
  const files = useRef<HTMLInputElement>(null);
  const canCompare = ticked.size === 2;
  // The earlier session goes on the left.
  const compare = (): void => navigate(compareAddress(...[...ticked].sort((a, b) => a - b)));
  const toggleGroups = (): void => useHistoryView.setState({ isGrouped: !isGrouped });
  const untick = (): void => setTicked(ticked, false);
  const pickFiles = (): void => files.current?.click();
  useCommands('History', [
    { title: 'Search the history', keys: ['/', 'Mod+F'], run: () => field.current?.select() },
    { title: 'Group by shader', keys: ['G'], run: toggleGroups },
    { title: 'Compare the two picked sessions', keys: ['C'], isDisabled: !canCompare, run: compare },
    { title: 'Put back the picked sessions', keys: ['Escape'], run: untick },
    { title: 'Import sessions', run: pickFiles },
  ]);
  return (
    <div className="row history-toolbar">
      <input
        ref={field}
        role="searchbox"
        aria-label="Search the history"
        placeholder="Search names, notes, flags, tag:NAME or #ID"
        spellCheck={false}
        value={search}
        onChange={({ target }) => useHistoryView.setState({ search: target.value })}
        onKeyDown={(event) => {
          if (event.key === 'Escape') useHistoryView.setState({ search: '' });
          if (event.key !== 'ArrowDown' && event.key !== 'Enter') return;
          event.preventDefault();
          onEnterList();
        }}
      />
      <label className="row">
        <input type="checkbox" checked={isGrouped} onChange={toggleGroups} />
        Group by shader
      </label>
      <span className="muted grow truncate" role="status" aria-label="Count">
        {count !== undefined && plural(count, 'session')}
        {ticked.size > 0 && `, ${formatCount(ticked.size)} picked`}
      </span>
      {ticked.size > 0 && (
        <button type="button" className="button quiet" onClick={untick}>
          Pick none
        </button>
      )}
      <button type="button" className="button" title="Pick two sessions" disabled={!canCompare} onClick={compare}>
        <GitCompareArrows size={13} />
        Compare
      </button>
      <button type="button" className="button" disabled={!onDelete} onClick={onDelete}>
        <Trash2 size={13} />
        Delete{ticked.size > 0 && ` ${formatCount(ticked.size)}`}
      </button>
      <button type="button" className="button" onClick={pickFiles}>
        <Upload size={13} />
        Import…
      </button>
      <input
        ref={files}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          if (target.files?.length) void importSessions(Array.from(target.files, (file) => ({ file })));
          // Or choosing the same file again would go unnoticed.
          target.value = '';
        }}
      />
    </div>
  );
}
