import { useId, useState, type ComponentProps, type KeyboardEvent, type ReactNode } from 'react';

interface Props<Item> extends Omit<ComponentProps<'input'>, 'onChange' | 'children'> {
  readonly label: string;
  readonly listLabel: string;
  readonly onChange: (text: string) => void;
  readonly items: readonly Item[];
  readonly keyOf: (item: Item) => string | number;
  /** Enter gives undefined while no item is highlighted. */
  readonly onChoose: (item: Item | undefined) => void;
  readonly footer?: ReactNode;
  readonly children: (item: Item) => ReactNode;
}

export function keepInView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

/** A text field above a list that it narrows. The arrow keys move through the list while typing goes on. */
export function Combobox<Item>(props: Props<Item>): ReactNode {
  const { label, listLabel, onChange, items, keyOf, onChoose, footer, children, ...input } = props;
  const listId = useId();
  const [highlighted, setHighlighted] = useState<string | number>();
  const active = items.findIndex((item) => keyOf(item) === highlighted);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter') {
      onChoose(items[active]);
    } else if ((event.key === 'ArrowDown' || event.key === 'ArrowUp') && items.length > 0) {
      const next = event.key === 'ArrowDown' ? active + 1 : Math.max(active, 0) - 1;
      setHighlighted(keyOf(items.at(next % items.length)!));
    } else {
      return;
    }
    event.preventDefault();
  };
  return (
    <div className="combobox column">
      <input
        role="combobox"
        aria-label={label}
        aria-expanded
        aria-controls={listId}
        aria-activedescendant={active < 0 ? undefined : `${listId}-${active}`}
        autoComplete="off"
        spellCheck={false}
        onChange={({ target }) => {
          setHighlighted(undefined);
          onChange(target.value);
        }}
        onKeyDown={onKeyDown}
        {...input}
      />
      <div className="combobox-list fill column">
        <ul tabIndex={-1} role="listbox" id={listId} aria-label={listLabel}>
          {items.map((item, index) => (
            <li
              key={keyOf(item)}
              id={`${listId}-${index}`}
              role="option"
              aria-selected={index === active}
              ref={index === active ? keepInView : undefined}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => onChoose(item)}
            >
              {children(item)}
            </li>
          ))}
        </ul>
        {footer && <p className="combobox-footer">{footer}</p>}
      </div>
    </div>
  );
}
