import { Check, ChevronsUpDown, SquareFunction } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import type { FunctionSummary } from '../../core/session/models';
import { Combobox } from '../ui/Combobox';
import { formatCount, plural } from '../ui/format';
import { shownFunction, useSession } from '../session/store';

const MAX_LISTED = 200;

export function FunctionPicker(): ReactNode {
  const shown = useSession(shownFunction);
  const chosen = useSession((state) => state.chosenFunction);
  const select = useSession((state) => state.select);
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      {chosen && chosen.uid !== shown?.uid && (
        <span className="chip absent truncate" role="note">
          {chosen.name ?? 'The selected function'} is not in the module at this pass
        </span>
      )}
      <Popover.Root open={isOpen} onOpenChange={setOpen}>
        <Popover.Trigger
          className="button function-trigger"
          aria-label={`Function: ${shown?.name ?? 'none'}`}
          disabled={!shown}
        >
          <SquareFunction size={14} className="muted" />
          <span className="mono grow truncate">{shown?.name ?? 'No functions'}</span>
          <ChevronsUpDown size={13} className="muted" />
        </Popover.Trigger>
        <Popover.Portal>
          <Popover.Content className="popover function-list" aria-label="Choose a function" align="end" sideOffset={4}>
            <FunctionList
              shown={shown}
              onChoose={({ uid }) => {
                select(uid);
                setOpen(false);
              }}
            />
          </Popover.Content>
        </Popover.Portal>
      </Popover.Root>
    </>
  );
}

function FunctionList({
  shown,
  onChoose,
}: {
  shown: FunctionSummary | undefined;
  onChoose: (func: FunctionSummary) => void;
}): ReactNode {
  const functions = useSession((state) => state.overview.functions);
  const [text, setText] = useState('');
  const matches = functions
    .filter(({ name }) => name.toLowerCase().includes(text.trim().toLowerCase()))
    .toSorted((a, b) => Number(b.isEntryPoint) - Number(a.isEntryPoint));
  const omitted = matches.length - MAX_LISTED;
  return (
    <Combobox
      label="Find a function"
      listLabel="Functions"
      placeholder={`Find among ${plural(functions.length, 'function')}…`}
      value={text}
      onChange={setText}
      items={matches.slice(0, MAX_LISTED)}
      keyOf={({ uid }) => uid}
      onChoose={(func = matches.at(0)) => func && onChoose(func)}
      footer={
        omitted > 0
          ? `${formatCount(omitted)} more. Type to narrow the list.`
          : matches.length === 0 && 'No function matches.'
      }
    >
      {({ uid, name, isEntryPoint, isChanged, onlyIn, blockCount, instructionCount }) => (
        <>
          <Check size={13} visibility={uid === shown?.uid ? 'visible' : 'hidden'} />
          <span className="mono truncate" title={name}>
            {name}
          </span>
          {isEntryPoint && <span className="chip">entry point</span>}
          {isChanged && (
            <span className="chip" data-change="changed">
              {onlyIn ? `only in ${onlyIn}` : 'changed'}
            </span>
          )}
          <span className="grow" />
          <span className="figure">
            {plural(blockCount, 'block')} · {formatCount(instructionCount)}
          </span>
        </>
      )}
    </Combobox>
  );
}
