import type { Box, Nesting } from './nesting';

/** Puts each arm just below its predecessors, and each follower below its whole construct. Returns the layer count. */
export function assignLayers({ preorder }: Nesting): number {
  let layerCount = 0;
  // Unreachable trees are stacked in a column of their own, which is free from this layer on.
  let freeLayer = 0;
  const open: Box[] = [];
  const closeUpTo = (parent: Box | undefined): void => {
    while (open.at(-1) !== parent) {
      const box = open.pop()!;
      if (box.parent) box.parent.lastLayer = Math.max(box.parent.lastLayer, box.lastLayer);
      else if (box.position > 0) freeLayer = box.lastLayer + 1;
    }
  };

  for (const box of preorder) {
    const { parent } = box;
    closeUpTo(parent);
    if (!parent) box.layer = Math.max(freeLayer, layerAboveTarget(box));
    else if (box.position >= (parent.followers.at(0)?.position ?? Infinity)) box.layer = parent.lastLayer + 1;
    else box.layer = box.incoming.reduce((layer, link) => Math.max(layer, link.from.layer), parent.layer) + 1;
    box.lastLayer = box.layer;
    layerCount = Math.max(layerCount, box.layer + 1);
    open.push(box);
  }
  closeUpTo(undefined);
  return layerCount;
}

/** An unreachable block is drawn near the code that it branches into. */
function layerAboveTarget(root: Box): number {
  return (root.outgoing.find((link) => link.isStray)?.to.layer ?? 0) - 1;
}
