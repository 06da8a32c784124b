import type { ReactNode } from 'react';
import type { Sentence, StepSummary } from '../../main/api/replay/models';
import type { CodeToken } from '../../main/api/views/models';
import { useSession } from '../session/store';

/** In a list whose rows take the focus, the links stay out of the tab order. */
export function Reason({ sentence, isInList = false }: { sentence: Sentence; isInList?: boolean }): ReactNode {
  return sentence.map((part, index) =>
    typeof part === 'string' ? part : <Mention key={index} token={part} tabIndex={isInList ? -1 : undefined} />,
  );
}

export function Mention({ token: { text, uid }, tabIndex }: { token: CodeToken; tabIndex?: number }): ReactNode {
  const select = useSession((state) => state.select);
  const isSelected = useSession((state) => state.selection !== undefined && state.selection.uid === uid);
  if (!uid) return <code>{text}</code>;
  return (
    <button
      type="button"
      role="link"
      className="mention mono"
      data-selected={isSelected || undefined}
      title={text}
      tabIndex={tabIndex}
      onClick={(event) => {
        event.stopPropagation();
        select(uid);
      }}
    >
      {text}
    </button>
  );
}

export function RuleName({ rule, isInexact }: Pick<StepSummary, 'rule' | 'isInexact'>): ReactNode {
  return (
    <span className="rule-name row">
      <span className="truncate">{rule}</span>
      {isInexact && (
        <span className="chip inexact" title="It can change a float result, in a way that Vulkan allows">
          ≈ inexact
        </span>
      )}
    </span>
  );
}
