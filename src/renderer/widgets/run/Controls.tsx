import {
  ArrowDownToDot,
  ArrowUpFromDot,
  FastForward,
  RedoDot,
  Rewind,
  StepBack,
  UndoDot,
  type LucideIcon,
} from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import type { TraceSummary } from '../../../main/features/debugger/models';
import { keycapsOf } from '../../ui/keys';
import type { Command } from '../../ui/commands';
import { formatCount } from '../../ui/format';
import { IconButton } from '../../ui/IconButton';
import { START, useRun, useRunStore, type RunStore } from './run';

interface Action extends Command {
  readonly icon?: LucideIcon;
}

/** Each has a key for keyboards without function keys. */
export function steppingCommands(store: RunStore, isDisabled: boolean): Action[] {
  const { move, resume, go } = store.getState();
  const actions: Action[] = [
    { title: 'Continue backward', icon: Rewind, keys: ['Shift+F8', '('], run: () => resume(-1) },
    { title: 'Step back over a call', icon: UndoDot, keys: ['Shift+F10', '{'], run: () => move('back-over') },
    { title: 'Step back', icon: StepBack, keys: ['F7', '['], run: () => move('back') },
    { title: 'Step', icon: ArrowDownToDot, keys: ['F11', ']'], run: () => move('into') },
    { title: 'Step over a call', icon: RedoDot, keys: ['F10', '}'], run: () => move('over') },
    { title: 'Step out of the function', icon: ArrowUpFromDot, keys: ['Shift+F11', '^'], run: () => move('out') },
    { title: 'Continue', icon: FastForward, keys: ['F8', ')'], run: () => resume(1) },
    { title: 'Go to the start of the run', run: () => go(START) },
    { title: 'Go to the end of the run', run: () => go({ to: 'end' }) },
  ];
  return actions.map((action) => ({ ...action, isDisabled }));
}

export function Controls({ summary: { length }, children }: { summary: TraceSummary; children: ReactNode }): ReactNode {
  const store = useRunStore();
  const position = useRun(({ stop }) => stop?.position ?? 0);
  const text = `${formatCount(position + 1)} of ${formatCount(length)}`;
  return (
    <div className="view-toolbar run-controls">
      {steppingCommands(store, false).map(
        ({ title, icon, keys, run }) =>
          icon && (
            <IconButton
              key={title}
              icon={icon}
              label={title}
              shortcut={keys!.map((chord) => keycapsOf(chord).join('+')).join(' or ')}
              onClick={run}
            />
          ),
      )}
      <input
        type="range"
        className="grow scrubber"
        aria-label="Position in the run"
        aria-valuetext={text}
        style={{ '--played': `${(100 * position) / Math.max(1, length - 1)}%` } as CSSProperties}
        min={0}
        max={length - 1}
        value={position}
        onChange={({ target }) => store.getState().go({ to: 'position', position: target.valueAsNumber })}
      />
      <span className="figure run-position" style={{ minWidth: `${2 * formatCount(length).length + 3}ch` }}>
        {text}
      </span>
      {children}
    </div>
  );
}
