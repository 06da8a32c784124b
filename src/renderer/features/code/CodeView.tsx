import './code.css';
import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { bodyOf, queryClient } from '../../platform/client';
import { paramOf, views } from '../../platform/queries';
import { PAGE_ROWS, pageQuery, ROW_HEIGHT } from '../../session/lines';
import { useIsPair, useSessionStore, type SessionState } from '../../session/store';
import { ErrorNotice } from '../../ui/Notice';
import { useCommands } from '../../ui/commands';
import { useLinkedScrolling } from '../../ui/linked-scrolling';
import { scrollTopShowing, sightOf, useSight } from '../../ui/scrolling';
import { Ruler } from '../../widgets/code/Ruler';
import { ChangeBar } from './ChangeBar';
import { Rows } from './Rows';
import { isOnScreen, nextFrame, type Frame } from './follower';

export function CodeView(): ReactNode {
  const store = useSessionStore();

  const scroller = useRef<HTMLDivElement>(null);
  const isPair = useIsPair();
  const area = useRef<HTMLDivElement>(null);
  const scrollerA = useRef<HTMLDivElement>(null);
  const lead = useLinkedScrolling();
  const [frame, setFrame] = useState<Frame>();
  const [error, setError] = useState<Error>();

  const [sight, scrollTo] = useSight(scroller);

  // It listens to the store itself, so that the listing changes in the same render as the other views.
  const latest = useRef<Frame>(undefined);
  useEffect(() => {
    let asked: Pick<Frame, 'moment' | 'selection'> | undefined = latest.current;
    const follow = (state: SessionState): void => {
      if (asked?.moment === state.moment && asked.selection === state.selection) return;
      asked = state;
      const show = (next: Frame): void => {
        if (asked !== state) return;
        setFrame((latest.current = next));
        if (next.scrollTop !== undefined) scrollTo(next.scrollTop);
        setError(undefined);
      };
      const next = nextFrame(latest.current, state, sightOf(scroller.current!));
      if (next instanceof Promise) next.then((loaded) => flushSync(() => show(loaded)), setError);
      else show(next);
    };
    follow(store.getState());
    const unsubscribe = store.subscribe(follow);
    return () => {
      unsubscribe();
      asked = undefined;
    };
  }, [store, scrollTo]);

  // A panel that opens must not push the selection or the step out of sight.
  const lastHeight = useRef(0);
  useLayoutEffect(() => {
    const { focus, moment } = store.getState();
    const before = { ...sight, height: lastHeight.current };
    lastHeight.current = sight.height;
    if (!focus || moment !== latest.current?.moment || sight.height >= before.height) return;
    if (isOnScreen(focus.row, before))
      scrollTo(scrollTopShowing(focus.row * ROW_HEIGHT, (focus.row + 2) * ROW_HEIGHT, sight));
  }, [sight, store, scrollTo]);

  /** The selected row if it is on screen, otherwise the first that is. */
  const currentRow = (): number => {
    const { scrollTop, clientHeight } = scroller.current!;
    const first = Math.floor(scrollTop / ROW_HEIGHT);
    const { details, selection } = store.getState();
    const row = details?.row ?? first;
    const isOnItsWay = selection !== frame?.selection;
    return isOnItsWay || (row >= first && row * ROW_HEIGHT < scrollTop + clientHeight) ? row : first;
  };
  const moveSelection = async (distance: number): Promise<void> => {
    const row = Math.max(0, currentRow() + distance);
    const page = await queryClient.query(pageQuery(store.getState().moment, Math.floor(row / PAGE_ROWS)));
    const line = page.at(row % PAGE_ROWS);
    if (line) store.getState().select(line.uid);
  };
  const goToChange = async (direction: 'next' | 'previous'): Promise<void> => {
    const { uid } = await bodyOf(
      views.hunk.$get({ param: paramOf(store.getState().moment), query: { row: String(currentRow()), direction } }),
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
      <div ref={area} className="code fill" data-paired={isPair || undefined}>
        {isPair && (
          <div
            ref={scrollerA}
            className="code-scroller mono"
            role="group"
            aria-label="Listing of A"
            tabIndex={0}
            onScroll={({ currentTarget }) => lead(currentTarget, scroller.current)}
          >
            {frame && <Rows frame={frame} sight={sight} side="a" />}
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
          {frame && <Rows frame={frame} sight={sight} side={isPair ? 'b' : undefined} />}
        </div>
        {frame && (
          <Ruler
            marks={frame.overview.marks}
            selection={frame.details ? frame.details.row / frame.overview.rowCount : undefined}
            onPoint={(place) =>
              scroller.current!.scrollTo({
                top: place * frame.overview.rowCount * ROW_HEIGHT - scroller.current!.clientHeight / 2,
              })
            }
          />
        )}
      </div>
    </>
  );
}
