import { CircleAlert, Info } from 'lucide-react';
import type { ReactNode } from 'react';

export function ErrorNotice({ title, message }: { title: string; message: string }): ReactNode {
  return (
    <div className="notice error" role="alert">
      <CircleAlert size={16} />
      <div>
        <strong>{title}</strong>
        <pre>{message}</pre>
      </div>
    </div>
  );
}

export function Note({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="notice" role="note">
      <Info size={14} />
      <div>{children}</div>
    </div>
  );
}

export function EmptyState({ children }: { children: ReactNode }): ReactNode {
  return <p className="empty-state">{children}</p>;
}
