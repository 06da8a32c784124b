import type { ReactNode } from 'react';

/** The pattern that a step matched, in a row with room for what is known of it. One click selects it, for copying. */
export function RuleLine({ line }: { line: string }): ReactNode {
  return (
    <div className="rule-line" role="group" aria-label="Rule">
      <code className="mono">{line}</code>
    </div>
  );
}
