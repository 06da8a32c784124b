import './reason.css';
import type { ReactNode } from 'react';
import type { CodeToken, Sentence, StepSummary } from '../../../core/session/models';
import { useSession } from '../../session/store';

/** An option of a list may hold no control, so there the ids answer only to the mouse. */
export function Reason({ sentence, isInList = false }: { sentence: Sentence; isInList?: boolean }): ReactNode {
  return sentence.map((part, index) =>
    typeof part === 'string' ? part : <Mention key={index} token={part} isInList={isInList} />,
  );
}

export function Mention({ token: { text, uid }, isInList }: { token: CodeToken; isInList?: boolean }): ReactNode {
  const select = useSession((state) => state.select);
  const isSelected = useSession((state) => state.selection !== undefined && state.selection.uid === uid);
  if (!uid) return <code>{text}</code>;
  const Element = isInList ? 'span' : 'button';
  return (
    <Element
      {...(!isInList && { type: 'button', role: 'link' })}
      className="mention mono"
      data-selected={isSelected || undefined}
      title={text}
      onClick={(event) => {
        event.stopPropagation();
        select(uid);
      }}
    >
      {text}
    </Element>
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
