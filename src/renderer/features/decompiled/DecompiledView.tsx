import './decompiled.css';
import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { ROW_HEIGHT } from '../../session/lines';
import { useLookAhead } from '../../session/look-ahead';
import { useIsPair, useSession, useSessionStore } from '../../session/store';
import { ErrorNotice } from '../../ui/Notice';
import { useCommands } from '../../ui/commands';
import { useLinkedScrolling } from '../../ui/linked-scrolling';
import { sightOf, useSight } from '../../ui/scrolling';
import { Ruler } from '../../widgets/code/Ruler';
import { Follower, type Frame } from './follower';
import { Rows } from './Rows';
import { Toolbar } from './Toolbar';

/** Room for the gutter, and for some text beside the token. */
const MARGIN_PIXELS = 120;

/** What differs in a long line, or is selected in it, may lie far to the right. */
function revealSideways(scroller: HTMLElement): void {
  const token = [
    '.decompiled-reason + div [data-edited], .decompiled-reason + div + div [data-edited]',
    '[aria-current] [data-match]',
    '[aria-current] [data-link=part]',
    '[aria-current] [data-edited], [aria-current] + div [data-edited]',
  ].reduce<Element | null>((found, selector) => found ?? scroller.querySelector(selector), null);
  const { scrollLeft, clientWidth } = scroller;
  const left = token ? token.getBoundingClientRect().left - scroller.getBoundingClientRect().left + scrollLeft : 0;
  if (left >= scrollLeft + MARGIN_PIXELS && left <= scrollLeft + clientWidth - MARGIN_PIXELS) return;
  scroller.scrollLeft = left <= clientWidth - MARGIN_PIXELS ? 0 : left - clientWidth / 2;
}

/** The module as GLSL, and what the pass or the step changed in it. */
export function DecompiledView(): ReactNode {
  const store = useSessionStore();
  const isPair = useIsPair();
  const area = useRef<HTMLDivElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const scrollerA = useRef<HTMLDivElement>(null);
  const lead = useLinkedScrolling();
  const [sight, scrollTo] = useSight(scroller);
  const [frame, setFrame] = useState<Frame>();
  const [error, setError] = useState<Error>();
  const [sought, setSought] = useState('');
  const [follower] = useState(() => new Follower(store));
  useEffect(
    () =>
      follower.start({
        sight: () => sightOf(scroller.current!),
        show(next, scrollTop) {
          setFrame(next);
          setError(undefined);
          if (scrollTop !== undefined) scrollTo(scrollTop);
        },
        fail: setError,
      }),
    [follower, scrollTo],
  );
  useLookAhead((next) => follower.lookAhead(next));
  const isBehind = useSession((state) => state.moment !== frame?.moment);

  useLayoutEffect(() => {
    if (frame?.reveals) revealSideways(scroller.current!);
  }, [frame]);
  // A panel that opens must not push the current row out of sight.
  const lastHeight = useRef(0);
  useLayoutEffect(() => {
    if (sight.height < lastHeight.current) follower.keepInSight(lastHeight.current);
    lastHeight.current = sight.height;
  }, [follower, sight.height]);

  const toggleFold = (): void => {
    const { fold } = follower.rowAt(follower.current.row) ?? {};
    if (fold) follower.toggleFold(fold.key);
  };
  useCommands(
    'Decompiled',
    [
      { title: 'Select the line above', keys: ['ArrowUp'], run: () => void follower.moveBy(-1).catch(setError) },
      { title: 'Select the line below', keys: ['ArrowDown'], run: () => void follower.moveBy(1).catch(setError) },
      { title: 'Fold or unfold the line', keys: ['Enter'], run: toggleFold },
      { title: 'Unfold all lines', isDisabled: !frame?.folds.length, run: () => follower.setFolds([]) },
    ].map((command) => ({ isDisabled: !frame, ...command })),
    area,
  );

  const rows = frame && { frame, sight, follower, sought: sought.toLowerCase() };
  return (
    <>
      <Toolbar frame={frame} follower={follower} area={area} sought={sought} onSeek={setSought} onError={setError} />
      {error && <ErrorNotice title="The source could not be shown" message={error.message} />}
      <div ref={area} className="decompiled fill" data-paired={isPair || undefined} aria-busy={isBehind}>
        {isPair && (
          <div
            ref={scrollerA}
            className="decompiled-scroller mono"
            role="group"
            aria-label="Source of A"
            tabIndex={0}
            onScroll={({ currentTarget }) => lead(currentTarget, scroller.current)}
          >
            {rows && <Rows {...rows} side="before" />}
          </div>
        )}
        <div
          ref={scroller}
          className="decompiled-scroller mono"
          role="group"
          aria-label={isPair ? 'Source of B' : 'Decompiled source'}
          data-pass={frame?.moment.pass}
          data-step={frame?.moment.step}
          tabIndex={0}
          onScroll={({ currentTarget }) => lead(currentTarget, scrollerA.current)}
        >
          {rows && <Rows {...rows} side={isPair ? 'after' : undefined} />}
        </div>
        {frame && (
          <Ruler
            marks={frame.marks}
            selection={frame.target && frame.target.row / frame.rowCount}
            onPoint={(fraction) => scrollTo(Math.max(0, fraction * frame.rowCount * ROW_HEIGHT - sight.height / 2))}
          />
        )}
      </div>
    </>
  );
}
