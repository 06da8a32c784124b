import './code.css';
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { bodyOf, queryClient } from '../../platform/client';
import { paramOf, views } from '../../platform/queries';
import { useCommands } from '../../ui/commands';
import { useIsPair, useSession, useSessionStore } from '../../session/store';
import { ErrorNotice } from '../../ui/Notice';
import { ChangeBar, Ruler } from './ChangeBar';
import { nextFrame, type Frame } from './follower';
import { PAGE_ROWS, pageQuery, ROW_HEIGHT } from '../../session/lines';
import { useLinkedScrolling } from './linked-scrolling';
import { Rows } from './Rows';

export function CodeView(): ReactNode {
  const store = useSessionStore();
  const moment = useSession((state) => state.moment);
  const selection = useSession((state) => state.selection);
  const scroller = useRef<HTMLDivElement>(null);
  const isPair = useIsPair();
  const area = useRef<HTMLDivElement>(null);
  const scrollerA = useRef<HTMLDivElement>(null);
  const lead = useLinkedScrolling();
  const [frame, setFrame] = useState<Frame>();
  const [error, setError] = useState<Error>();

  const follow = useEffectEvent((signal: AbortSignal) => {
    if (frame?.moment === moment && frame.selection === selection) return;
    const { scrollTop, clientHeight: height } = scroller.current!;
    nextFrame(frame, store.getState(), { scrollTop, height }).then((next) => {
      if (signal.aborted) return;
      // So that the listing changes in the same frame as the other views.
      flushSync(() => setFrame(next));
      setError(undefined);
    }, setError);
  });
  useEffect(() => {
    const controller = new AbortController();
    follow(controller.signal);
    return () => controller.abort();
  }, [moment, selection]);

  // Effects run again when a hidden view is shown, and by then the user may have scrolled on.
  const scrolledFor = useRef<Frame>(undefined);
  useLayoutEffect(() => {
    if (frame?.scrollTop !== undefined && frame !== scrolledFor.current) {
      for (const { current } of [scroller, scrollerA]) current?.scrollTo({ top: frame.scrollTop });
    }
    scrolledFor.current = frame;
  }, [frame]);

  /** The selected row if it is on screen, otherwise the first that is. */
  const currentRow = (): number => {
    const { scrollTop, clientHeight } = scroller.current!;
    const first = Math.floor(scrollTop / ROW_HEIGHT);
    const latest = store.getState();
    const row = latest.details?.row ?? first;
    const isOnItsWay = latest.selection !== frame?.selection;
    return isOnItsWay || (row >= first && row * ROW_HEIGHT < scrollTop + clientHeight) ? row : first;
  };
  const moveSelection = async (distance: number): Promise<void> => {
    const row = Math.max(0, currentRow() + distance);
    const page = await queryClient.query(pageQuery(moment, Math.floor(row / PAGE_ROWS)));
    const line = page.at(row % PAGE_ROWS);
    if (line) store.getState().select(line.uid);
  };
  const goToChange = async (direction: 'next' | 'previous'): Promise<void> => {
    const { uid } = await bodyOf(
      views.hunk.$get({ param: paramOf(moment), query: { row: String(currentRow()), direction } }),
    );
    if (uid) store.getState().select(uid);
  };
  useCommands(
    'Code',
    [
      { title: 'Select the line above', keys: ['ArrowUp'], run: () => void moveSelection(-1).catch(setError) },
      { title: 'Select the line below', keys: ['ArrowDown'], run: () => void moveSelection(1).catch(setError) },
    ],
    area,
  );

  return (
    <>
      <ChangeBar frame={frame} onGo={(direction) => void goToChange(direction).catch(setError)} />
      {error && <ErrorNotice title="The code could not be loaded" message={error.message} />}
      <div ref={area} className="code" data-paired={isPair || undefined}>
        {isPair && (
          <div
            ref={scrollerA}
            className="code-scroller mono"
            role="group"
            aria-label="Listing of A"
            tabIndex={0}
            onScroll={({ currentTarget }) => lead(currentTarget, scroller.current)}
          >
            {frame && <Rows frame={frame} scroller={scrollerA} side="a" />}
          </div>
        )}
        <div
          ref={scroller}
          className="code-scroller mono"
          role="group"
          aria-label={isPair ? 'Listing of B' : 'Listing'}
          onScroll={({ currentTarget }) => lead(currentTarget, scrollerA.current)}
          data-pass={frame?.moment.pass}
          data-step={frame?.moment.step}
          tabIndex={0}
        >
          {frame && <Rows frame={frame} scroller={scroller} side={isPair ? 'b' : undefined} />}
        </div>
        {frame && (
          <Ruler
            frame={frame}
            onPoint={(row) =>
              scroller.current!.scrollTo({ top: row * ROW_HEIGHT - scroller.current!.clientHeight / 2 })
            }
          />
        )}
      </div>
    </>
  );
}
