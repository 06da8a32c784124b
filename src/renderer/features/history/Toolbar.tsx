import { GitCompareArrows, Trash2, Upload } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { compareAddress, navigate } from '../../platform/route';
import { Button, FileButton } from '../../ui/Button';
import { useCommands } from '../../ui/commands';
import { formatCount, plural } from '../../ui/format';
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
  const files = useRef<HTMLButtonElement>(null);
  const canCompare = ticked.size === 2;
  // The earlier session goes on the left.
  const compare = (): void => navigate(compareAddress(...[...ticked].sort((a, b) => a - b)));
  const toggleGroups = (): void => useHistoryView.setState({ isGrouped: !isGrouped });
  const untick = (): void => setTicked(ticked, false);

  useCommands('History', [
    { title: 'Search the history', keys: ['/', 'Mod+F'], run: () => field.current?.select() },
    { title: 'Group by shader', keys: ['G'], run: toggleGroups },
    { title: 'Compare the two picked sessions', keys: ['C'], isDisabled: !canCompare, run: compare },
    { title: 'Put back the picked sessions', keys: ['Escape'], run: untick },
    { title: 'Import sessions', run: () => files.current?.click() },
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
      {ticked.size > 0 && <Button kind="quiet" text="Pick none" onClick={untick} />}
      <Button
        icon={GitCompareArrows}
        text="Compare"
        title="Pick two sessions"
        disabled={!canCompare}
        onClick={compare}
      />
      <button type="button" className="button" disabled={!onDelete} onClick={onDelete}>
        <Trash2 size={13} />
        Delete{ticked.size > 0 && ` ${formatCount(ticked.size)}`}
      </button>
      <FileButton
        ref={files}
        icon={Upload}
        text="Import…"
        multiple
        onChoose={(chosen) => void importSessions(chosen.map((file) => ({ file })))}
      />
    </div>
  );
}
