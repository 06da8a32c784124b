import { GitCompareArrows, Trash2, Undo2, Upload } from 'lucide-react';
import { useRef, type ComponentProps, type ReactNode } from 'react';
import { compareAddress, navigate } from '../../platform/route';
import { Button, FileButton } from '../../ui/Button';
import { useCommands } from '../../ui/commands';
import { formatCount, plural } from '../../ui/format';
import { importSessions, onFirstClick } from './actions';
import { setTicked, showDeleted, useHistoryView } from './state';

interface Props {
  /** The sessions in the table. */
  readonly ids: readonly number[] | undefined;
  /** Those of them that the buttons act on. */
  readonly chosen: readonly number[];
  /** Deletes them, or purges those that are deleted. */
  readonly onRemove: () => void;
  readonly onRestore: () => void;
  readonly onPurgeAll: () => void;
  readonly onEnterList: () => void;
}

export function Toolbar({ ids, chosen, onRemove, onRestore, onPurgeAll, onEnterList }: Props): ReactNode {
  const { search, isGrouped, showsDeleted, ticked } = useHistoryView();
  const field = useRef<HTMLInputElement>(null);
  const files = useRef<HTMLButtonElement>(null);
  const canCompare = ticked.size === 2 && !showsDeleted;
  const hidden = ticked.size > 0 ? ticked.size - chosen.length : 0;
  const onChosen = (verb: string, action: () => void): ComponentProps<typeof Button> => ({
    text: ticked.size > 0 && chosen.length > 0 ? `${verb} ${formatCount(chosen.length)}` : verb,
    disabled: chosen.length === 0,
    onClick: onFirstClick(action),
  });
  // The earlier session goes on the left.
  const compare = (): void => navigate(compareAddress(...[...ticked].sort((a, b) => a - b)));
  const toggleGroups = (): void => useHistoryView.setState({ isGrouped: !isGrouped });
  const untick = (): void => setTicked(ticked, false);

  useCommands('History', [
    { title: 'Search the history', keys: ['/', 'Mod+F'], run: () => field.current?.select() },
    { title: 'Group by shader', keys: ['G'], isDisabled: showsDeleted, run: toggleGroups },
    { title: 'Show or leave the deleted sessions', run: () => showDeleted(!showsDeleted) },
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
        <input type="checkbox" checked={isGrouped} disabled={showsDeleted} onChange={toggleGroups} />
        Group by shader
      </label>
      <label className="row">
        <input type="checkbox" checked={showsDeleted} onChange={() => showDeleted(!showsDeleted)} />
        Show deleted
      </label>
      <span className="muted grow truncate" role="status" aria-label="Count">
        {ids && plural(ids.length, showsDeleted ? 'deleted session' : 'session')}
        {ticked.size > 0 && `, ${formatCount(ticked.size)} picked`}
        {hidden > 0 && ` (${formatCount(hidden)} not listed)`}
      </span>
      {ticked.size > 0 && <Button kind="quiet" text="Pick none" onClick={untick} />}
      {showsDeleted ? (
        <>
          <Button icon={Undo2} {...onChosen('Restore', onRestore)} />
          <Button icon={Trash2} {...onChosen('Purge', onRemove)} />
          <Button text={search ? 'Purge all listed' : 'Purge all'} disabled={!ids?.length} onClick={onPurgeAll} />
        </>
      ) : (
        <>
          <Button
            icon={GitCompareArrows}
            text="Compare"
            title="Pick two sessions"
            disabled={!canCompare}
            onClick={compare}
          />
          <Button icon={Trash2} {...onChosen('Delete', onRemove)} />
        </>
      )}
      <FileButton
        ref={files}
        icon={Upload}
        text="Import…"
        multiple
        onChoose={(given) => void importSessions(given.map((file) => ({ file })))}
      />
    </div>
  );
}
