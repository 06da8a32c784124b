import { Check, type LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';

interface Props<Value extends string> {
  readonly choices: readonly { readonly value: Value; readonly label: string; readonly icon: LucideIcon }[];
  readonly value: Value | undefined;
  readonly onChange: (value: Value) => void;
  /** The button that opens it. */
  readonly children: ReactElement;
}

export function ChoiceMenu<Value extends string>({ choices, value, onChange, children }: Props<Value>): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="popover menu" align="start" sideOffset={4} collisionPadding={8}>
          <DropdownMenu.RadioGroup value={value} onValueChange={(chosen) => onChange(chosen as Value)}>
            {choices.map(({ value, label, icon: Icon }) => (
              <DropdownMenu.RadioItem key={value} value={value} className="menu-item">
                <Icon size={14} />
                <span className="grow">{label}</span>
                <DropdownMenu.ItemIndicator asChild>
                  <Check size={14} />
                </DropdownMenu.ItemIndicator>
              </DropdownMenu.RadioItem>
            ))}
          </DropdownMenu.RadioGroup>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
