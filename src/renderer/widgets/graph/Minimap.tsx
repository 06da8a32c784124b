import { pointer } from 'd3';
import { useDeferredValue, useMemo, useSyncExternalStore, type PointerEvent, type ReactNode } from 'react';
import type { Box, Change } from '../../../core/session/models';
import type { Scene } from './camera';
import { boxesPath, centreOf, clamp } from './geometry';
import type { Zoom } from './zoom';

const WIDTH = 60;
const PADDING = 4;
/** The strip on the left, which has a tick at the height of each change. */
const TICK_WIDTH = 6;
const LEFT = TICK_WIDTH + 2;
const MAX_SCALE = 0.08;
const MIN_SCREEN_PIXELS = 6;
/** More than these are drawn after the graph itself, which takes a frame of its own. */
const MANY_NODES = 2000;

/** A function can be a thousand times as tall as it is wide, so each axis has its own scale. */
function scalesOf(bounds: Box, height: number): [x: number, y: number] {
  return [
    Math.min(MAX_SCALE, (WIDTH - LEFT - PADDING) / bounds.width),
    Math.min(MAX_SCALE, Math.max(1, height - 2 * PADDING) / bounds.height),
  ];
}

function shrunk(box: Box, bounds: Box, [scaleX, scaleY]: readonly number[]): Box {
  return {
    x: Math.round(LEFT + (box.x - bounds.x) * scaleX),
    y: Math.round(PADDING + (box.y - bounds.y) * scaleY),
    width: Math.max(1, Math.floor(box.width * scaleX)),
    height: Math.max(1, Math.floor(box.height * scaleY)),
  };
}

/** Thousands of nodes fall on the same few pixels, which are drawn once. */
function drawNodes({ bounds, nodes }: Scene, height: number): ReactNode {
  const scales = scalesOf(bounds, height);
  const layers = new Map<Change, Map<number, Box>>([['same', new Map()]]);
  for (const node of nodes) {
    const { change = 'same' } = node;
    if (!layers.has(change)) layers.set(change, new Map());
    const box = shrunk(node, bounds, scales);
    const layer = layers.get(change)!.set(box.y * WIDTH + box.x, box);
    if (change !== 'same') layer.set(box.y * WIDTH, { ...box, x: 0, width: TICK_WIDTH, height: 2 });
  }
  return Array.from(layers, ([change, boxes]) => (
    <path key={change} data-change={change} d={boxesPath([...boxes.values()])} />
  ));
}

interface Props {
  readonly scene: Scene;
  readonly focus: Box | undefined;
  readonly zoom: Zoom;
}

/** The whole scene in a strip, with the part that is in sight. A press or a drag goes there. */
export function Minimap({ scene, focus, zoom }: Props): ReactNode {
  const screen = useSyncExternalStore(zoom.subscribe, () => zoom.screen);
  const height = useSyncExternalStore(zoom.subscribe, () => zoom.height);
  const drawn = useDeferredValue(scene.nodes.length > MANY_NODES ? scene : undefined) ?? scene;
  const nodes = useMemo(() => drawNodes(drawn, height), [drawn, height]);
  const { bounds } = scene;
  const scales = scalesOf(bounds, height);
  const goTo = (event: PointerEvent): void => {
    if (event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const [x, y] = pointer(event, event.currentTarget);
    zoom.centreOn([
      bounds.x + clamp((x - LEFT) / scales[0], 0, bounds.width),
      bounds.y + clamp((y - PADDING) / scales[1], 0, bounds.height),
    ]);
  };
  const frame = screen && shrunk(screen, bounds, scales);
  const dot = focus && centreOf(shrunk(focus, bounds, scales));
  return (
    <svg className="minimap" width={WIDTH} role="img" aria-label="Minimap" onPointerDown={goTo} onPointerMove={goTo}>
      {nodes}
      {frame && (
        <rect
          className="minimap-screen"
          x={frame.x + 0.5}
          y={frame.y + 0.5}
          width={Math.max(MIN_SCREEN_PIXELS, frame.width)}
          height={Math.max(MIN_SCREEN_PIXELS, frame.height)}
        />
      )}
      {dot && <circle className="minimap-selection" cx={dot[0]} cy={dot[1]} r={3.5} />}
    </svg>
  );
}
