import type { StoreApi } from 'zustand';
import type { FrameRequest, SourceFrame, SourceRow } from '../../../main/features/decompile/view/models';
import { queryClient } from '../../platform/client';
import type { Moment } from '../../platform/queries';
import { MAX_REACH, PAGE_ROWS, pagesOf, ROW_HEIGHT } from '../../session/lines';
import { shownFunction, type SessionState, type Shown } from '../../session/store';
import { OVERSCAN, rowsIn, scrollTopShowing, type Sight } from '../../ui/scrolling';
import { frameQuery, pageQuery } from './requests';

const LEAD_ROWS = 2;

/** One screen of a moment. Its `target` is the current row. */
export interface Frame extends SourceFrame {
  readonly moment: Moment;
  /** Whether the view has just been led to the target. */
  readonly reveals?: boolean;
}

interface Screen {
  readonly sight: () => Sight;
  readonly show: (frame: Frame, scrollTop: number | undefined) => void;
  readonly fail: (error: Error) => void;
}

/** A request, and where its answer is to be scrolled to. */
interface Move {
  readonly request: Omit<FrameRequest, 'folds' | 'reach'> & Partial<FrameRequest>;
  readonly top: (next: SourceFrame) => number | undefined;
}

export function pagesFor(frame: Frame, rows: readonly number[]): number[] {
  const others = rows.filter((row) => !frame.rows[row - frame.from]);
  return others.length > 0 ? pagesOf(others[0], others.at(-1)!, frame.rowCount) : [];
}

/** Keeps the view at the session's moment and selection, and moves it as the user asks. */
export class Follower {
  private frame: Frame | undefined;
  private followed: Shown | undefined;
  /** The latest that the view has made itself. It has its row already. */
  private ownSelection: object | undefined;
  private shownSelection: object | undefined;
  private turn = 0;
  private loading: Promise<unknown> = Promise.resolve();
  private screen!: Screen;

  constructor(private readonly store: StoreApi<SessionState>) {}

  /** Returns a function that stops it. */
  start(screen: Screen): () => void {
    this.screen = screen;
    const follow = (state: Shown): void => {
      const { followed } = this;
      if (followed?.moment === state.moment && followed.selection === state.selection) return;
      const isOwn = followed?.moment === state.moment && state.selection && state.selection === this.ownSelection;
      this.followed = state;
      if (!isOwn) this.go(this.moveTo(state));
    };
    follow(this.store.getState());
    const unsubscribe = this.store.subscribe(follow);
    return () => {
      unsubscribe();
      this.turn++;
      if (this.frame?.moment !== this.followed?.moment) this.followed = undefined;
    };
  }

  async lookAhead({ moment }: Shown): Promise<void> {
    await queryClient.query(frameQuery(moment, this.complete(this.toStep().request)));
  }

  /** The user has pointed at a row that is on screen. */
  pick(row: number, { place }: SourceRow, uid: number): void {
    this.screen.show((this.frame = { ...this.frame!, reveals: false, target: { row, place, uid } }), undefined);
    this.select(uid);
  }

  goToDefinition(uid: number): void {
    this.store.getState().select(uid);
  }

  /** Goes to a place, and selects its instruction. */
  goTo(place: number): void {
    this.go({ request: { target: { place }, unfolds: true }, top: this.revealing() }, true);
  }

  async moveBy(distance: 1 | -1): Promise<void> {
    const { moment, folds, rowCount, target } = this.frame!;
    const row = Math.max(0, Math.min(rowCount - 1, (target?.row ?? this.firstRow) + distance));
    const found = (await queryClient.query(pageQuery(moment, folds, Math.floor(row / PAGE_ROWS))))[row % PAGE_ROWS];
    if (this.frame?.moment !== moment) return;
    this.pick(row, found, found.uid);
    this.screen.show(this.frame, scrollTopShowing((row - 1) * ROW_HEIGHT, (row + 2) * ROW_HEIGHT, this.screen.sight()));
  }

  /** The row, which is that of `place`, stays where it is on the screen. */
  setFolds(folds: readonly string[], { row, place } = this.current): void {
    const offset = row * ROW_HEIGHT - this.screen.sight().scrollTop;
    this.go({ request: { folds, target: { place } }, top: ({ target }) => target && target.row * ROW_HEIGHT - offset });
  }

  toggleFold(key: string, at = this.current): void {
    const { folds } = this.frame!;
    this.setFolds(folds.includes(key) ? folds.filter((other) => other !== key) : [...folds, key], at);
  }

  /** After the view has shrunk from some height. */
  keepInSight(height: number): void {
    const sight = this.screen.sight();
    const row = this.frame?.target?.row;
    if (row === undefined || !isOnScreen(row, { ...sight, height })) return;
    this.screen.show(this.frame!, scrollTopShowing(row * ROW_HEIGHT, (row + 1 + LEAD_ROWS) * ROW_HEIGHT, sight));
  }

