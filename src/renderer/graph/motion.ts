import { select, type ZoomTransform } from 'd3';
import { screenOf, type Scene, type Size } from './camera';
import { boxesPath, overlaps, type Point, type SceneNode } from './geometry';

const TIMING: KeyframeAnimationOptions = { duration: 260, easing: 'ease-out' };
/** What fades in can be read in the first frame. */
const FADE_IN = { opacity: [0.3, 1] };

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
export function play({ moved, entered, left }: Motion, svg: SVGSVGElement): void {
  if (prefersStillness() || moved.size + entered.size + left.length === 0) return;
  // By the next frame the page has drawn what the new viewport holds, and has not yet painted it.
  requestAnimationFrame(() => {
    for (const animation of svg.getAnimations({ subtree: true })) animation.finish();
    for (const element of svg.querySelectorAll<SVGElement>('[data-uid], [data-anchor]')) {
      const uid = Number(element.dataset.uid ?? element.dataset.anchor);
      const from = moved.get(uid);
      if (from) element.animate({ translate: [`${from[0]}px ${from[1]}px`, '0 0'] }, TIMING);
      else if (entered.has(uid)) element.animate(FADE_IN, TIMING);
    }
    // These are drawn for where the nodes end up.
    if (moved.size > 0) for (const element of svg.querySelectorAll('.edges, .loop')) element.animate(FADE_IN, TIMING);
    if (left.length === 0) return;
    const ghosts = select(svg).select('.ghosts').append('path').attr('d', boxesPath(left)).node()!;
    ghosts.animate({ opacity: [1, 0] }, TIMING).onfinish = () => ghosts.remove();
  });
}
