import './graph/graph.css';
import { least, pointer } from 'd3';
import { Crosshair, Download, Maximize, ZoomIn, ZoomOut } from 'lucide-react';
import { useRef, useState, type FocusEvent, type MouseEvent, type ReactNode } from 'react';
import type { Box } from '../../core/session/models';
import { isSameMoment, type Moment } from '../platform/queries';
import { useGraphExport } from './export/commands';
import type { Draw } from './export/drawing';
import { CommandButton, CommandMenu } from '../ui/command-controls';
import { useCommands, type Command } from '../ui/commands';
import { useSession } from '../session/store';
import { fitted, isInSight, opening, revealing, type Scene, type Viewport } from './graph/camera';
import { distanceTo } from './graph/geometry';
import { Minimap } from './graph/Minimap';
import { useSteadyView } from './graph/steady-view';
import { useWalk, type Ways } from './graph/walk';
import { Zoom } from './graph/zoom';

const ZOOM_STEP = 1.5;
const PAN_PIXELS = 120;
/** How far from a node a click may land, so that one can be hit when it is a speck. */
const PICK_PIXELS = 4;

interface Props {
  /** Of the view, for its commands. */
  readonly name: string;
  /** What an exported file is named after: the function, and the kind of graph. */
  readonly fileNames: readonly (string | undefined)[];
  readonly label: string;
  readonly scene: Scene;
  readonly moment: Moment;
  /** The node that holds the selection. */
  readonly focusUid: number | undefined;
  /** Where in that node the selection is, for when the screen cannot hold all of it. */
  readonly spot?: Box;
  readonly ways: Ways;
  readonly commands: readonly Command[];
  readonly draw: Draw;
  readonly hasMinimap?: boolean;
  readonly toolbar: ReactNode;
  /** Buttons to stand before those that every graph has. */
  readonly tools?: ReactNode;
  readonly legend?: ReactNode;
  /** Draws what a viewport holds. A control that changes the scene names its node in `data-anchor`. */
  readonly children: (viewport: Viewport) => ReactNode;
}

function anchorOf(target: EventTarget): number | undefined {
  const anchor = (target as Element).closest<SVGElement>('[data-anchor]')?.dataset.anchor;
  return anchor === undefined ? undefined : Number(anchor);
}

/** A graph that zooms, pans and fits, brings the selection into view, and holds still when its scene changes. */
export function GraphCanvas(props: Props): ReactNode {
  const { name, fileNames, label, scene, moment, focusUid, ways, commands, draw, hasMinimap, toolbar, tools, legend } =
    props;
  const [viewport, setViewport] = useState<Viewport>();
  const [zoom] = useState(() => new Zoom(setViewport));
  const { attach } = zoom;
  const attention = useSession((state) => state.attention);
  const select = useSession((state) => state.select);
  const focus = scene.nodes.find(({ uid }) => uid === focusUid);
  const isCurrent = useSession((state) => isSameMoment(state.moment, moment));
  const holdStill = useSteadyView(zoom, { scene, focus, spot: props.spot, attention, isCurrent });

  const fit = { title: 'Fit', keys: ['F'], run: () => zoom.glideTo(fitted(scene.bounds, zoom.size)) };
  const zoomIn = { title: 'Zoom in', keys: ['+', '='], run: () => zoom.zoomBy(ZOOM_STEP) };
  const zoomOut = { title: 'Zoom out', keys: ['-'], run: () => zoom.zoomBy(1 / ZOOM_STEP) };
  const goToSelection = {
    title: focus ? 'Go to the selection' : 'Go to the start',
    keys: ['S'],
    run: () => zoom.glideTo(opening(scene, props.spot ?? focus, zoom.size)),
  };
  const pan = (way: string, x: number, y: number): Command => ({
    title: `Pan ${way.toLowerCase()}`,
    keys: [`Shift+Arrow${way}`],
    run: () => zoom.panBy(x * PAN_PIXELS, y * PAN_PIXELS),
  });
  const pans = [pan('Up', 0, 1), pan('Down', 0, -1), pan('Left', 1, 0), pan('Right', -1, 0)];
  const firstInSight = (): number | undefined => {
    const { transform, size } = zoom;
    return scene.nodes.find((node) => node.uid > 0 && isInSight(node, transform, size))?.uid;
  };
  const walks = useWalk(ways, focus?.uid, firstInSight);
  const exports = useGraphExport({ moment, bounds: scene.bounds, focusUid, fileNames, draw }, zoom);
  const area = useRef<HTMLDivElement>(null);
  useCommands(name, [...walks, ...commands, goToSelection, fit, zoomIn, zoomOut, ...pans, ...exports.commands], area);

  const pick = (event: MouseEvent): void => {
    const transform = zoom.transform;
    const point = transform.invert(pointer(event, event.currentTarget));
    const node = least(scene.nodes, (candidate) => distanceTo(candidate, point));
    if (node && node.uid > 0 && distanceTo(node, point) * transform.k <= PICK_PIXELS) select(node.uid);
  };
  const revealControl = ({ target }: FocusEvent): void => {
    if (target === zoom.element || !target.matches(':focus-visible')) return;
    const { transform, size, element } = zoom;
    const [control, frame] = [target, element].map((part) => part.getBoundingClientRect());
    const [x, y] = transform.invert([control.x - frame.x, control.y - frame.y]);
    const [width, height] = [control.width / transform.k, control.height / transform.k];
    zoom.glideTo(revealing({ x, y, width, height }, transform, size));
  };

  return (
    <>
      <div className="view-toolbar graph-toolbar">
        <div className="row grow">{toolbar}</div>
        {tools}
        <CommandButton icon={Crosshair} command={goToSelection} />
        <CommandButton icon={ZoomOut} command={zoomOut} />
        <CommandButton icon={ZoomIn} command={zoomIn} />
        <CommandButton icon={Maximize} command={fit} />
        <CommandMenu icon={Download} label="Export" commands={exports.commands} />
      </div>
      {exports.notice}
      <div ref={area} className="graph-area fill">
        <svg
          ref={attach}
          className="graph"
          role="group"
          aria-label={label}
          data-pass={moment.pass}
          data-step={moment.step}
          tabIndex={0}
          onClickCapture={({ target }) => holdStill(anchorOf(target))}
          onClick={pick}
          onFocus={revealControl}
        >
          <g>
            <g className="ghosts" />
            {viewport && props.children(viewport)}
          </g>
        </svg>
        {hasMinimap && <Minimap scene={scene} focus={focus} zoom={zoom} />}
      </div>
      {legend && <div className="legend">{legend}</div>}
    </>
  );
}
