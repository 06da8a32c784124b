import { useState, type ReactNode } from 'react';
import { Combobox } from '../../ui/Combobox';
import { closeOverlay, Keycaps } from '../../ui/command-controls';
import { commandGroups } from '../../ui/commands';

/** Lists the commands that hold every word typed. */
export function Palette(): ReactNode {
  const [text, setText] = useState('');
  const [entries] = useState(() =>
    commandGroups()
      .flatMap(({ name, commands }) => commands.map((command) => ({ group: name, ...command })))
      .filter(({ isDisabled }) => !isDisabled),
  );
  const words = text.toLowerCase().trim().split(/\s+/);
  const startsWell = (title: string): number => Number(title.toLowerCase().startsWith(words[0]));
  const matches = entries
    .filter(({ group, title }) => words.every((word) => `${group} ${title}`.toLowerCase().includes(word)))
    .sort((a, b) => startsWell(b.title) - startsWell(a.title));
  return (
    <Combobox
      label="Command"
      listLabel="Commands"
      placeholder="Type a command, a view or a pass…"
      value={text}
      onChange={setText}
      items={matches}
      keyOf={({ group, title }) => `${group}/${title}`}
      onChoose={(command = matches.at(0)) => {
        if (!command) return;
        closeOverlay();
        command.run();
      }}
      footer={matches.length === 0 && 'No command matches.'}
    >
      {({ group, title, keys }) => (
        <>
          <span className="figure command-group">{group}</span>
          <span className="grow truncate">{title}</span>
          <Keycaps chord={keys?.[0]} />
        </>
      )}
    </Combobox>
  );
}
