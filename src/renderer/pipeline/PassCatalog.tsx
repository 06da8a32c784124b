import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useSetup } from '../api/queries';
import { Combobox } from '../shell/Combobox';

export function PassCatalog({ onAdd }: { onAdd: (name: string) => void }): ReactNode {
  const { passes } = useSetup();
  const [text, setText] = useState('');
  const wanted = text.trim().toLowerCase().replace(/^-+/, '');
  const matches = passes
    .filter(({ name, description }) => `${name} ${description}`.toLowerCase().includes(wanted))
    .toSorted(
      (a, b) => Number(b.name.includes(wanted)) - Number(a.name.includes(wanted)) || a.name.localeCompare(b.name),
    );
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
