import './graph.css';
import { least, pointer } from 'd3';
import { Crosshair, Maximize, ZoomIn, ZoomOut } from 'lucide-react';
import { useLayoutEffect, useRef, useState, type MouseEvent, type ReactNode } from 'react';
import type { Moment } from '../api/queries';
import { useSession, type Selection } from '../session/store';
import { IconButton } from '../shell/IconButton';
import { runKeyAction } from '../shell/shortcuts';
import { anchored, fitted, isInSight, opening, revealing, type Scene, type Viewport } from './camera';
import { distanceTo, type SceneNode } from './geometry';
import { Zoom } from './zoom';

const ZOOM_STEP = 1.5;
const PAN_PIXELS = 120;
/** How far from a node a click may land, so that one can be hit when it is a speck. */
const PICK_PIXELS = 4;

interface Props {
  readonly label: string;
  readonly scene: Scene;
  readonly moment: Moment;
  /** The node that holds the selection. */
  readonly focusUid: number | undefined;
  readonly toolbar: ReactNode;
  readonly legend?: ReactNode;
  /** Draws what a viewport holds. A control that changes the scene names its node in `data-anchor`. */
  readonly children: (viewport: Viewport) => ReactNode;
}

interface Memory {
  readonly scene?: Scene;
  /** The node of that scene that held the selection. */
  readonly focus?: SceneNode;
  /** The latest selection that was brought into view. */
  readonly revealed?: Selection;
  /** The node whose control is about to change the scene. */
  toggled?: number;
}

function changeScene(
  zoom: Zoom,
  { scene: old, focus: oldFocus, toggled }: Memory,
  scene: Scene,
  focus: SceneNode | undefined,
): void {
  const { size, transform } = zoom;
  zoom.limitScale(Math.min(0.1, fitted(scene.bounds, size).k / 2));
  const kept = old?.subject === scene.subject && anchored(old, scene, [toggled, oldFocus?.uid], transform, size);
  zoom.jumpTo(kept || opening(scene, focus, size));
  if (!kept) return;
  if (toggled !== undefined) {
    const known = new Set(old.nodes.map(({ uid }) => uid));
    const opened = scene.nodes.find(({ uid }) => !known.has(uid));
    if (opened) zoom.glideTo(revealing(opened, kept, size));
  } else if (focus && isInSight(oldFocus, transform, size) && !isInSight(focus, kept, size)) {
    // The pass has put the selected instruction into another block.
    zoom.glideTo(revealing(focus, kept, size));
  }
}

/** A graph that zooms, pans and fits, brings the selection into view, and holds still when its scene changes. */
export function GraphCanvas({ label, scene, moment, focusUid, toolbar, legend, children }: Props): ReactNode {
  const [viewport, setViewport] = useState<Viewport>();
  const [zoom] = useState(() => new Zoom(setViewport));
  const { attach } = zoom;
  const selection = useSession((state) => state.selection);
  const select = useSession((state) => state.select);
  const focus = scene.nodes.find(({ uid }) => uid === focusUid);
  const isCurrent = useSession((state) => state.moment.pass === moment.pass);
  const last = useRef<Memory>({});

  useLayoutEffect(() => {
    const memory = last.current;
    if (scene !== memory.scene) changeScene(zoom, memory, scene, focus);
    if (focus && selection !== memory.revealed) zoom.glideTo(revealing(focus, zoom.transform, zoom.size));
    last.current = {
      scene,
      focus: isCurrent ? focus : memory.focus,
      revealed: focus ? selection : memory.revealed,
      toggled: scene === memory.scene ? memory.toggled : undefined,
    };
  }, [scene, focus, isCurrent, selection, zoom]);

  const fit = (): void => zoom.glideTo(fitted(scene.bounds, zoom.size));
  const goToSelection = (): void => zoom.glideTo(opening(scene, focus, zoom.size));
  const pan = (x: number, y: number) => (): void => zoom.panBy(x * PAN_PIXELS, y * PAN_PIXELS);
  const zoomIn = (): void => zoom.zoomBy(ZOOM_STEP);
  const zoomOut = (): void => zoom.zoomBy(1 / ZOOM_STEP);
  const keys = {
    '+': zoomIn,
    '=': zoomIn,
    '-': zoomOut,
    f: fit,
    s: goToSelection,
    ArrowUp: pan(0, 1),
    ArrowDown: pan(0, -1),
  };
  const shiftedKeys = { ...keys, ArrowLeft: pan(1, 0), ArrowRight: pan(-1, 0) };

  const pick = (event: MouseEvent): void => {
    const transform = zoom.transform;
    const point = transform.invert(pointer(event, event.currentTarget));
    const node = least(scene.nodes, (candidate) => distanceTo(candidate, point));
    if (node && node.uid > 0 && distanceTo(node, point) * transform.k <= PICK_PIXELS) select(node.uid);
  };
  const noteToggle = ({ target }: MouseEvent): void => {
    const anchor = (target as Element).closest<SVGElement>('[data-anchor]')?.dataset.anchor;
    last.current.toggled = anchor === undefined ? undefined : Number(anchor);
  };

  return (
    <>
      <div className="view-toolbar">
        <div className="row grow">{toolbar}</div>
        <IconButton
          icon={Crosshair}
          label={focus ? 'Go to the selection' : 'Go to the start'}
          shortcut="S"
          onClick={goToSelection}
        />
        <IconButton icon={ZoomOut} label="Zoom out" shortcut="−" onClick={zoomOut} />
        <IconButton icon={ZoomIn} label="Zoom in" shortcut="+" onClick={zoomIn} />
        <IconButton icon={Maximize} label="Fit" shortcut="F" onClick={fit} />
      </div>
      <svg
        ref={attach}
        className="graph"
        role="group"
        aria-label={label}
        data-pass={moment.pass}
        tabIndex={0}
        onKeyDown={(event) => runKeyAction(event, event.shiftKey ? shiftedKeys : keys)}
        onClickCapture={noteToggle}
        onClick={pick}
      >
        <g>{viewport && children(viewport)}</g>
      </svg>
      {legend && <div className="legend">{legend}</div>}
    </>
  );
}
