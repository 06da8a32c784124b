import { CircleAlert, CircleCheck, Hourglass } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

interface Props extends ComponentProps<'p'> {
  readonly isUsable: boolean;
}

/** The line below a tool's path. */
export function ToolStatus({ isUsable, children, ...rest }: Props): ReactNode {
  return (
    <p className="setting-status" data-found={isUsable} {...rest}>
      {isUsable ? <CircleCheck size={13} /> : <CircleAlert size={13} />}
      {children}
    </p>
  );
}

interface WaitingProps {
  readonly id?: string;
  readonly path: string;
  readonly isCancelled?: boolean;
  /** Cancels, or asks again. */
  readonly onPress: () => void;
}

/** In its place, until the tool has answered. */
export function WaitingStatus({ id, path, isCancelled, onPress }: WaitingProps): ReactNode {
  return (
    <p id={id} className="setting-status">
      {isCancelled ? <CircleAlert size={13} /> : <Hourglass size={13} />}
      <span className="grow">{isCancelled ? 'Cancelled before it answered.' : `Waiting for ${path} to answer`}</span>
      <button type="button" className="setting-action" onClick={onPress}>
        {isCancelled ? 'Ask again' : 'Cancel'}
      </button>
    </p>
  );
}
