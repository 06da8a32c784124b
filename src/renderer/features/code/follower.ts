import type { InstructionDetails, Overview } from '../../../core/session/models';
import { bodyOf, queryClient } from '../../platform/client';
import { paramOf, views, type Moment } from '../../platform/queries';
import { shownFunction, type Selection, type SessionState } from '../../session/store';
import { OVERSCAN, PAGE_ROWS, pageQuery, pagesOf, ROW_HEIGHT, storePages } from '../../session/lines';

/** A row that keeps its distance from the top of the screen while the passes go by. */
interface Anchor {
  readonly moment: Moment;
  readonly row: number;
  readonly offset: number;
}

/** A listing whose visible lines have been loaded, and where it must be scrolled to. */
export interface Frame {
  readonly moment: Moment;
  readonly overview: Overview;
  readonly selection: Selection | undefined;
  readonly details: InstructionDetails | null;
  /** Undefined to stay where it is. */
  readonly scrollTop: number | undefined;
  /** Holds for as long as the user neither scrolls nor selects, so stepping there and back ends where it began. */
  readonly anchor: Anchor | undefined;
}

export interface Screen {
  readonly scrollTop: number;
  readonly height: number;
}

/** Rows kept above a function that is scrolled to. */
const LEAD_ROWS = 2;

/** The frame that follows `frame` for the session's new state. */
export async function nextFrame(frame: Frame | undefined, state: SessionState, screen: Screen): Promise<Frame> {
  const { moment, overview, selection, details, stepView, focus } = state;
  let anchor: Anchor | undefined;
  let top: number | undefined;
  if (stepView && focus && frame?.moment !== moment) {
    top = isWellOnScreen(focus.row, screen) ? screen.scrollTop : focus.row * ROW_HEIGHT - screen.height / 3;
  } else if (frame && frame.moment !== moment) {
    anchor = anchorOf(frame, screen);
    const reach = Math.ceil(screen.height / ROW_HEIGHT) + OVERSCAN + PAGE_ROWS;
    const query = { pass: paramOf(anchor.moment).pass, row: String(anchor.row), reach: String(reach) };
    const { row, from, lines } = await bodyOf(views['corresponding-row'].$get({ param: paramOf(moment), query }));
    storePages(moment, from, lines, overview.rowCount);
    top = row * ROW_HEIGHT - anchor.offset;
  }
  if (details && selection !== frame?.selection) {
    anchor = undefined;
    if (!frame || !isOnScreen(details.row, { ...screen, scrollTop: top ?? screen.scrollTop })) {
      top = details.row * ROW_HEIGHT - (details.line.opens === 'function' ? LEAD_ROWS * ROW_HEIGHT : screen.height / 3);
    } else if (frame.details && Math.abs(frame.details.row - details.row) === 1) {
      top = withRoomAround(details.row, screen);
    }
  } else if (!frame && top === undefined) {
    top = ((shownFunction(state)?.row ?? 0) - LEAD_ROWS) * ROW_HEIGHT;
  }

  // The listing can be scrolled until only its last row is left.
  const scrollTop =
    top === undefined ? undefined : Math.max(0, Math.min(Math.round(top), (overview.rowCount - 1) * ROW_HEIGHT));
  const first = (scrollTop ?? screen.scrollTop) / ROW_HEIGHT;
  const pages = pagesOf(first - OVERSCAN - 1, first + screen.height / ROW_HEIGHT + OVERSCAN + 1, overview.rowCount);
  await Promise.all(pages.map((page) => queryClient.query(pageQuery(moment, page))));
  return { moment, overview, selection, details, scrollTop, anchor };
}

function anchorOf({ moment, details, anchor, scrollTop, overview }: Frame, screen: Screen): Anchor {
  if (anchor && scrollTop !== undefined && Math.abs(scrollTop - screen.scrollTop) < 2) return anchor;
  const nearTop = Math.min(overview.rowCount - 1, Math.round(screen.scrollTop / ROW_HEIGHT) + LEAD_ROWS);
  const row = details && isOnScreen(details.row, screen) ? details.row : nearTop;
  return { moment, row, offset: row * ROW_HEIGHT - screen.scrollTop };
}

function isOnScreen(row: number, { scrollTop, height }: Screen): boolean {
  return (row + 1) * ROW_HEIGHT > scrollTop && row * ROW_HEIGHT < scrollTop + height;
}

/** With room below it for the rest of what a step did. */
function isWellOnScreen(row: number, screen: Screen): boolean {
  return isOnScreen(row - LEAD_ROWS, screen) && isOnScreen(row + 2 * LEAD_ROWS, screen);
}

/** Scrolls no more than it takes to show a row and its neighbours, as when the arrow keys move the selection. */
function withRoomAround(row: number, { scrollTop, height }: Screen): number {
  return Math.min((row - 1) * ROW_HEIGHT, Math.max(scrollTop, (row + 2) * ROW_HEIGHT - height));
}
