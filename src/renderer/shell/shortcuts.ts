import { useEffect, useEffectEvent } from 'react';

/** By `KeyboardEvent.key`. */
export type KeyActions = Readonly<Partial<Record<string, () => void>>>;

type KeyPress = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'altKey' | 'defaultPrevented' | 'preventDefault'>;

/** Runs the action of a key, unless the press was a chord or something nearer to the focus took it. */
export function runKeyAction(event: KeyPress, actions: KeyActions): void {
  const action = actions[event.key];
  if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

/** Keys that work anywhere but in a field, a menu or a dialog. */
export function useShortcuts(actions: KeyActions): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!(event.target as Element).closest('input, select, dialog, [role=dialog], [role=menu]'))
      runKeyAction(event, actions);
  });
  useEffect(() => {
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
}
