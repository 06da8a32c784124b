/** Around the whole picture. */
export const MARGIN = 24;
/** Between blocks side by side. */
export const COLUMN_GAP = 32;
/** Between a vertical edge and what it passes. */
export const LANE_GAP = 16;
/** Between the guide from a header to its merge block or continue target, and what it passes. */
export const GUIDE_GAP = 8;
/** From the top or the bottom of a block to where a guide meets its side. */
export const GUIDE_INSET = 12;
/** Between horizontal edges. */
export const TRACK_GAP = 10;
/** Between a block and the nearest horizontal edge; room for an arrowhead. */
export const STUB = 16;
/** Between a loop's frame and what it holds. */
export const LOOP_PADDING = 12;
/** From the middle of a block to where a true or false edge leaves it. */
export const PORT_OFFSET = 24;
