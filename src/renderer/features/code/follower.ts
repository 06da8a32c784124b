import type { InstructionDetails, Overview } from '../../../core/session/models';
import type { StepView } from '../../../main/features/replay/models';
import { bodyOf, queryClient } from '../../platform/client';
import { paramOf, views, type Moment } from '../../platform/queries';
import { MAX_REACH, pageQuery, pagesOf, ROW_HEIGHT } from '../../session/lines';
import { shownFunction, type Selection, type SessionState } from '../../session/store';
import { OVERSCAN, rowsIn, scrollTopShowing, type Sight } from '../../ui/scrolling';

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
  /** The lines that came along with the step or the place. Any others are loaded in pages. */
  readonly nearby: StepView['nearby'] | undefined;
}

/** Rows kept above a function that is scrolled to. */
const LEAD_ROWS = 2;

/** A place in the listing of a new moment. */
interface Arrival extends Partial<Pick<Frame, 'anchor' | 'nearby'>> {
  readonly top?: number;
}

/** The frame that follows `frame` for the session's new state. It is no promise if its lines are at hand, as a step's are. */
export function nextFrame(frame: Frame | undefined, state: SessionState, screen: Sight): Frame | Promise<Frame> {
  const { moment, stepView, focus } = state;
  const arrive = (arrival: Arrival): Frame | Promise<Frame> => withLines(placed(frame, state, screen, arrival), screen);
  if (frame?.moment === moment) return arrive({ nearby: frame.nearby });
  if (stepView && focus) {
    const top = frame && isWellOnScreen(focus.row, screen) ? undefined : focus.row * ROW_HEIGHT - screen.height / 3;
    return arrive({ top, nearby: stepView.nearby });
  }
  return frame ? correspondingPlace(anchorOf(frame, screen), moment, screen).then(arrive) : arrive({});
}

async function correspondingPlace(anchor: Anchor, moment: Moment, { height }: Sight): Promise<Arrival> {
  const reach = Math.min(MAX_REACH, Math.ceil(height / ROW_HEIGHT) + OVERSCAN + 2);
  const query = { pass: paramOf(anchor.moment).pass, row: String(anchor.row), reach: String(reach) };
  const { row, ...nearby } = await bodyOf(views['corresponding-row'].$get({ param: paramOf(moment), query }));
  return { top: row * ROW_HEIGHT - anchor.offset, anchor, nearby };
}

function placed(frame: Frame | undefined, state: SessionState, screen: Sight, { top, anchor, nearby }: Arrival): Frame {
  const { moment, overview, selection, details } = state;
  if (details && selection !== frame?.selection) {
    anchor = undefined;
    if (!frame || !isOnScreen(details.row, { ...screen, scrollTop: top ?? screen.scrollTop })) {
      top = details.row * ROW_HEIGHT - (details.line.opens === 'function' ? LEAD_ROWS * ROW_HEIGHT : screen.height / 3);
    } else if (frame.details && Math.abs(frame.details.row - details.row) === 1) {
      // With its neighbours, as when the arrow keys move the selection.
      top = scrollTopShowing((details.row - 1) * ROW_HEIGHT, (details.row + 2) * ROW_HEIGHT, screen);
    }
  } else if (!frame && top === undefined) {
    top = ((shownFunction(state)?.row ?? 0) - LEAD_ROWS) * ROW_HEIGHT;
  }

  // The listing can be scrolled until only its last row is left.
  const scrollTop =
    top === undefined ? undefined : Math.max(0, Math.min(Math.round(top), (overview.rowCount - 1) * ROW_HEIGHT));
  return { moment, overview, selection, details, scrollTop, anchor, nearby };
}

/** The pages that the frame needs, to show some rows. */
export function pagesFor({ nearby, overview }: Frame, rows: readonly number[]): number[] {
  const others = rows.filter((row) => !nearby?.lines[row - nearby.from]);
  return others.length > 0 ? pagesOf(others[0], others.at(-1)!, overview.rowCount) : [];
}

function withLines(frame: Frame, { scrollTop, height }: Sight): Frame | Promise<Frame> {
  const pages = pagesFor(
    frame,
    rowsIn({ scrollTop: frame.scrollTop ?? scrollTop, height }, ROW_HEIGHT, frame.overview.rowCount),
  );
  if (pages.length === 0) return frame;
  return Promise.all(pages.map((page) => queryClient.query(pageQuery(frame.moment, page)))).then(() => frame);
}

function anchorOf({ moment, details, anchor, scrollTop, overview }: Frame, screen: Sight): Anchor {
  if (anchor && scrollTop !== undefined && Math.abs(scrollTop - screen.scrollTop) < 2) return anchor;
  const nearTop = Math.min(overview.rowCount - 1, Math.round(screen.scrollTop / ROW_HEIGHT) + LEAD_ROWS);
  const row = details && isOnScreen(details.row, screen) ? details.row : nearTop;
  return { moment, row, offset: row * ROW_HEIGHT - screen.scrollTop };
}

export function isOnScreen(row: number, { scrollTop, height }: Sight): boolean {
  return (row + 1) * ROW_HEIGHT > scrollTop && row * ROW_HEIGHT < scrollTop + height;
}

/** With room below it for the rest of what a step did. */
function isWellOnScreen(row: number, screen: Sight): boolean {
  return isOnScreen(row - LEAD_ROWS, screen) && isOnScreen(row + 2 * LEAD_ROWS, screen);
}
