import { useLayoutEffect, useRef } from 'react';
import type { Box } from '../../../core/session/models';
import { anchored, fitted, isInSight, opening, partToShow, revealing, type Scene } from './camera';
import { overlaps, type SceneNode } from './geometry';
import { motionBetween, play, stop } from './motion';
import type { Zoom } from './zoom';

/** A change that comes sooner than this after the last is not animated: the next would cut the animation short. */
const HURRY_MILLISECONDS = 400;

interface Memory {
  readonly scene?: Scene;
  /** The node of that scene that held the selection. */
  readonly focus?: SceneNode;
  /** The latest selection or step that was brought into view. */
  readonly revealed?: object;
  /** The node whose control is about to change the scene. */
  toggled?: number;
  /** The latest selection or step, when it came, and whether that was soon after the one before. */
  readonly attention?: object;
  readonly time?: number;
  readonly isHurried?: boolean;
}

function changeScene(
  zoom: Zoom,
  { scene: old, focus: oldFocus, toggled, isHurried }: Memory,
  scene: Scene,
  focus: SceneNode | undefined,
  spot: Box | undefined,
): void {
  const { size, transform } = zoom;
  stop(zoom.element);
  zoom.limitScale(Math.min(0.1, fitted(scene.bounds, size).k / 2));
  const preferred = [toggled, oldFocus?.uid, focus?.uid];
  const kept = old?.subject === scene.subject && anchored(old, scene, preferred, transform, size);
  zoom.jumpTo(kept || opening(scene, focus, size));
  if (!kept) return;
  if (!isHurried) play(motionBetween(old, transform, scene, kept, size), zoom.element);
  if (toggled !== undefined) {
    const known = new Set(old.nodes.map(({ uid }) => uid));
    const opened = scene.nodes.find(({ uid }) => !known.has(uid));
    if (opened) zoom.glideTo(revealing(opened, kept, size));
  } else if (focus && isInSight(oldFocus, transform, size) && !isInSight(focus, kept, size)) {
    // The pass has put the selected instruction into another block, or a fold has opened around it.
    reveal(zoom, focus, spot, isHurried);
  }
}

/** A glide over more than a screen would load and draw all that it passes, too fast to be read. */
function reveal(zoom: Zoom, node: SceneNode, spot: Box | undefined, isHurried = false): void {
  const { transform, size } = zoom;
  const target = revealing(partToShow(node, spot, transform, size), transform, size);
  const distance = Math.hypot(target.x - transform.x, target.y - transform.y);
  if (distance > (isHurried ? 0 : size.height)) zoom.jumpTo(target);
  else if (distance > 0) zoom.glideTo(target);
}

interface Subject {
  readonly scene: Scene;
  readonly focus: SceneNode | undefined;
  /** The part of it that matters most. */
  readonly spot: Box | undefined;
  readonly attention: object | undefined;
  /** Whether the scene is of the moment that `focus` was looked up for. */
  readonly isCurrent: boolean;
}

/**
 * Brings each new selection or step into view, and holds the view still when the scene changes. Returns a function that names
 * the node to hold for the next change.
 */
export function useSteadyView(
  zoom: Zoom,
  { scene, focus, spot, attention, isCurrent }: Subject,
): (uid: number | undefined) => void {
  const last = useRef<Memory>({});
  useLayoutEffect(() => {
    const now = performance.now();
    const isNew = attention !== last.current.attention;
    const time = isNew ? now : last.current.time;
    const isSoon = now - (last.current.time ?? -Infinity) < HURRY_MILLISECONDS;
    const isHurried = isSoon && (isNew || last.current.isHurried);
    const memory = { ...last.current, isHurried };
    if (scene !== memory.scene) changeScene(zoom, memory, scene, focus, spot);
    if (focus && attention !== memory.revealed) reveal(zoom, focus, spot, isHurried);
    // A panel that opens must not push the selection out of sight.
    zoom.whenResized((screen) => {
      if (focus && overlaps(spot ?? focus, screen)) reveal(zoom, focus, spot, true);
    });
    last.current = {
      attention,
      time,
      isHurried,
      scene,
      focus: isCurrent ? focus : memory.focus,
      // In a scene that is out of date, the focus may be a fold that is about to open.
      revealed: focus && isCurrent ? attention : memory.revealed,
      toggled: scene === memory.scene ? memory.toggled : undefined,
    };
  }, [scene, focus, spot, isCurrent, attention, zoom]);
  return (uid) => {
    last.current.toggled = uid;
  };
}
