import { useEffect, useLayoutEffect, useRef, type RefObject } from 'react';
import { chordOf } from './keys';

/** Something that the user can do. The keys, the palette and the sheet of shortcuts all come from these. */
export interface Command {
  readonly title: string;
  /** As `chordOf` spells them. */
  readonly keys?: readonly string[];
  readonly isDisabled?: boolean;
  readonly run: () => void;
}

export interface CommandGroup {
  readonly name: string;
  readonly commands: readonly Command[];
  /** The keys work only while the focus is in this element, and there they come before all others. */
  readonly scope?: RefObject<Element | null>;
}

const groups = new Set<RefObject<CommandGroup>>();

/** Offers commands for as long as the component is shown. */
export function useCommands(name: string, commands: readonly Command[], scope?: CommandGroup['scope']): void {
  const latest = useRef<CommandGroup>({ name, commands, scope });
  useLayoutEffect(() => {
    latest.current = { name, commands, scope };
  });
  useLayoutEffect(() => {
    groups.add(latest);
    return () => void groups.delete(latest);
  }, []);
}

/** Those that work anywhere come first. */
export function commandGroups(): CommandGroup[] {
  return Array.from(groups, ({ current }) => current).sort(
    (a, b) => Number(Boolean(a.scope)) - Number(Boolean(b.scope)) || a.name.localeCompare(b.name),
  );
}

/** Whether the focused element has its own use for a chord. */
function isTaken(target: Element, chord: string): boolean {
  // The focus falls out of a modal dialog when the control that had it is removed.
  if (target.closest('dialog, [role=dialog], [role=menu]') || document.querySelector(':modal')) return true;
  // Neither takes text, so the keys that step go on working after one has been used.
  if (target.closest('select, [type=range]') && /^[.,<>]$/.test(chord)) return false;
  if (target.closest('input, select, textarea, [contenteditable]')) return !/^Mod\+|F\d+$/.test(chord);
  return (chord === 'Enter' || chord === 'Space') && Boolean(target.closest('button, a, summary'));
}

function runShortcut(event: KeyboardEvent): void {
  const target = event.target as Element;
  const chord = chordOf(event);
  if (event.defaultPrevented || isTaken(target, chord)) return;
  const command = commandGroups()
    .filter(({ scope }) => !scope || scope.current?.contains(target))
    .flatMap(({ commands }) => commands)
    .findLast(({ keys }) => keys?.includes(chord));
  if (!command) return;
  event.preventDefault();
  if (!command.isDisabled) command.run();
}

/** Makes the keys of all commands work. */
export function useCommandKeys(): void {
  useEffect(() => {
    addEventListener('keydown', runShortcut);
    return () => removeEventListener('keydown', runShortcut);
  }, []);
}

const PAGE_ROWS = 10;

/** The keys of a list. `goTo` may be given a row beyond either end. */
export function listCommands(
  current: number,
  count: number,
  goTo: (index: number) => void,
  move = (by: 1 | -1) => goTo(current + by),
): Command[] {
  return [
    { title: 'Row above', keys: ['ArrowUp'], run: () => move(-1) },
    { title: 'Row below', keys: ['ArrowDown'], run: () => move(1) },
    { title: `${PAGE_ROWS} rows up`, keys: ['PageUp'], run: () => goTo(current - PAGE_ROWS) },
    { title: `${PAGE_ROWS} rows down`, keys: ['PageDown'], run: () => goTo(current + PAGE_ROWS) },
    { title: 'First row', keys: ['Home'], run: () => goTo(0) },
    { title: 'Last row', keys: ['End'], run: () => goTo(count - 1) },
  ];
}
