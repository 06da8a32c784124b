import type { LucideIcon } from 'lucide-react';
import { memo, type ComponentProps, type ReactNode } from 'react';

interface Props extends ComponentProps<'button'> {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly shortcut?: string;
}

/** Some thirty buttons are rendered with each step, and their icons would be most of that work. */
const Glyph = memo(function Glyph({ icon: Icon }: Pick<Props, 'icon'>): ReactNode {
  return <Icon size={15} />;
});

export function IconButton({ icon, label, shortcut, ...rest }: Props): ReactNode {
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      title={shortcut ? `${label} (${shortcut})` : label}
      {...rest}
    >
      <Glyph icon={icon} />
    </button>
  );
}
