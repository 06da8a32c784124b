import { select, zoom, zoomTransform, type Selection, type ZoomTransform } from 'd3';
import type { Box } from '../../../core/session/models';
import { screenOf, viewportOf, type Size, type Viewport } from './camera';
import { clamp, type Point } from './geometry';
import { prefersStillness } from './motion';

const MAX_SCALE = 3;
const GLIDE_MILLISECONDS = 200;

/** Lets the pointer, and the program, zoom and pan the first group in an SVG element. */
export class Zoom {
  private readonly behaviour = zoom<SVGSVGElement, unknown>()
    .clickDistance(4)
    // D3 would measure the element for each move, and so lay out the page.
    .extent(() => [
      [0, 0],
      [this.size.width, this.size.height],
    ]);
  private svg!: Selection<SVGSVGElement, unknown, null, undefined>;
  private destination: ZoomTransform | undefined;
  private lastViewport = '';
  private measured: Size | undefined;
  private readonly listeners = new Set<() => void>();
  /** What is in sight at this instant, in the scene's units. */
  screen: Box | undefined;
  /** In pixels. */
  height = 0;
  /** Is told what was in sight before. */
  private onResize: ((screen: Box) => void) | undefined;

  constructor(private readonly onViewport: (viewport: Viewport) => void) {}

  /** A ref callback. All else needs it to have been called. */
  readonly attach = (element: SVGSVGElement): (() => void) => {
    const show = (): void => {
      const transform = zoomTransform(element);
      element.querySelector('g')!.setAttribute('transform', transform.toString());
      const { size } = this;
      const viewport = viewportOf(transform, size);
      const key = JSON.stringify(viewport);
      if (key !== this.lastViewport) this.onViewport(viewport);
      this.lastViewport = key;
      this.screen = screenOf(transform, size);
      this.height = size.height;
      for (const listener of this.listeners) listener();
    };
    this.svg = select(element).call(this.behaviour.on('zoom', show)).on('dblclick.zoom', null);
    const observer = new ResizeObserver(() => {
      const { screen } = this;
      this.measured = undefined;
      show();
      if (screen && (screen.width !== this.screen!.width || screen.height !== this.screen!.height))
        this.onResize?.(screen);
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      this.measured = undefined;
      select(element).interrupt().on('.zoom', null);
    };
  };

  /** The listener hears of every change to `screen`. */
  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  whenResized(listener: (screen: Box) => void): void {
    this.onResize = listener;
  }

  get element(): SVGSVGElement {
    return this.svg.node()!;
  }

  get size(): Size {
    // Measuring in each frame of a glide would lay out all the text again.
    return (this.measured ??= this.element.getBoundingClientRect());
  }

  /** Where the view is, or is gliding to. */
  get transform(): ZoomTransform {
    return this.destination ?? zoomTransform(this.element);
  }

  limitScale(least: number): void {
    this.behaviour.scaleExtent([least, MAX_SCALE]);
  }

  jumpTo(transform: ZoomTransform): void {
    const isThere = !this.destination && this.screen && String(transform) === String(this.transform);
    this.destination = undefined;
    if (!isThere) this.behaviour.transform(this.svg, transform);
  }

  glideTo(transform: ZoomTransform): void {
    this.destination = transform;
    const glide = this.svg
      .transition()
      .duration(prefersStillness() ? 0 : GLIDE_MILLISECONDS)
      .on('end interrupt cancel', () => {
        if (this.destination === transform) this.destination = undefined;
      });
    this.behaviour.transform(glide, transform);
  }

  zoomBy(factor: number): void {
    const { size, transform } = this;
    const [x, y] = transform.invert([size.width / 2, size.height / 2]);
    const allowed = clamp(transform.k * factor, ...this.behaviour.scaleExtent()) / transform.k;
    this.glideTo(transform.translate(x, y).scale(allowed).translate(-x, -y));
  }

  centreOn([x, y]: Point): void {
    this.destination = undefined;
    this.behaviour.translateTo(this.svg, x, y);
  }

  /** In pixels. */
  panBy(x: number, y: number): void {
    const { transform } = this;
    this.glideTo(transform.translate(x / transform.k, y / transform.k));
  }
}
