import { ArrowLeft, ArrowRight } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { isSameMoment } from '../../platform/queries';
import { CommandButton } from '../../ui/command-controls';
import { useCommands } from '../../ui/commands';
import { useSessionStore, type SessionState } from '../../session/store';
import { visiting, type Place, type Trail } from './trail';

const MOUSE_BACK = 3;
const MOUSE_FORWARD = 4;

function placeOf({ moment, selection, details }: SessionState): Place {
  return { pass: moment.pass, step: moment.step, uid: selection?.uid ?? 0, row: details?.row };
}

/** Leads through the selections, passes and steps that were shown. */
export function BackAndForward(): ReactNode {
  const store = useSessionStore();
  const [trail, setTrail] = useState<Trail>(() => ({ places: [placeOf(store.getState())], at: 0, isWalking: false }));
  useEffect(
    () =>
      store.subscribe((state) => {
        // What is shown on the way to somewhere else is no place.
        const hasArrived = isSameMoment(state.wanted, state.moment) && state.wanted.selection === state.selection;
        if (hasArrived) setTrail((old) => visiting(old, placeOf(state)));
      }),
    [store],
  );

  const go = (distance: number): void => {
    const at = trail.at + distance;
    if (at < 0 || at >= trail.places.length) return;
    setTrail({ ...trail, at, isWalking: false });
    void store.getState().goToPlace(trail.places[at]);
  };
  const back = { title: 'Back', keys: ['Alt+ArrowLeft'], isDisabled: trail.at === 0, run: () => go(-1) };
  const isAtEnd = trail.at === trail.places.length - 1;
  const forward = { title: 'Forward', keys: ['Alt+ArrowRight'], isDisabled: isAtEnd, run: () => go(1) };
  useCommands('General', [back, forward]);

  const onMouseUp = useEffectEvent((event: MouseEvent) => {
    if (event.button !== MOUSE_BACK && event.button !== MOUSE_FORWARD) return;
    // A browser would leave the session.
    event.preventDefault();
    go(event.button === MOUSE_BACK ? -1 : 1);
  });
  useEffect(() => {
    addEventListener('mouseup', onMouseUp);
    return () => removeEventListener('mouseup', onMouseUp);
  }, []);

  return (
    <>
      <CommandButton icon={ArrowLeft} command={back} />
      <CommandButton icon={ArrowRight} command={forward} />
    </>
  );
}
