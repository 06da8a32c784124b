import { useQuery } from '@tanstack/react-query';
import { MessageSquareWarning } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, bodyOf } from '../api/client';
import { openInspector } from '../inspector/state';
import { useIsPair, useSession } from '../session/store';

/** The instructions that some pass of the session declined to rewrite. */
export function useRemarked(): ReadonlySet<number> | undefined {
  const id = String(useSession((state) => state.session.id));
  const isPair = useIsPair();
  return useQuery({
    queryKey: ['remarked', id, isPair],
    enabled: !isPair,
    queryFn: async () => new Set(await bodyOf(api.sessions[':id'].remarked.$get({ param: { id } }))),
  }).data;
}

/** A click goes on to select its row, about which the inspector then shows the remarks. */
export function RemarkMark(): ReactNode {
  const label = 'A pass says why it left this as it is';
  return (
    <button type="button" tabIndex={-1} aria-label={label} title={label} onClick={openInspector}>
      <MessageSquareWarning size={12} />
    </button>
  );
}
