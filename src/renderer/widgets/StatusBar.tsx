import { EyeOff, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useOverlay } from '../session/overlay';
import { useIsPair, useSession } from '../session/store';
import { IconButton } from '../ui/IconButton';
import { CommandButton } from '../ui/command-controls';
import { useCommands } from '../ui/commands';
import { formatCount, plural } from '../ui/format';
import { Tokens, useChangeName } from './code/Tokens';

export function StatusBar(): ReactNode {
  const selection = useSession((state) => state.selection);
  const select = useSession((state) => state.select);
  const overlay = useOverlay();
  const isPair = useIsPair();
  const clear = { title: 'Clear the selection', keys: ['Escape'], run: () => select(0) };
  useCommands('General', [clear]);
  return (
    <footer className="status-bar row">
      <div className="row grow" role="status" aria-label="Selection">
        {selection ? (
          <SelectionSummary />
        ) : (
          <span className="figure">Select an instruction or a block to follow it through the passes.</span>
        )}
      </div>
      {selection && <CommandButton icon={X} command={clear} />}
      {overlay && (
        <>
          <span className="chip">Overlay: {overlay.title}</span>
          <IconButton icon={EyeOff} label="Hide the overlay" onClick={overlay.dismiss} />
        </>
      )}
      <span className="figure key-hints">
        <kbd>←</kbd> <kbd>→</kbd> passes{' '}
        {!isPair && (
          <>
            <kbd>,</kbd> <kbd>.</kbd> steps{' '}
          </>
        )}
        <kbd>N</kbd> <kbd>P</kbd> changes <kbd>?</kbd> all keys
      </span>
    </footer>
  );
}

function SelectionSummary(): ReactNode {
  const details = useSession((state) => state.details);
  const unit = useSession((state) => (state.stepView ? 'step' : 'pass'));
  const isPair = useIsPair();
  const changeName = useChangeName(details?.line.change ?? 'same');
  if (!details) return <span className="figure">The selected instruction is not in the module at this {unit}.</span>;
  const { line, blockName, userCount } = details;
  const facts = [
    line.number > 0 && `instruction ${formatCount(line.number)}`,
    blockName && line.opens !== 'block' && `in block ${blockName}`,
    userCount !== undefined && plural(userCount, 'user'),
  ];
  return (
    <>
      {line.change !== 'same' && (
        <span className="chip" data-change={line.change}>
          {isPair ? changeName : `${changeName} by this ${unit}`}
        </span>
      )}
      <code className="truncate">
        <Tokens tokens={line.tokens} />
      </code>
      <span className="figure">{facts.filter(Boolean).join(' · ')}</span>
    </>
  );
}
