import type { ReactNode } from 'react';

/** In a toolbar, what gives way when there is no room. */
export function Summary({ text }: { text: string }): ReactNode {
  return (
    <span className="figure truncate summary" title={text}>
      {text}
    </span>
  );
}
