import { range } from 'd3';
import { useCallback, useEffectEvent, useLayoutEffect, useRef, useState, type RefObject } from 'react';
import { flushSync } from 'react-dom';

/** The part of a list that is in sight, in pixels. */
export interface Sight {
  readonly scrollTop: number;
  readonly height: number;
}

export function sightOf({ scrollTop, clientHeight }: Element): Sight {
  return { scrollTop, height: clientHeight };
}

/**
 * What a scroller shows, and a function that scrolls it. The place changes with the next render, and not with the scroll
 * event after it, so the rows for it are drawn at once. The function may be called while rendering.
 */
export function useSight(scroller: RefObject<Element | null>): [Sight, (scrollTop: number) => void] {
  const [sight, setSight] = useState<Sight & { readonly isAsked?: true }>({ scrollTop: 0, height: 0 });
  // Effects run again when a hidden view is shown, and by then the user may have scrolled on.
  const obeyed = useRef<Sight>(undefined);
  useLayoutEffect(() => {
    if (sight.isAsked && sight !== obeyed.current) scroller.current!.scrollTo({ top: sight.scrollTop });
    obeyed.current = sight;
  }, [scroller, sight]);
  const observe = useEffectEvent(() => {
    const now = sightOf(scroller.current!);
    if (now.scrollTop !== sight.scrollTop || now.height !== sight.height) flushSync(() => setSight(now));
  });
  useLayoutEffect(() => {
    const element = scroller.current!;
    const observer = new ResizeObserver(observe);
    observer.observe(element);
    element.addEventListener('scroll', observe);
    return () => {
      observer.disconnect();
      element.removeEventListener('scroll', observe);
    };
  }, [scroller]);
  return [sight, useCallback((scrollTop) => setSight(({ height }) => ({ scrollTop, height, isAsked: true })), [])];
}

/** Rows that are drawn beyond each edge of the screen. */
export const OVERSCAN = 6;

/** The rows to draw, of a list in which all have one height. */
export function rowsIn({ scrollTop, height }: Sight, rowHeight: number, count: number): number[] {
  const first = Math.floor(Math.min(scrollTop / rowHeight, count));
  return range(Math.max(0, first - OVERSCAN), Math.min(count, first + Math.ceil(height / rowHeight) + 1 + OVERSCAN));
}

/** Scrolls no more than it takes to show what lies between two heights. */
export function scrollTopShowing(top: number, bottom: number, { scrollTop, height }: Sight): number {
  return Math.max(0, Math.min(top, Math.max(scrollTop, bottom - height)));
}
