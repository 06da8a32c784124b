import { useQueries } from '@tanstack/react-query';
import { useVirtualizer } from '@tanstack/react-virtual';
import { memo, useState, type CSSProperties, type ReactNode, type RefObject } from 'react';
import type { Line } from '../../../core/session/models';
import { useContributions, type RowMark } from '../../platform/features';
import { OVERSCAN, PAGE_ROWS, pageQuery, pagesOf, ROW_HEIGHT } from '../../session/lines';
import { useOnSourceLine } from '../../session/marks';
import { heatStyle, useOverlay } from '../../session/overlay';
import { useSession } from '../../session/store';
import { CHANGE_SIGNS, Tokens, useChangeName } from '../../widgets/code/Tokens';
import type { Frame } from './follower';

interface Props {
  readonly frame: Frame;
  readonly scroller: RefObject<HTMLElement | null>;
  /** Of two sessions, the one to show. */
  readonly side?: 'a' | 'b';
}

/** The rows that are on screen, in a space as tall as the whole listing. */
export function Rows({ frame, scroller, side }: Props): ReactNode {
  const { rowCount } = frame.overview;
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing of the virtualizer is memoized or passed on
  const virtualizer = useVirtualizer({
    count: rowCount,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: OVERSCAN,
    initialOffset: frame.scrollTop,
  });
  const [seen, setSeen] = useState(frame);
  if (seen !== frame) {
    setSeen(frame);
    // The scroll event would come a frame later, after rows had been loaded and drawn for the old place.
    virtualizer.scrollOffset = frame.scrollTop ?? virtualizer.scrollOffset;
  }
  const rows = virtualizer.getVirtualItems().map(({ index }) => index);
  const pages = rows.length > 0 ? pagesOf(rows[0], rows[rows.length - 1], rowCount) : [];
  const loaded = useQueries({ queries: pages.map((page) => pageQuery(frame.moment, page)) });
  const marks = useContributions('rowMarks');
  // The uids of two sessions are not those of either.
  const marked = useQueries({ queries: side ? [] : marks.map(({ query }) => query(frame.moment.sessionId)) });
  const markOf = (uid: number): RowMark | undefined => marks.find((_, index) => marked.at(index)?.data?.has(uid));
  const style = {
    height: `calc(100% + ${(rowCount - 1) * ROW_HEIGHT}px)`,
    paddingTop: (rows.at(0) ?? 0) * ROW_HEIGHT,
    '--row-height': `${ROW_HEIGHT}px`,
    '--digits': String(rowCount).length,
  } as CSSProperties;
  return (
    <div className="code-rows" style={style}>
      {rows.map((row) => {
        const line = loaded[Math.floor(row / PAGE_ROWS) - pages[0]].data?.[row % PAGE_ROWS];
        const shown = line && side ? sideOf(line, side) : line;
        return shown ? (
          <Row key={shown.uid} line={shown} mark={markOf(shown.uid)} />
        ) : (
          <div key={-row} className="code-placeholder" data-absent={line && ''} />
        );
      })}
    </div>
  );
}

/** Undefined if only the other session has something in this row. */
function sideOf(line: Line, side: 'a' | 'b'): Line | undefined {
  if (side === 'a') return line.inA && { ...line, ...line.inA };
  return line.number ? { ...line, tokens: line.tokens.filter(({ edit }) => edit !== 'old') } : undefined;
}

const Row = memo(function Row({
  line: { uid, number, change, opens, tokens },
  mark,
}: {
  line: Line;
  mark?: RowMark;
}): ReactNode {
  const isSelected = useSession((state) => state.selection?.uid === uid);
  const select = useSession((state) => state.select);
  const isOnLine = useOnSourceLine(uid);
  const overlay = useOverlay();
  const annotation = opens === 'block' ? overlay?.ofBlock?.(uid) : overlay?.ofInstruction?.(uid);
  const toggleBreakpoint = change === 'removed' ? undefined : overlay?.toggleBreakpoint;
  const changeName = useChangeName(change);
  const resultEnd = tokens.findIndex(({ kind }) => kind !== 'result');
  return (
    <div
      className="code-row"
      data-uid={uid}
      data-change={change}
      data-opens={opens}
      data-on-line={isOnLine}
      aria-current={isSelected || undefined}
      onClick={() => select(uid)}
    >
      <span className="code-gutter">
        <span
          className="code-number"
          title={toggleBreakpoint && 'Set or clear a breakpoint'}
          data-breakpoint={toggleBreakpoint && Boolean(overlay?.breakpoints?.has(uid))}
          onClick={() => toggleBreakpoint?.(uid)}
        >
          {number || ''}
        </span>
        <span className="code-sign" title={change === 'same' ? undefined : changeName}>
          {CHANGE_SIGNS[change]}
        </span>
        <span className="code-remark">{mark && <mark.Mark />}</span>
      </span>
      <span className="code-result">
        <Tokens tokens={tokens.slice(0, resultEnd)} />
        {resultEnd > 0 && ' = '}
      </span>
      <span className="code-text">
        <Tokens tokens={tokens.slice(resultEnd)} />
      </span>
      {annotation && (
        <span className="code-annotation" title={annotation.detail ?? annotation.text} style={heatStyle(annotation)}>
          {annotation.text}
        </span>
      )}
    </div>
  );
});
