import './search.css';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Search } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { SearchResult, SearchResults } from '../../../main/features/code/search';
import { queryClient } from '../../platform/client';
import { viewQuery, views } from '../../platform/queries';
import { shownFunction, useSession } from '../../session/store';
import { Combobox } from '../../ui/Combobox';
import { closeOverlay, CommandButton, Overlay } from '../../ui/command-controls';
import { useCommands } from '../../ui/commands';
import { formatCount, plural } from '../../ui/format';
import { CHANGE_SIGNS, Tokens } from '../../widgets/code/Tokens';

const HELP = 'An id (%12), a name (albedo), an opcode (OpPhi, Normalize) or a source line (light.glsl:12, :12).';

/** The button that opens the search. The text is kept for the next time. */
export function SearchBox(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [text, setText] = useState('');
  const open = { title: 'Search the module', keys: ['/', 'Mod+F'], run: () => setOpen(true) };
  useCommands('General', [open]);
  return (
    <>
      <CommandButton icon={Search} command={open} />
      {isOpen && (
        <Overlay label={open.title} className="finder" onClose={() => setOpen(false)}>
          <Results text={text} onChange={setText} />
        </Overlay>
      )}
    </>
  );
}

function summaryOf({ total, results, hint }: SearchResults): string {
  if (total === 0) return hint ?? 'Nothing matches at this point of the session.';
  return total > results.length
    ? `The first ${results.length} of ${formatCount(total)} matches.`
    : `${plural(total, 'match', 'matches')}.`;
}

function Results({ text, onChange }: { text: string; onChange: (text: string) => void }): ReactNode {
  const moment = useSession((state) => state.moment);
  const functions = useSession((state) => state.overview.functions);
  const functionUid = useSession((state) => shownFunction(state)?.uid ?? 0);
  const select = useSession((state) => state.select);
  const query = viewQuery('search', views.search, moment, { text, function: String(functionUid) });
  const { data, error } = useQuery({ ...query, placeholderData: keepPreviousData });
  const choose = async (highlighted: SearchResult | undefined): Promise<void> => {
    // Enter can come before the answer to what was typed last.
    const result = highlighted ?? (await queryClient.query(query)).results.at(0);
    if (!result) return;
    closeOverlay();
    select(result.line.uid);
  };
  return (
    <Combobox
      label="Search"
      listLabel="Matches"
      placeholder="Search by id, name, opcode or source line…"
      value={text}
      onChange={onChange}
      onFocus={({ target }) => target.select()}
      items={data?.results ?? []}
      keyOf={({ line }) => line.uid}
      // The footer shows a failure.
      onChoose={(result) => void choose(result).catch(() => undefined)}
      footer={error?.message ?? (data && text.trim() ? summaryOf(data) : HELP)}
    >
      {({ line, functionUid: owner }) => (
        <>
          <span className="mono match-sign" data-change={line.change}>
            {CHANGE_SIGNS[line.change]}
          </span>
          <code className="match-code grow truncate">
            <Tokens tokens={line.tokens} />
          </code>
          <span className="figure match-function truncate">{functions.find(({ uid }) => uid === owner)?.name}</span>
        </>
      )}
    </Combobox>
  );
}
