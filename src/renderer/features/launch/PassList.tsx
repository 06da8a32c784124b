import { ArrowDown, ArrowUp, X } from 'lucide-react';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { IconButton } from '../../ui/IconButton';
import { EmptyState } from '../../ui/Notice';
import { BUILT_IN, useDraft, withMove, type DraftPass } from '../../platform/runs/draft';
import { useCatalog } from '../../platform/runs/optimizers';
import { PassLabel } from './PassCatalog';

interface Props {
  readonly passes: readonly DraftPass[];
  /** Without it, the list is only shown. */
  readonly onChange: ((passes: readonly DraftPass[]) => void) | undefined;
}

export function PassList({ passes, onChange }: Props): ReactNode {
  const optimizer = useDraft((draft) => draft.optimizer);
  const known = useCatalog(optimizer).passes;
  const unlisted = optimizer === BUILT_IN ? 'This version has no such pass.' : "It is not in this optimizer's help.";
  const list = useRef<HTMLOListElement>(null);
  const [dragged, setDragged] = useState<number>();
  const lastLength = useRef(passes.length);
  useEffect(() => {
    if (passes.length > lastLength.current) list.current?.lastElementChild?.scrollIntoView({ block: 'nearest' });
    lastLength.current = passes.length;
  }, [passes.length]);

  const focusRow = (index: number): void => list.current?.querySelectorAll('li')[index]?.focus();
  const move = (from: number, to: number): void => onChange?.(withMove(passes, from, to));
  const remove = (index: number): void => {
    focusRow(index + 1 < passes.length ? index + 1 : index - 1);
    onChange?.(passes.toSpliced(index, 1));
  };
  const onKeyDown = (event: KeyboardEvent, index: number): void => {
    const direction = Number(event.key === 'ArrowDown') - Number(event.key === 'ArrowUp');
    if (direction && event.altKey) move(index, index + direction);
    else if (direction) focusRow(index + direction);
    else if (event.key === 'Delete' && event.target === event.currentTarget) remove(index);
    else return;
    event.preventDefault();
  };

  if (passes.length === 0)
    return <EmptyState>Add passes from the left. With none, the session shows the module as it is.</EmptyState>;
  return (
    <>
      <ol ref={list} className="pass-list" aria-label="Pipeline order" tabIndex={onChange ? undefined : 0}>
        {passes.map((entry, index) => {
          const { key, name, argument } = entry;
          const { description = unlisted, parameter } = known.find((pass) => pass.name === name) ?? {};
          return (
            <li
              key={key}
              className="row"
              tabIndex={onChange && 0}
              draggable={Boolean(onChange)}
              data-dragged={dragged === key || undefined}
              onKeyDown={(event) => onKeyDown(event, index)}
              onDragStart={() => setDragged(key)}
              onDragEnd={() => setDragged(undefined)}
              onDragOver={(event) => {
                const from = passes.findIndex((pass) => pass.key === dragged);
                if (from < 0) return;
                event.preventDefault();
                if (from !== index) move(from, index);
              }}
            >
              <span className="figure pass-number">{index + 1}</span>
              <PassLabel
                name={argument && !(onChange && parameter) ? `${name}=${argument}` : name}
                description={description}
              />
              {onChange && parameter && (
                <input
                  className="mono"
                  aria-label={`Argument of ${name}`}
                  placeholder={parameter.placeholder}
                  title={parameter.placeholder}
                  required={parameter.isRequired}
                  value={argument}
                  onChange={({ target }) => onChange(passes.with(index, { ...entry, argument: target.value }))}
                />
              )}
              {onChange && (
                <div className="stepper">
                  <IconButton
                    icon={ArrowUp}
                    label={`Move ${name} up`}
                    tabIndex={-1}
                    disabled={index === 0}
                    onClick={() => move(index, index - 1)}
                  />
                  <IconButton
                    icon={ArrowDown}
                    label={`Move ${name} down`}
                    tabIndex={-1}
                    disabled={index === passes.length - 1}
                    onClick={() => move(index, index + 1)}
                  />
                  <IconButton icon={X} label={`Remove ${name}`} tabIndex={-1} onClick={() => remove(index)} />
                </div>
              )}
            </li>
          );
        })}
      </ol>
      {onChange && (
        <p className="figure pass-hint">
          Drag, or <kbd>Alt</kbd> <kbd>↑</kbd> <kbd>↓</kbd>, to reorder. <kbd>Delete</kbd> removes.
        </p>
      )}
    </>
  );
}
