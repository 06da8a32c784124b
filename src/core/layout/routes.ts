import { branchSide } from './columns';
import { cover, packIntervals, type Interval } from './intervals';
import type { Box, Link, Nesting } from './nesting';
import { GUIDE_INSET, LANE_GAP, LOOP_PADDING, MARGIN, PORT_OFFSET, STUB, TRACK_GAP } from './spacing';
import type { FlowEdge, FlowGuide, Point } from './types';

/**
 * The space above a layer, where edges run sideways. From the top it holds the edges that leave blocks for their
 * lanes, the bottom of loop frames, and the edges that leave lanes for their targets. In that order, an edge that
 * turns away and one that turns in never share a stretch of the same vertical.
 */
class Channel {
  /** By lane, or by source for the cases of a switch. */
  readonly departures = new Map<number | Box, Interval>();
  /** By target. */
  readonly arrivals = new Map<Box, Interval>();
  endsLoop = false;
  startsLoop = false;
  departureY = 0;
  frameY = 0;
  arrivalY = 0;

  /** Returns its bottom. */
  place(top: number): number {
    const departing = packIntervals(this.departures.values(), LANE_GAP / 2);
    const arriving = packIntervals(this.arrivals.values(), LANE_GAP / 2);
    this.departureY = top + STUB;
    this.frameY = this.departureY + departing * TRACK_GAP;
    this.arrivalY = this.frameY + (this.endsLoop ? LOOP_PADDING : 0);
    const lastTrack = Math.max(this.arrivalY + (arriving - 1) * TRACK_GAP, this.departureY);
    return lastTrack + STUB + (this.startsLoop ? LOOP_PADDING : 0);
  }
}

/** The x of an edge where it leaves and along its lane, and the horizontal runs that it shares with others. */
interface Route {
  link: Link;
  port: number;
  lane: number;
  departure: Interval | undefined;
  arrival: Interval | undefined;
}

export interface Routes {
  height: number;
  edges: FlowEdge[];
  /** The y of the bottom of a loop's frame. */
  frameBottom: (header: Box) => number;
}

/** Sets each box's y, with as much room between the layers as the edges need, and draws the edges. */
export function routeEdges({ boxes, links }: Nesting, layerCount: number): Routes {
  const channels = Array.from({ length: layerCount + 1 }, () => new Channel());
  const channelUnderLoop = (header: Box): Channel => channels[header.merge?.layer ?? header.lastLayer + 1];
  const routes = links.map((link) => planRoute(link, channels));
  const heights = new Float64Array(layerCount);
  for (const box of boxes) {
    heights[box.layer] = Math.max(heights[box.layer], box.node.height);
    if (box.isLoopHeader) channels[box.layer].startsLoop = channelUnderLoop(box).endsLoop = true;
  }

  const tops = new Float64Array(layerCount);
  // The first and the last channel are mostly empty, and then serve as the margin.
  let y = MARGIN - 2 * STUB;
  for (let layer = 0; layer < layerCount; layer++) {
    tops[layer] = channels[layer].place(y);
    y = tops[layer] + heights[layer];
  }
  const height = channels[layerCount].place(y) + MARGIN - 2 * STUB;
  for (const box of boxes) box.y = tops[box.layer];

  return {
    height,
    edges: routes.map((route) => draw(route, channels)),
    frameBottom: (header) => channelUnderLoop(header).frameY,
  };
}

/** Every box must have its place. */
export function drawGuides({ boxes }: Nesting): FlowGuide[] {
  return boxes.flatMap((to): FlowGuide[] => {
    const { parent: from, guideOffset } = to;
    if (!from || guideOffset === undefined) return [];
    const kind = to === from.merge ? 'merge' : 'continue';
    const lane = from.x - guideOffset;
    // A loop's guide to its merge block leaves above the other one, and so stays outside it.
    const start = from.y + from.node.height - Math.min(GUIDE_INSET, from.node.height / 4) * (kind === 'merge' ? 2 : 1);
    const end = to.y + Math.min(GUIDE_INSET, to.node.height / 4);
    // prettier-ignore
    const points: Point[] = [[from.x - from.node.width / 2, start], [lane, start], [lane, end], [to.x - to.node.width / 2, end]];
    return [{ from: from.index, to: to.index, kind, points }];
  });
}

/** A loop's back edge enters its header from the side. Every other edge enters at the top. */
function entersSideways(link: Link): boolean {
  return link.isBack && !link.isStray;
}

function planRoute(link: Link, channels: readonly Channel[]): Route {
  const { from, to } = link;
  const port = portOf(link);
  const lane = link.lane ?? port;
  const bundle = from.node.successors.length > 2 ? from : lane;
  const departure = port === lane ? undefined : cover(channels[from.layer + 1].departures, bundle, port, lane);
  const turnsIn = lane !== to.x && !entersSideways(link);
  const arrival = turnsIn ? cover(channels[to.layer].arrivals, to, lane, to.x) : undefined;
  return { link, port, lane, departure, arrival };
}

/** A true or false edge leaves on its own side of the block, right above where it is going if it can. */
function portOf(link: Link): number {
  const { x, node } = link.from;
  const side = branchSide(link);
  const goal = link.lane ?? link.to.x;
  if (!side || goal === x) return x;
  const direction = side === 'left' ? -1 : 1;
  const reach = (goal - x) * direction;
  if (reach > 0 && reach <= node.width / 2 - LANE_GAP / 2) return goal;
  return x + direction * Math.min(PORT_OFFSET, node.width / 4);
}

function draw({ link, port, lane, departure, arrival }: Route, channels: readonly Channel[]): FlowEdge {
  const { from, to, successorIndex, isBack } = link;
  const points: Point[] = [[port, from.y + from.node.height]];
  if (departure) {
    const y = channels[from.layer + 1].departureY + departure.slot * TRACK_GAP;
    points.push([port, y], [lane, y]);
  }
  if (arrival) {
    const y = channels[to.layer].arrivalY + arrival.slot * TRACK_GAP;
    points.push([lane, y], [to.x, y]);
  }
  if (entersSideways(link)) {
    const y = to.y + Math.min(STUB, to.node.height / 2);
    points.push([lane, y], [to.x + (Math.sign(lane - to.x) * to.node.width) / 2, y]);
  } else {
    points.push([to.x, to.y]);
  }
  return { from: from.index, to: to.index, successorIndex, isBack, points };
}
