import { useQueries } from '@tanstack/react-query';
import { memo, type CSSProperties, type ReactNode } from 'react';
import type { Line } from '../../../core/session/models';
import { useContributions, type RowMark } from '../../platform/features';
import { PAGE_ROWS, pageQuery, ROW_HEIGHT } from '../../session/lines';
import { useOnSourceLine } from '../../session/marks';
import { heatStyle, useOverlay } from '../../session/overlay';
import { useSession, useSessionStore } from '../../session/store';
import { rowsIn, type Sight } from '../../ui/scrolling';
import { CHANGE_SIGNS, looksAlike, Tokens, useChangeName } from '../../widgets/code/Tokens';
import { pagesFor, type Frame } from './follower';

interface Props {
  readonly frame: Frame;
  readonly sight: Sight;
  /** Of two sessions, the one to show. */
  readonly side?: 'a' | 'b';
}

/** The rows that are on screen, in a space as tall as the whole listing. */
export function Rows({ frame, sight, side }: Props): ReactNode {
  const { rowCount } = frame.overview;
  const { nearby } = frame;
  const rows = rowsIn(sight, ROW_HEIGHT, rowCount);
  const pages = pagesFor(frame, rows);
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
        const line =
          nearby?.lines[row - nearby.from] ?? loaded[Math.floor(row / PAGE_ROWS) - pages[0]].data?.[row % PAGE_ROWS];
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

interface RowProps {
  readonly line: Line;
  readonly mark: RowMark | undefined;
}

function isSameRow(a: RowProps, b: RowProps): boolean {
  return a.mark === b.mark && a.line.number === b.line.number && looksAlike(a.line, b.line);
}

const Row = memo(function Row({ line: { uid, number, change, opens, tokens }, mark }: RowProps): ReactNode {
  const isSelected = useSession((state) => state.selection?.uid === uid);
  const { select } = useSessionStore().getState();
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
}, isSameRow);
