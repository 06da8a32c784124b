import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Combobox } from '../../ui/Combobox';
import { BUILT_IN, useDraft } from '../../platform/runs/draft';
import { useCatalog } from '../../platform/runs/optimizers';

export function PassCatalog({ onAdd }: { onAdd: (name: string) => void }): ReactNode {
  const optimizer = useDraft((draft) => draft.optimizer);
  const passes = useCatalog(optimizer).passes.filter(({ lacksFlag }) => !lacksFlag);
  const [text, setText] = useState('');
  const typed = text.trim().replace(/^-+/, '');
  const wanted = typed.toLowerCase();
  const matches = passes
    .filter(({ name, description }) => `${name} ${description}`.toLowerCase().includes(wanted))
    .toSorted(
      (a, b) =>
        Number(b.name === wanted) - Number(a.name === wanted) ||
        Number(b.name.includes(wanted)) - Number(a.name.includes(wanted)) ||
        a.name.localeCompare(b.name),
    );
  // A binary knows more flags than its help lists.
  if (optimizer !== BUILT_IN && /^[a-z][\w-]*(=.+)?$/.test(typed) && !matches.some(({ name }) => name === typed))
    matches.push({ name: typed, description: 'Add this flag as typed.' });
  return (
    <Combobox
      label="Add a pass"
      listLabel="Catalog"
      placeholder="Add a pass…"
      value={text}
      onChange={setText}
      items={matches}
      keyOf={({ name }) => name}
      onChoose={(pass = matches.at(0)) => pass && onAdd(pass.name)}
      footer={matches.length === 0 && 'No pass matches.'}
    >
      {({ name, description }) => (
        <>
          <PassLabel name={name} description={description} />
          <Plus size={14} className="muted" />
        </>
      )}
    </Combobox>
  );
}

export function PassLabel({ name, description }: { name: string; description: string }): ReactNode {
  return (
    <div className="pass-label grow">
      <div className="truncate">{name}</div>
      <div className="muted">{description}</div>
    </div>
  );
}
