import { select, zoom, zoomTransform, type D3ZoomEvent, type ZoomTransform } from 'd3';
import { useLayoutEffect, useMemo, useState, type RefObject } from 'react';
import { viewportOf, type Size, type Viewport } from './camera';
import { clamp } from './geometry';

const MAX_SCALE = 3;
const GLIDE_MILLISECONDS = 200;

export interface Zoom {
  readonly size: () => Size;
  /** Where the view is, or is gliding to. */
  readonly transform: () => ZoomTransform;
  readonly jumpTo: (transform: ZoomTransform) => void;
  readonly glideTo: (transform: ZoomTransform) => void;
  readonly zoomBy: (factor: number) => void;
  readonly limitScale: (least: number) => void;
}

/** Lets the pointer zoom and pan the first group in an SVG element. */
export function useZoom(svg: RefObject<SVGSVGElement | null>): [Zoom, Viewport | undefined] {
  const [behaviour] = useState(() => zoom<SVGSVGElement, unknown>().clickDistance(4));
  const [viewport, setViewport] = useState<Viewport>();

  useLayoutEffect(() => {
    const element = svg.current!;
    const show = (transform: ZoomTransform): void => {
      element.querySelector('g')!.setAttribute('transform', transform.toString());
      const next = viewportOf(transform, element.getBoundingClientRect());
      setViewport((last) => (JSON.stringify(last) === JSON.stringify(next) ? last : next));
    };
    select(element)
      .call(behaviour.on('zoom', ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => show(transform)))
      .on('dblclick.zoom', null);
    const observer = new ResizeObserver(() => show(zoomTransform(element)));
    observer.observe(element);
    return () => {
      observer.disconnect();
      select(element).interrupt().on('.zoom', null);
    };
  }, [behaviour, svg]);

  const controls = useMemo((): Zoom => {
    const glide: { destination?: ZoomTransform } = {};
    const size = (): Size => svg.current!.getBoundingClientRect();
    const transform = (): ZoomTransform => glide.destination ?? zoomTransform(svg.current!);
    const jumpTo = (to: ZoomTransform): void => {
      glide.destination = undefined;
      behaviour.transform(select(svg.current!), to);
    };
    const glideTo = (to: ZoomTransform): void => {
      if (matchMedia('(prefers-reduced-motion)').matches) {
        jumpTo(to);
        return;
      }
      glide.destination = to;
      const arrive = (): void => {
        if (glide.destination === to) glide.destination = undefined;
      };
      behaviour.transform(
        select(svg.current!).transition().duration(GLIDE_MILLISECONDS).on('end interrupt cancel', arrive),
        to,
      );
    };
    const zoomBy = (factor: number): void => {
      const { width, height } = size();
      const from = transform();
      const [least, most] = behaviour.scaleExtent();
      const [x, y] = from.invert([width / 2, height / 2]);
      glideTo(
        from
          .translate(x, y)
          .scale(clamp(from.k * factor, least, most) / from.k)
          .translate(-x, -y),
      );
    };
    return {
      size,
      transform,
      jumpTo,
      glideTo,
      zoomBy,
      limitScale: (least) => behaviour.scaleExtent([least, MAX_SCALE]),
    };
  }, [behaviour, svg]);

  return [controls, viewport];
}