  /** The current row if it is on screen, and otherwise the first that is. */
  get current(): { row: number; place: number } {
    const target = this.frame?.target;
    if (target && isOnScreen(target.row, this.screen.sight())) return target;
    return { row: this.firstRow, place: this.rowAt(this.firstRow)?.place ?? 0 };
  }

  rowAt(row: number): SourceRow | undefined {
    const { frame } = this;
    if (!frame) return undefined;
    const { queryKey } = pageQuery(frame.moment, frame.folds, Math.floor(row / PAGE_ROWS));
    return frame.rows[row - frame.from] ?? queryClient.getQueryData<SourceRow[]>(queryKey)?.[row % PAGE_ROWS];
  }

  private get firstRow(): number {
    return Math.ceil(this.screen.sight().scrollTop / ROW_HEIGHT);
  }

  private select(uid: number): void {
    if (!uid) return;
    this.store.getState().select(uid);
    this.shownSelection = this.ownSelection = this.store.getState().wanted.selection;
  }

  private moveTo(state: Shown): Move {
    const { frame } = this;
    const { moment, stepView, attention, selection } = state;
    const target = selection && { uid: selection.uid };
    if (stepView && attention === stepView) return this.toStep();
    if (frame?.moment === moment || (target && (!frame || stepView)))
      return { request: { target, unfolds: true }, top: this.revealing() };
    // Another pass: what is on screen stays there, and the selection with it.
    const { scrollTop } = this.screen.sight();
    const rows = [this.current.row, ...rowsIn(this.screen.sight(), ROW_HEIGHT, frame?.rowCount ?? 0).slice(OVERSCAN)];
    const homes = rows.filter((row) => this.rowAt(row)?.isHome);
    const anchors = [...homes.map((row) => this.rowAt(row)!.uid), shownFunction(state)?.uid ?? 0];
    const top: Move['top'] = (next) => {
      const isElsewhere = next.target && selection !== this.shownSelection;
      if (isElsewhere) return this.revealing()(next);
      if (!next.anchor) return 0;
      const home = homes.at(next.anchor.index);
      return home === undefined
        ? (next.anchor.row - LEAD_ROWS) * ROW_HEIGHT
        : scrollTop + (next.anchor.row - home) * ROW_HEIGHT;
    };
    return { request: { target, anchors }, top };
  }

  private toStep(): Move {
    return { request: { target: { isStep: true }, unfolds: true }, top: this.revealing(2 * LEAD_ROWS) };
  }

  /** Stays where it is if the target is on screen, with some rows below it. */
  private revealing(below = 0): Move['top'] {
    return ({ target }) => {
      const sight = this.screen.sight();
      if (!target || (isOnScreen(target.row, sight) && isOnScreen(target.row + below, sight))) return undefined;
      return target.row * ROW_HEIGHT - sight.height / 3;
    };
  }

  private complete(request: Move['request']): FrameRequest {
    const reach = Math.min(MAX_REACH, Math.ceil(this.screen.sight().height / ROW_HEIGHT) + OVERSCAN + 1);
    return { folds: this.frame?.folds ?? [], reach, ...request };
  }

  /** What was loaded ahead is shown in the same render as the other views. */
  private go({ request, top }: Move, selects = false): void {
    const { moment, selection } = this.store.getState();
    const turn = ++this.turn;
    const query = frameQuery(moment, this.complete(request));
    const show = (next: SourceFrame): void => {
      if (turn !== this.turn) return;
      const scrollTop = top(next);
      // What is folded or anchored may leave room below, so that no row jumps.
      const isKeptInPlace = this.frame !== undefined && !request.unfolds;
      const limit =
        (next.rowCount - 1) * ROW_HEIGHT - (isKeptInPlace ? 0 : this.screen.sight().height - 4 * ROW_HEIGHT);
      this.shownSelection = selection;
      this.screen.show(
        (this.frame = { ...next, moment, reveals: request.unfolds }),
        scrollTop && Math.max(0, Math.min(limit, scrollTop)),
      );
      if (selects && next.target) this.select(next.target.uid);
    };
    const known = queryClient.getQueryData<SourceFrame>(query.queryKey);
    if (known) return show(known);
    // One at a time: while a key is held down, the moments in between are not decompiled.
    const load = async (): Promise<unknown> => turn === this.turn && show(await queryClient.query(query));
    this.loading = this.loading.then(load).catch(this.screen.fail);
  }
}

function isOnScreen(row: number, { scrollTop, height }: Sight): boolean {
  return row * ROW_HEIGHT >= scrollTop && (row + 1) * ROW_HEIGHT <= scrollTop + height;
}
