import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { createPortal } from 'react-dom';
import type { LinkedToken } from '../../../main/sessions/decompiled/models';
import { bodyOf } from '../../platform/client';
import { formatCount } from '../../ui/format';
import { traces } from './requests';

const MAX_WIDTH = 420;

export interface Hover {
  readonly token: LinkedToken;
  readonly box: DOMRect;
}

/** The value of the token under the pointer. Nothing if it has none yet. */
export function TokenValue({
  traceId,
  position,
  hover,
}: {
  traceId: string;
  position: number;
  hover: Hover;
}): ReactNode {
  const { token, box } = hover;
  const query = {
    position: String(position),
    uid: String(token.uid ?? 0),
    def: String(token.def ?? 0),
    text: token.text,
  };
  const { data } = useQuery({
    queryKey: ['debugger', 'token-value', traceId, query],
    queryFn: () => bodyOf(traces['token-value'].$get({ param: { traceId }, query })),
    enabled: token.kind !== 'number',
  });
  if (!data?.count) return null;
  const side = box.top < innerHeight / 2 ? { top: box.bottom + 4 } : { bottom: innerHeight - box.top + 4 };
  const style = { ...side, left: Math.min(box.left, innerWidth - MAX_WIDTH), maxWidth: MAX_WIDTH };
  // A pane would clip it.
  return createPortal(
    <div className="popover token-value mono" role="tooltip" style={style}>
      {data.rows.map(({ name, scalars, omitted }, index) => {
        const text = scalars.map((scalar) => scalar.text).join(', ') + (omitted ? ', …' : '');
        return (
          <p key={index}>
            <span className="muted">{name}:</span> {scalars.length > 1 ? `(${text})` : text}
          </p>
        );
      })}
      {data.count > data.rows.length && <p className="muted">and {formatCount(data.count - data.rows.length)} more</p>}
    </div>,
    document.body,
  );
}
