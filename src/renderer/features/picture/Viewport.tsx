import { pointer, select, zoom, zoomIdentity, zoomTransform, type D3ZoomEvent } from 'd3';
import { Maximize } from 'lucide-react';
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState, type MouseEvent, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { usePixelStore, type Pixel } from '../../session/pixel';
import { useSession } from '../../session/store';
import { CommandButton } from '../../ui/command-controls';
import { useCommands, type Command } from '../../ui/commands';
import { useSize, type Size } from '../../ui/size';
import { centredOn, cornerOf, fitted, isInSight, isInside, limited, SCALE_EXTENT } from './camera';
import type { Painted } from './paint';
import { usePictureState, type Camera } from './state';

const WAYS = { Left: [-1, 0], Right: [1, 0], Up: [0, -1], Down: [0, 1] };
const STRIDE_PIXELS = 16;

interface Props {
  readonly size: Size;
  readonly painted: Painted;
  readonly isStale: boolean;
  readonly onPick: (pixel: Pixel) => void;
  /** Their keys work while the picture has the focus. */
  readonly commands: readonly Command[];
}

/** The picture, to zoom, pan and point at. */
export function Viewport({ size, painted, isStale, onPick, commands }: Props): ReactNode {
  const { pointing } = usePictureState();
  const moment = useSession((state) => state.moment);
  const { camera: chosen, cursor } = useStore(pointing);
  const marked = useStore(usePixelStore(), ({ pixel }) => pixel);
  const [measure, pane] = useSize();
  const area = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  // A click's own position is rounded, and may lie in the next pixel.
  const pressed = useRef<Pixel>(undefined);
  const camera = chosen ?? fitted(size, pane);
  const { scale } = camera;
  const corner = cornerOf(camera, pane);
  const look = (change: Partial<Camera>): void => pointing.setState({ camera: { ...camera, ...change } });

  const { width, height } = size;
  useLayoutEffect(() => {
    canvas.current!.getContext('2d')!.putImageData(new ImageData(painted.colours, width, height), 0, 0);
  }, [painted, width, height]);

  const [behaviour] = useState(() => zoom<HTMLDivElement, unknown>().clickDistance(4).scaleExtent(SCALE_EXTENT));
  const followGesture = useEffectEvent(({ transform, sourceEvent }: D3ZoomEvent<HTMLDivElement, unknown>) => {
    const [x, y] = transform.invert([pane.width / 2, pane.height / 2]);
    if (sourceEvent) look({ x, y, scale: transform.k });
  });
  useEffect(() => {
    const element = select(area.current!);
    element.call(behaviour.on('zoom', followGesture)).on('dblclick.zoom', null);
    return () => void element.on('.zoom', null);
  }, [behaviour]);
  // A gesture starts from where the keys, or a change of the pane, have left the picture.
  useEffect(() => {
    const { x, y, k } = zoomTransform(area.current!);
    if (k !== scale || Math.hypot(x - corner.x, y - corner.y) > 1)
      behaviour.transform(select(area.current!), zoomIdentity.translate(corner.x, corner.y).scale(scale));
  }, [behaviour, corner.x, corner.y, scale]);

  const middle = { x: Math.floor(camera.x), y: Math.floor(camera.y) };
  const focus = [cursor, marked].find((pixel) => pixel && isInside(pixel, size));
  const zoomTo = (to: number): void =>
    look(focus && to > scale ? centredOn(focus, limited(to)) : { scale: limited(to) });
  const moveCursor = ([right, down]: number[], distance: number): void => {
    const from = focus ?? middle;
    const along = (at: number, way: number, side: number): number =>
      Math.min(Math.max(at + way * distance, 0), side - 1);
    const to = { x: along(from.x, right, width), y: along(from.y, down, height) };
    pointing.setState({ cursor: to, camera: isInSight(to, camera, pane) ? chosen : centredOn(to, scale) });
  };
  const octave = Math.log2(scale * devicePixelRatio);
  const fit = { title: 'Fit', keys: ['F'], run: () => pointing.setState({ camera: undefined }) };
  const actualSize = { title: 'Actual size', keys: ['1'], run: () => zoomTo(1 / devicePixelRatio) };
  const moves = Object.entries(WAYS).flatMap(([name, way]) => [
    { title: `Cursor ${name.toLowerCase()}`, keys: [`Shift+Arrow${name}`], run: () => moveCursor(way, 1) },
    {
      title: `Cursor ${STRIDE_PIXELS} pixels ${name.toLowerCase()}`,
      keys: [`Mod+Shift+Arrow${name}`],
      run: () => moveCursor(way, STRIDE_PIXELS),
    },
  ]);
  useCommands(
    'Picture',
    [
      { title: 'Debug the pixel at the cursor', keys: ['Enter'], isDisabled: !focus, run: () => onPick(focus!) },
      { title: 'Go to the marked pixel', keys: ['S'], isDisabled: !marked, run: () => look(centredOn(marked!, scale)) },
      {
        title: 'Zoom in',
        keys: ['+', '='],
        run: () => zoomTo(2 ** (Math.floor(octave + 1e-6) + 1) / devicePixelRatio),
      },
      { title: 'Zoom out', keys: ['-'], run: () => zoomTo(2 ** (Math.ceil(octave - 1e-6) - 1) / devicePixelRatio) },
      fit,
      actualSize,
      ...commands,
      ...moves,
    ],
    area,
  );

  const pixelAt = (event: MouseEvent): Pixel | undefined => {
    const [x, y] = pointer(event, area.current);
    const pixel = { x: Math.floor((x - corner.x) / scale), y: Math.floor((y - corner.y) / scale) };
    return isInside(pixel, size) ? pixel : undefined;
  };
  const outline = (pixel: Pixel | undefined, className: string): ReactNode =>
    pixel &&
    isInside(pixel, size) && (
      <span
        className={className}
        style={{
          left: corner.x + (pixel.x + 0.5) * scale,
          top: corner.y + (pixel.y + 0.5) * scale,
          width: scale,
          height: scale,
        }}
      />
    );
  return (
    <div ref={measure} className="picture-area fill">
      <div
        ref={area}
        className="picture-viewport"
        role="application"
        aria-label={`Picture of ${width} by ${height} pixels`}
        aria-description="Shift and the arrow keys move the cursor. Enter debugs its pixel."
        data-pass={moment.pass}
        data-step={moment.step}
        data-stale={isStale || undefined}
        tabIndex={0}
        onPointerDown={(event) => {
          event.currentTarget.focus();
          pressed.current = pixelAt(event);
        }}
        onPointerMove={(event) => event.buttons === 0 && pointing.setState({ cursor: pixelAt(event) })}
        onPointerLeave={() => pointing.setState({ cursor: undefined })}
        onClick={() => pressed.current && onPick(pressed.current)}
      >
        <canvas
          ref={canvas}
          width={width}
          height={height}
          data-crisp={octave >= 0 || undefined}
          style={{ left: corner.x, top: corner.y, width: width * scale, height: height * scale }}
        />
        {outline(cursor, 'picture-cursor')}
        {outline(marked, 'picture-marker')}
      </div>
      <div className="picture-zoom popover row">
        <button type="button" className="figure" title="Actual size (1)" onClick={actualSize.run}>
          {Math.round(scale * devicePixelRatio * 100)}%
        </button>
        <CommandButton icon={Maximize} command={fit} />
      </div>
    </div>
  );
}
