import type { UseQueryOptions } from '@tanstack/react-query';
import { MessageSquareWarning } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, bodyOf } from '../../platform/client';
import { useArrangement } from '../../session/arrangement';

/** The instructions that some pass of the session declined to rewrite. */
export function remarkedQuery(sessionId: number): UseQueryOptions<ReadonlySet<number>> {
  const param = { id: String(sessionId) };
  return {
    queryKey: ['remarked', sessionId],
    queryFn: async () => new Set(await bodyOf(api.sessions[':id'].remarked.$get({ param }))),
  };
}

/** A click goes on to select its row, about which the inspector then shows the remarks. */
export function RemarkMark(): ReactNode {
  const label = 'A pass says why it left this as it is';
  return (
    <button
      type="button"
      tabIndex={-1}
      aria-label={label}
      title={label}
      onClick={() => useArrangement.setState({ sidePanel: 'inspector' })}
    >
      <MessageSquareWarning size={12} />
    </button>
  );
}
