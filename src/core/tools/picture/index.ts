// Draws the picture of a vertex, fragment or compute shader without a GPU.
//
//   const plan = planPicture(scene, input);            names are resolved once, against a session's input
//   const painter = createPainter(ir, plan, { subject });
//   painter.draw({ x, y, width, height });             any part, with the pixels that the whole has
//   painter.invocationAt(x, y);                        for the debugger
export { comparePictures, countPixels, type PictureDifference, type PixelCounts } from './difference';
export { createPainter } from './painter';
export { Coverage, type Painter, type PixelInvocation, type Rectangle, type Subject, type Tile } from './picture';
export { planPicture, type PicturePlan } from './plan';
export type { PaintOptions } from './stage-run';
export { blankTile, pasted } from './tiles';
