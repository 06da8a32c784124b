import { easeCubicOut, select, type ZoomTransform } from 'd3';
import { screenOf, type Scene, type Size } from './camera';
import { boxesPath, overlaps, type Point, type SceneNode } from './geometry';

const MILLISECONDS = 260;
/** What fades in can be read in the first frame. */
const FIRST_OPACITY = 0.3;

/** How the nodes in sight differ from those that were. It is in the units of the new scene. */
export interface Motion {
  /** By uid, where a node stood on the screen, relative to where it stands now. */
  readonly moved: ReadonlyMap<number, Point>;
  readonly entered: ReadonlySet<number>;
  /** Those that are gone, where they stood on the screen. */
  readonly left: readonly SceneNode[];
}

export function prefersStillness(): boolean {
  return matchMedia('(prefers-reduced-motion)').matches;
}

/** The two transforms have the same scale. */
export function motionBetween(
  old: Scene,
  oldTransform: ZoomTransform,
  scene: Scene,
  transform: ZoomTransform,
  size: Size,
): Motion {
  const [oldScreen, screen] = [screenOf(oldTransform, size), screenOf(transform, size)];
  const wereInSight = new Map(old.nodes.filter((node) => overlaps(node, oldScreen)).map((node) => [node.uid, node]));
  const [shiftX, shiftY] = [screen.x - oldScreen.x, screen.y - oldScreen.y];
  const moved = new Map<number, Point>();
  const entered = new Set<number>();
  for (const node of scene.nodes) {
    const was = wereInSight.get(node.uid);
    wereInSight.delete(node.uid);
    if (!overlaps(node, screen)) continue;
    if (!was) {
      entered.add(node.uid);
      continue;
    }
    const [x, y] = [was.x + was.width / 2 + shiftX - node.x - node.width / 2, was.y + shiftY - node.y];
    if (Math.hypot(x, y) >= 1) moved.set(node.uid, [x, y]);
  }
  const left = Array.from(wereInSight.values(), (node) => ({ ...node, x: node.x + shiftX, y: node.y + shiftY }));
  return { moved, entered, left };
}

/** The new scene is drawn whole first; this only offsets and fades it for a moment. */
export function play(motion: Motion, svg: SVGSVGElement): void {
  if (prefersStillness() || motion.moved.size + motion.entered.size + motion.left.length === 0) return;
  // By the next frame the page has drawn what the new viewport holds, and has not yet painted it.
  requestAnimationFrame(() => {
    stop(svg);
    const show = framesOf(motion, svg);
    show(0);
    // Not the browser's own animations: they make a layer of each element, and a loop can be 20,000 pixels tall.
    select(svg)
      .transition('motion')
      .duration(MILLISECONDS)
      .ease(easeCubicOut)
      .tween('motion', () => show)
      .on('interrupt cancel', () => show(1));
  });
}

export function stop(svg: SVGSVGElement): void {
  select(svg).interrupt('motion');
}

/** A function that shows the motion at any point from 0 to 1. */
function framesOf({ moved, entered, left }: Motion, svg: SVGSVGElement): (progress: number) => void {
  const nodes = [...svg.querySelectorAll<SVGElement>('[data-uid], [data-anchor]')];
  const uidOf = ({ dataset }: SVGElement): number => Number(dataset.uid ?? dataset.anchor);
  const moving = nodes.filter((node) => moved.has(uidOf(node)));
  const fading = nodes.filter((node) => entered.has(uidOf(node)));
  // These are drawn for where the nodes end up.
  if (moved.size > 0) fading.push(...svg.querySelectorAll<SVGElement>('.edges'));
  const ghosts = select(svg).select('.ghosts').append('path').attr('d', boxesPath(left));
  return (progress) => {
    const rest = 1 - progress;
    for (const node of moving) {
      const [x, y] = moved.get(uidOf(node))!;
      node.style.translate = rest ? `${x * rest}px ${y * rest}px` : '';
    }
    for (const { style } of fading) style.opacity = rest ? String(1 - rest * (1 - FIRST_OPACITY)) : '';
    if (rest) ghosts.attr('opacity', rest);
    else ghosts.remove();
  };
}
