import { ArrowDown, ArrowUp, Download } from 'lucide-react';
import { useMemo, useRef, useState, type CSSProperties, type ReactNode } from 'react';
import type { Run } from '../../../main/features/gpu/models';
import { paramOf } from '../../platform/queries';
import { save } from '../../platform/save';
import { ROW_HEIGHT } from '../../session/lines';
import { useSession } from '../../session/store';
import { VirtualList } from '../../ui/VirtualList';
import { CommandButton, CommandMenu } from '../../ui/command-controls';
import { useCommands } from '../../ui/commands';
import { formatCount, plural } from '../../ui/format';
import { fileNamePart } from '../../widgets/export/file-names';
import { CodeRow } from './CodeRow';
import { changeStarts, following, listingOf, rowsWith, type Listing } from './rows';
import { titleOf, useGpuChoices, type ShownView } from './state';

interface Props {
  readonly view: ShownView;
  readonly entryName: string;
  readonly before: string | undefined;
  readonly after: string;
  readonly runs: readonly Run[] | undefined;
}

export function MachineCode({ view, entryName, before, after, runs }: Props): ReactNode {
  const { moment } = view;
  const fileName = useSession((state) => state.session.fileName);
  const showsRenumbering = useGpuChoices((choices) => choices.showsRenumbering);
  const isBeside = moment.against !== undefined && runs !== undefined;
  const listing = useMemo(() => listingOf(before, after, runs, isBeside), [before, after, runs, isBeside]);
  const { rows } = listing;
  const changes = useMemo(() => changeStarts(rows, showsRenumbering), [rows, showsRenumbering]);
  const [search, setSearch] = useState('');
  const matches = useMemo(() => rowsWith(rows, search, isBeside), [rows, search, isBeside]);

  // Another listing opens at its first change, and without one stays where the last was.
  const [cursor, setCursor] = useState<{ rows?: Listing['rows']; index: number }>({ index: -1 });
  const goTo = (index = cursor.index): void => setCursor({ rows, index: Math.min(index, rows.length - 1) });
  if (cursor.rows !== rows) goTo(changes.at(0));
  const current = Math.min(cursor.index, rows.length - 1);

  const element = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLInputElement>(null);
  const isDisabled = changes.length === 0;
  const [next, previous] = [
    {
      title: 'Next change in the machine code',
      keys: ['N'],
      isDisabled,
      run: () => goTo(following(changes, current, 1)),
    },
    {
      title: 'Previous change in the machine code',
      keys: ['P'],
      isDisabled,
      run: () => goTo(following(changes, current, -1)),
    },
  ];
  const stem = `${fileName.replace(/\.spv(asm)?$/, '')}-pass-${paramOf(moment).pass}-${fileNamePart([entryName, view.target.name])}`;
  const saves = [
    ...(isBeside ? [{ title: 'Export the machine code of A', run: () => save(before!, `${stem}-a.txt`) }] : []),
    {
      title: `Export the machine code${moment.against === undefined ? '' : ' of B'}`,
      run: () => save(after, `${stem}.txt`),
    },
  ];
  const find = { title: 'Find in the machine code', keys: ['/', 'Mod+F'], run: () => field.current?.select() };
  useCommands('Machine code', [next, previous, find], element);
  useCommands('GPU', saves);
  return (
    <div
      ref={element}
      className="machine-code fill column"
      style={{ '--digits': String(rows.length).length } as CSSProperties}
    >
      <div className="gpu-bar row">
        <Counts listing={listing} against={runs && view.before && titleOf(view.before, view)} />
        <div className="row machine-tools">
          <input
            ref={field}
            role="searchbox"
            aria-label="Find in the machine code"
            placeholder="Find"
            spellCheck={false}
            value={search}
            onChange={({ target }) => {
              setSearch(target.value);
              goTo(following(rowsWith(rows, target.value, isBeside), current - 1, 1));
            }}
            onKeyDown={({ key, shiftKey }) => key === 'Enter' && goTo(following(matches, current, shiftKey ? -1 : 1))}
          />
          <span className="figure" role="status" aria-label="Matches">
            {search.trim() && matchText(matches, current)}
          </span>
          <CommandButton icon={ArrowUp} command={previous} />
          <CommandButton icon={ArrowDown} command={next} />
          {saves.length > 1 ? (
            <CommandMenu icon={Download} label="Export the machine code" commands={saves} />
          ) : (
            <CommandButton icon={Download} command={saves[0]} />
          )}
        </div>
      </div>
      <VirtualList
        label="Machine code"
        count={rows.length}
        current={current}
        onChoose={goTo}
        rowHeight={ROW_HEIGHT}
        margin={6}
      >
        {(shown) =>
          shown.map(({ index, props }) => (
            <CodeRow
              key={index}
              row={rows[index]}
              attributes={props}
              isBeside={isBeside}
              showsRenumbering={showsRenumbering}
              search={search.trim()}
            />
          ))
        }
      </VirtualList>
    </div>
  );
}

function matchText(matches: readonly number[], current: number): string {
  const at = matches.indexOf(current);
  return at < 0 ? plural(matches.length, 'line') : `${formatCount(at + 1)} of ${formatCount(matches.length)}`;
}

function Counts({ listing: { rows, counts }, against }: { listing: Listing; against: string | undefined }): ReactNode {
  const showsRenumbering = useGpuChoices((choices) => choices.showsRenumbering);
  const { added, removed, renumbered } = counts;
  if (against === undefined) return <span className="figure">{plural(rows.length, 'line')}</span>;
  if (added + removed + renumbered === 0) return <span className="figure">The same as in {against}</span>;
  return (
    <>
      {added + removed > 0 && (
        <span className="figure">
          <span data-change="added">+{formatCount(added)}</span>{' '}
          <span data-change="removed">−{formatCount(removed)}</span> lines
        </span>
      )}
      {renumbered > 0 && (
        <label className="figure row" title="Mark the lines that differ only in the numbers of registers or labels">
          <input
            type="checkbox"
            checked={showsRenumbering}
            onChange={({ target }) => useGpuChoices.setState({ showsRenumbering: target.checked })}
          />
          {formatCount(renumbered)} renumbered
        </label>
      )}
    </>
  );
}
