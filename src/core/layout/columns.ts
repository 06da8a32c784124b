import { cover, packIntervals, type Interval } from './intervals';
import type { Box, Link, Nesting } from './nesting';
import { COLUMN_GAP, GUIDE_GAP, LANE_GAP, LOOP_PADDING, MARGIN } from './spacing';

/** How far something reaches to either side of its spine. */
export interface Extent {
  left: number;
  right: number;
}
type Side = keyof Extent;

export interface Columns {
  width: number;
  /** By loop header. */
  frames: ReadonlyMap<Box, Extent>;
}

/**
 * Sets each box's x and each link's lane. Every subtree gets a rectangle to itself, measured from the leaves up, so a
 * change in one construct moves the others but does not rearrange them.
 */
export function assignColumns(nesting: Nesting): Columns {
  const { preorder, links } = nesting;
  const subtrees = new Subtrees(nesting);
  for (let at = preorder.length - 1; at >= 0; at--) subtrees.measure(preorder[at]);

  const [entry, ...unreachable] = preorder.filter((box) => !box.parent);
  entry.x = MARGIN + subtrees.extents[entry.index].left;
  let right = entry.x + subtrees.extents[entry.index].right;
  if (unreachable.length > 0) {
    const column = { left: 0, right: 0 };
    for (const root of unreachable) include(column, subtrees.extents[root.index], 0);
    for (const root of unreachable) root.x = right + COLUMN_GAP + column.left;
    right += COLUMN_GAP + column.left + column.right;
  }

  // Until here, a box's x is relative to its parent, and a lane to the box that holds it.
  for (const box of preorder) box.x += box.parent?.x ?? 0;
  for (const link of links) {
    if (link.lane !== undefined) link.lane += (link.isBack ? link.to : link.to.parent!).x;
  }
  return { width: placeStrayLanes(links, right) + MARGIN, frames: subtrees.frames };
}

class Subtrees {
  readonly extents: Extent[];
  readonly frames = new Map<Box, Extent>();
  /** For each placed box, an ancestor and its distance from that one's spine. */
  private readonly anchors: ({ box: Box; offset: number } | undefined)[];

  constructor({ boxes }: Nesting) {
    this.extents = boxes.map(({ node }) => ({ left: node.width / 2, right: node.width / 2 }));
    this.anchors = boxes.map(() => undefined);
  }

  /** Its children must have been measured. */
  measure(box: Box): void {
    const extent = this.extents[box.index];
    const bypassed = bypassedArm(box);
    this.placeArms(box, bypassed);
    for (const arm of box.arms) {
      this.attach(box, arm);
      for (const link of arm.incoming) link.lane = arm.x;
    }

    const closeLoop = (end: number): void => {
      const backLinks = box.returning.filter((link) => link.lane === undefined && link.from.position < end);
      reserveLanes(extent, backLinks, (link) => branchSide(link) ?? 'left');
      if (!box.isLoopHeader || this.frames.has(box)) return;
      extent.left += LOOP_PADDING;
      extent.right += LOOP_PADDING;
      this.frames.set(box, { ...extent });
    };
    for (const follower of box.followers) {
      const isSpineFree = bypassed !== undefined && follower === box.followers[0];
      const detours = follower.incoming.filter((link) => !canDrop(link) && !(isSpineFree && link.from === box));
      reserveLanes(extent, detours, (link) => branchSide(link) ?? (this.offsetOf(link.from) < 0 ? 'left' : 'right'));
      if (follower === box.merge) closeLoop(follower.position);
      if (follower === box.merge || follower.index === box.node.continueTarget)
        follower.guideOffset = extent.left = Math.max(extent.left, follower.node.width / 2) + GUIDE_GAP;
      this.attach(box, follower);
    }
    closeLoop(Infinity);
  }

  private placeArms(box: Box, bypassed: Box | undefined): void {
    const { arms } = box;
    if (bypassed) {
      const { left, right } = this.extents[bypassed.index];
      bypassed.x = branchSide(bypassed.incoming[0]) === 'left' ? -right - COLUMN_GAP : left + COLUMN_GAP;
      return;
    }
    if (arms.length < 2) return;
    for (let i = 1; i < arms.length; i++) {
      const distance = this.extents[arms[i - 1].index].right + COLUMN_GAP + this.extents[arms[i].index].left;
      arms[i].x = arms[i - 1].x + distance;
    }
    // Beside an early exit, the main path keeps the spine.
    const going = arms.filter((arm) => !isEarlyExit(arm));
    const spine = arms.length === 2 && going.length === 1 ? going[0].x : Math.round(arms[arms.length - 1].x / 2);
    for (const arm of arms) arm.x -= spine;
  }

  private attach(parent: Box, child: Box): void {
    include(this.extents[parent.index], this.extents[child.index], child.x);
    this.anchors[child.index] = { box: parent, offset: child.x };
  }

  /** From the spine of the box being measured. It halves the path as it climbs, which keeps deep nests cheap. */
  private offsetOf(box: Box): number {
    let offset = 0;
    for (let anchor = this.anchors[box.index]; anchor; anchor = this.anchors[anchor.box.index]) {
      const next = this.anchors[anchor.box.index];
      if (next) {
        anchor.box = next.box;
        anchor.offset += next.offset;
      }
      offset += anchor.offset;
    }
    return offset;
  }
}

function include(outer: Extent, inner: Extent, offset: number): void {
  outer.left = Math.max(outer.left, inner.left - offset);
  outer.right = Math.max(outer.right, inner.right + offset);
}

/** Links to one block share a lane on each side, just outside what has been placed so far. */
function reserveLanes(extent: Extent, links: readonly Link[], sideOf: (link: Link) => Side): void {
  const { left, right } = extent;
  for (const link of links) {
    if (sideOf(link) === 'left') link.lane = -(extent.left = left + LANE_GAP);
    else link.lane = extent.right = right + LANE_GAP;
  }
}

/** True goes left and false goes right. Undefined unless the link is one of two. */
export function branchSide({ from, successorIndex }: Link): Side | undefined {
  if (from.node.successors.length !== 2) return undefined;
  return successorIndex === 0 ? 'left' : 'right';
}

/** Whether nothing lies under the link's source until its target's layer. */
function canDrop({ from, to }: Link): boolean {
  return to.layer === from.layer + 1 || (from.isLeaf && from.below === to);
}

function isEarlyExit(arm: Box): boolean {
  return arm.isLeaf && !arm.outgoing.some((link) => link.to === arm.below);
}

/** The one arm of `if (…) break;` and its like. It never rejoins, so it steps aside and lets the other edge go straight. */
function bypassedArm(box: Box): Box | undefined {
  const joining = box.followers.at(0)?.incoming ?? [];
  const isOnlyWayOn = joining.length > 0 && joining.every((link) => link.from === box);
  return box.arms.length === 1 && isOnlyWayOn ? box.arms[0] : undefined;
}

/** Stray links go round the right of the whole picture. Returns its new right edge. */
function placeStrayLanes(links: readonly Link[], right: number): number {
  const strays = links.filter((link) => link.isStray && link.to.layer !== link.from.layer + 1);
  const lanes = new Map<Box, Interval>();
  const spans = strays.map(({ from, to }) => cover(lanes, to, from.layer + 1, to.layer));
  const count = packIntervals(lanes.values(), 1);
  strays.forEach((link, i) => (link.lane = right + (spans[i].slot + 1) * LANE_GAP));
  return right + count * LANE_GAP;
}
