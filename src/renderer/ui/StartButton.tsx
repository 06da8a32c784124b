import { X, type LucideIcon } from 'lucide-react';
import { useRef, type MouseEvent, type ReactNode } from 'react';
import { Button } from './Button';

/** Windows' default for a double click. */
const DOUBLE_PRESS_MILLISECONDS = 500;

interface Props {
  readonly icon: LucideIcon;
  readonly text: string;
  readonly cancelText?: string;
  readonly kind?: 'primary';
  readonly isRunning: boolean;
  readonly onStart: () => void;
  readonly onCancel: () => void;
}

/** One button starts and cancels, so that it keeps the focus. A double click, a double Enter or a held key only starts. */
export function StartButton({ icon, text, cancelText, kind, isRunning, onStart, onCancel }: Props): ReactNode {
  const startedByKeyAt = useRef(-Infinity);
  const press = ({ detail: clickCount, timeStamp }: MouseEvent): void => {
    const isKey = clickCount === 0;
    if (clickCount > 1) return;
    if (!isRunning) {
      if (isKey) startedByKeyAt.current = timeStamp;
      onStart();
    } else if (!isKey || timeStamp - startedByKeyAt.current > DOUBLE_PRESS_MILLISECONDS) {
      onCancel();
    }
  };
  return (
    <Button
      {...(isRunning ? { icon: X, text: cancelText ?? 'Cancel' } : { icon, text, kind })}
      onClick={press}
      onKeyDown={(event) => {
        if (event.repeat && event.key === 'Enter') event.preventDefault();
      }}
    />
  );
}
