type KeyPress = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey' | 'getModifierState'>;

const KEY_NAMES: Readonly<Partial<Record<string, string>>> = {
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
  Escape: 'Esc',
  PageUp: 'Page Up',
  PageDown: 'Page Down',
};

/** A press as commands spell it: `N`, `?`, `Shift+ArrowUp`, `Mod+K`. `Mod` is Ctrl or Cmd. */
export function chordOf(press: KeyPress): string {
  const key = press.key === ' ' ? 'Space' : press.key.length === 1 ? press.key.toUpperCase() : press.key;
  // Which modifiers it takes to type a sign depends on the keyboard.
  const isSign = /^[^A-Z]$/.test(key);
  if (isSign && press.getModifierState('AltGraph')) return key;
  const parts = [
    (press.ctrlKey || press.metaKey) && 'Mod',
    press.altKey && 'Alt',
    press.shiftKey && !isSign && 'Shift',
  ];
  return [...parts.filter(Boolean), key].join('+');
}

/** What is printed on the keys of a chord. */
export function keycapsOf(chord: string): string[] {
  const mod = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl';
  return chord.split(/\+(?=.)/).map((key) => (key === 'Mod' ? mod : (KEY_NAMES[key] ?? key)));
}
