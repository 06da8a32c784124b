import { InputError } from '../../base/errors';
import type { Quad } from './canvas';
import { numbersIn, slotsAt } from './stage-run';
import type { Weights } from './varyings';
import type { Vertices } from './vertices';

/** Short of black and white, so that a mesh shows on any page. */
const [DARKEST, LIGHTEST] = [0.25, 0.75];

/** Colours a quad without a fragment shader's help. */
export type VertexColours = (quad: Quad) => void;

/** The value or the steps that the vertices were measured for. */
export function measuredColours({ floats, stride, unmeasured }: Vertices, weights: Weights): VertexColours {
  return (quad) => {
    quad.coloured = weights.vertices.some((vertex) => unmeasured.has(vertex)) ? 0 : quad.mask;
    for (let i = 0; i < 4; i++)
      weights.interpolate(floats, stride, stride - 4 + i, weights.perspective, quad.colours, i, 4);
  };
}

export function outputColours({ engine, words, stride }: Vertices, weights: Weights, location: number): VertexColours {
  const slots = slotsAt(engine.outputs, location);
  const slot = engine.outputs.find((output) => output.location === location);
  if (!slot) throw new InputError(`the vertex shader writes no output at location ${location}`);
  const numbers = numbersIn(words, slot.type);
  const shares = slot.type.startsWith('f') ? weights.perspective : new Float64Array(12);
  return (quad) => {
    quad.coloured = quad.mask;
    slots.forEach((output, i) => {
      if (output >= 0) weights.interpolate(numbers, stride, output, shares, quad.colours, i, 4);
      else for (let lane = 0; lane < 4; lane++) quad.colours[lane * 4 + i] = Number(i === 3);
    });
  };
}

/** A grey for each triangle, the lighter the more it faces the viewer in clip space. */
export function plainColours({ floats, stride }: Vertices, weights: Weights, position: number): VertexColours {
  const side = (corner: number, axis: number): number =>
    floats[weights.vertices[corner] * stride + position + axis] -
    floats[weights.vertices[0] * stride + position + axis];
  const cross = (a: number, b: number): number => side(1, a) * side(2, b) - side(1, b) * side(2, a);
  return (quad) => {
    const facing = Math.abs(cross(0, 1)) / Math.hypot(cross(1, 2), cross(2, 0), cross(0, 1));
    quad.coloured = quad.mask;
    quad.colours.fill(Number.isNaN(facing) ? LIGHTEST : DARKEST + (LIGHTEST - DARKEST) * facing ** 2);
    for (let lane = 0; lane < 4; lane++) quad.colours[lane * 4 + 3] = 1;
  };
}
