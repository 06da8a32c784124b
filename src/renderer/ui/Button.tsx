import type { LucideIcon } from 'lucide-react';
import { useRef, type ComponentProps, type ReactNode } from 'react';

interface Props extends ComponentProps<'button'> {
  readonly icon?: LucideIcon;
  readonly text: string;
  readonly kind?: 'primary' | 'quiet';
}

export function Button({ icon: Icon, text, kind, ...rest }: Props): ReactNode {
  return (
    <button type="button" className={kind ? `button ${kind}` : 'button'} {...rest}>
      {Icon && <Icon size={13} />}
      {text}
    </button>
  );
}

interface FileProps extends Pick<Props, 'icon' | 'text' | 'ref'>, Pick<ComponentProps<'input'>, 'accept' | 'multiple'> {
  readonly onChoose: (files: File[]) => void;
}

export function FileButton({ accept, multiple, onChoose, ...button }: FileProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ target }: { target: HTMLInputElement }): void => {
    if (target.files?.length) onChoose([...target.files]);
    // Or choosing the same file again would go unnoticed.
    target.value = '';
  };
  return (
    <>
      <Button {...button} onClick={() => input.current!.click()} />
      <input ref={input} type="file" accept={accept} multiple={multiple} hidden onChange={take} />
    </>
  );
}
