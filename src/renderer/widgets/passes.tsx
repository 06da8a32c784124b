import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useEffect, useRef, type ReactNode, type RefObject } from 'react';
import { useSession } from '../session/store';
import { CommandButton } from '../ui/command-controls';
import { useCommands, type Command } from '../ui/commands';

/** Its keys work anywhere in the workspace. */
export function PassStepper({ last }: { last: number }): ReactNode {
  const wanted = useSession((state) => state.wanted.pass);
  const step = useSession((state) => state.step);
  const back = { title: 'Previous pass', keys: ['ArrowLeft', 'ArrowUp'], run: () => step(-1) };
  const on = { title: 'Next pass', keys: ['ArrowRight', 'ArrowDown'], run: () => step(1) };
  useCommands('Passes', [back, on]);
  return (
    <div className="stepper">
      <CommandButton icon={ChevronLeft} command={{ ...back, isDisabled: wanted === 0 }} />
      <CommandButton icon={ChevronRight} command={{ ...on, isDisabled: wanted === last }} />
    </div>
  );
}

/** Gives a list of passes the focus and its keys. The page keys go from one of the `stops` to the next. */
export function usePassList(
  name: string,
  stopName: string,
  stops: readonly number[],
  more: readonly Command[] = [],
): RefObject<HTMLUListElement | null> {
  const current = useSession((state) => state.wanted.pass);
  const goToPass = useSession((state) => state.goToPass);
  const list = useRef<HTMLUListElement>(null);
  const [previous = 0, next = Infinity] = [
    stops.findLast((pass) => pass < current),
    stops.find((pass) => pass > current),
  ];
  const commands = [
    { title: 'Go to the input', keys: ['Home'], run: () => goToPass(0) },
    { title: 'Go to the last pass', keys: ['End'], run: () => goToPass(Infinity) },
    { title: `Previous ${stopName}`, keys: ['PageUp'], run: () => goToPass(previous) },
    { title: `Next ${stopName}`, keys: ['PageDown'], run: () => goToPass(next) },
  ];
  useCommands(name, [...commands, ...more], list);
  useEffect(() => list.current!.focus(), []);
  return list;
}
