import type { LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { createContext, memo, use, type ReactNode } from 'react';
import { IconButton } from './IconButton';
import { keycapsOf } from './keys';
import type { Command } from './commands';

export function Keycaps({ chord }: { chord: string | undefined }): ReactNode {
  return (
    chord && (
      <span className="keycaps">
        {keycapsOf(chord).map((key) => (
          <kbd key={key}>{key}</kbd>
        ))}
      </span>
    )
  );
}

export function CommandButton({ icon, command }: { icon: LucideIcon; command: Command }): ReactNode {
  const { title, keys, isDisabled, run } = command;
  const shortcut = keys && keycapsOf(keys[0]).join('+');
  return <IconButton icon={icon} label={title} shortcut={shortcut} disabled={isDisabled} onClick={() => run()} />;
}

interface MenuProps {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly commands: readonly Command[];
}

const MenuCommands = createContext<readonly Command[]>([]);

/** The commands are new with each step, and only an open menu needs them. */
export function CommandMenu({ icon, label, commands }: MenuProps): ReactNode {
  return (
    <MenuCommands value={commands}>
      <Menu icon={icon} label={label} />
    </MenuCommands>
  );
}

const Menu = memo(function Menu({ icon, label }: Omit<MenuProps, 'commands'>): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <IconButton icon={icon} label={label} />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="popover menu" align="end" sideOffset={4} collisionPadding={8}>
          <MenuItems />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
});

function MenuItems(): ReactNode {
  return use(MenuCommands).map(({ title, keys, isDisabled, run }) => (
    <DropdownMenu.Item key={title} className="menu-item" disabled={isDisabled} onSelect={() => run()}>
      <span className="grow">{title}</span>
      <Keycaps chord={keys?.[0]} />
    </DropdownMenu.Item>
  ));
}

export function showModal(dialog: HTMLDialogElement | null): void {
  dialog?.showModal();
}

interface OverlayProps {
  readonly label: string;
  readonly className: string;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

/** Escape or a click outside closes it, and the focus goes back to where it was. */
export function Overlay({ label, className, onClose, children }: OverlayProps): ReactNode {
  return (
    <dialog
      ref={showModal}
      className={`popover overlay ${className}`}
      aria-label={label}
      closedby="any"
      onClose={onClose}
    >
      {children}
    </dialog>
  );
}

/** Closes the open overlay at once, so that what follows can take the focus. */
export function closeOverlay(): void {
  document.querySelector<HTMLDialogElement>('dialog.overlay[open]')?.close();
}
