import { Undo2 } from 'lucide-react';
import { useId, useState, type ComponentProps, type DragEvent, type KeyboardEvent, type ReactNode } from 'react';
import { IconButton } from '../../ui/IconButton';
import { useAttempt } from './requests';

export function FieldError({ id, message }: { id?: string; message: string | undefined }): ReactNode {
  return (
    message && (
      <p id={id} className="scene-error" role="alert">
        {message}
      </p>
    )
  );
}

interface TextProps {
  readonly label: string;
  /** If the label alone does not tell it from the others. */
  readonly name?: string;
  readonly hint?: string;
  readonly text: string;
  readonly placeholder?: string;
  /** Whether the scene gives it. It then has a button that commits an empty text. */
  readonly isGiven: boolean;
  readonly onCommit: (text: string) => Promise<void>;
}

/** It commits on Enter or when it is left. What is refused stays in it, with the reason, until Escape. */
export function TextField({ label, name = label, hint, text, placeholder, isGiven, onCommit }: TextProps): ReactNode {
  const id = useId();
  const [draft, setDraft] = useState<string>();
  const { isBusy, error, attempt, dismiss } = useAttempt();
  const send = async (typed: string): Promise<void> => {
    // What was typed meanwhile stays.
    if (await attempt(() => onCommit(typed))) setDraft((now) => (now === draft ? undefined : now));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' && (event.key !== 'Escape' || draft === undefined)) return;
    event.preventDefault();
    if (event.key === 'Enter') return void send(draft ?? text);
    setDraft(undefined);
    dismiss();
  };
  const lines = text.split('\n').length;
  const Field = lines > 1 ? 'textarea' : 'input';
  return (
    <div className="scene-field" data-given={isGiven ? '' : undefined}>
      <label htmlFor={id} title={hint ? `${name}: ${hint}` : name}>
        {label}
      </label>
      <Field
        id={id}
        className="mono"
        rows={lines > 1 ? lines : undefined}
        aria-label={name}
        aria-invalid={error !== undefined}
        aria-describedby={error && `${id}-error`}
        title={hint}
        spellCheck={false}
        placeholder={placeholder}
        value={draft ?? text}
        onChange={({ target }) => setDraft(target.value)}
        onBlur={() => draft !== undefined && !isBusy && void send(draft)}
        onKeyDown={onKeyDown}
      />
      {isGiven && <IconButton icon={Undo2} label={`Reset ${name}`} onClick={() => void send('')} />}
      <FieldError id={`${id}-error`} message={error} />
    </div>
  );
}

/** Takes the files that are dropped on it, which the window would otherwise open. */
export function DropZone({
  onFiles,
  ...rest
}: ComponentProps<'div'> & { onFiles?: (files: File[]) => void }): ReactNode {
  const [isHovered, setHovered] = useState(false);
  const claims = (event: DragEvent): boolean => {
    const isOwn = onFiles !== undefined && !event.isDefaultPrevented() && event.dataTransfer.types.includes('Files');
    if (isOwn) event.preventDefault();
    return isOwn;
  };
  return (
    <div
      {...rest}
      data-hovered={isHovered ? '' : undefined}
      onDragOver={(event) => setHovered(claims(event))}
      onDragLeave={() => setHovered(false)}
      onDrop={(event) => {
        setHovered(false);
        if (claims(event)) onFiles!([...event.dataTransfer.files]);
      }}
    />
  );
}
