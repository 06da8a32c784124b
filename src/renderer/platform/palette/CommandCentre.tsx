import './palette.css';
import { Command as CommandIcon, Keyboard } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { CommandButton, Overlay } from '../../ui/command-controls';
import { Palette } from './Palette';
import { useCommandKeys, useCommands } from '../../ui/commands';
import { ShortcutSheet } from './ShortcutSheet';

/** The three ways to the commands: their keys, the palette and the sheet of shortcuts. */
export function CommandCentre(): ReactNode {
  const [isPaletteOpen, setPaletteOpen] = useState(false);
  const [isSheetOpen, setSheetOpen] = useState(false);
  const palette = { title: 'Command palette', keys: ['Mod+K'], run: () => setPaletteOpen(true) };
  const sheet = { title: 'Keyboard shortcuts', keys: ['?'], run: () => setSheetOpen(true) };
  useCommandKeys();
  useCommands('General', [palette, sheet]);
  return (
    <>
      <CommandButton icon={CommandIcon} command={palette} />
      <CommandButton icon={Keyboard} command={sheet} />
      {isPaletteOpen && (
        <Overlay label={palette.title} className="finder" onClose={() => setPaletteOpen(false)}>
          <Palette />
        </Overlay>
      )}
      {isSheetOpen && (
        <Overlay label={sheet.title} className="shortcut-sheet" onClose={() => setSheetOpen(false)}>
          <ShortcutSheet />
        </Overlay>
      )}
    </>
  );
}
