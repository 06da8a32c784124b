import type { ReactNode } from 'react';
import { useOnSourceLine } from '../../session/marks';

/** In a graph, points at a node that holds code from the selected source line. */
export function LineMark({ uid, y, size = 9 }: { uid: number; y: number; size?: number }): ReactNode {
  return (
    useOnSourceLine(uid) && (
      <path className="line-mark" d={`M-4 ${y}l${-1.3 * size} ${-size}v${2 * size}z`}>
        <title>From the selected source line</title>
      </path>
    )
  );
}
