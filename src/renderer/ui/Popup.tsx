import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';

/** The content of a `Popover.Root`. */
export function Popup({ label, className, ...rest }: { label: string } & Popover.PopoverContentProps): ReactNode {
  return (
    <Popover.Portal>
      <Popover.Content className={`popover ${className}`} aria-label={label} align="start" sideOffset={4} {...rest} />
    </Popover.Portal>
  );
}
