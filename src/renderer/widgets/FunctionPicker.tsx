import { Check, ChevronsUpDown, SquareFunction } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import type { FunctionSummary } from '../../core/session/models';
import { shownFunction, useSession } from '../session/store';
import { Combobox } from '../ui/Combobox';
import { Popup } from '../ui/Popup';
import { formatCount, plural } from '../ui/format';

const MAX_LISTED = 200;

export function FunctionPicker(): ReactNode {
  const shownUid = useSession((state) => shownFunction(state)?.uid);
  const name = useSession((state) => shownFunction(state)?.name);
  const absent = useSession(
    ({ chosenFunction: chosen }) => chosen && chosen.uid !== shownUid && (chosen.name ?? 'The selected function'),
  );
  const select = useSession((state) => state.select);
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      {absent && (
        <span className="chip truncate" data-change="changed" role="note">
          {absent} is not in the module at this pass
        </span>
      )}
      <Popover.Root open={isOpen} onOpenChange={setOpen}>
        <Popover.Trigger
          className="button function-trigger"
          aria-label={`Function: ${name ?? 'none'}`}
          disabled={!shownUid}
        >
          <SquareFunction size={14} className="muted" />
          <span className="mono grow truncate">{name ?? 'No functions'}</span>
          <ChevronsUpDown size={13} className="muted" />
        </Popover.Trigger>
        <Popup className="function-list" label="Choose a function" align="end">
          <FunctionList
            onChoose={({ uid }) => {
              select(uid);
              setOpen(false);
            }}
          />
        </Popup>
      </Popover.Root>
    </>
  );
}

function FunctionList({ onChoose }: { onChoose: (func: FunctionSummary) => void }): ReactNode {
  const shown = useSession(shownFunction);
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
