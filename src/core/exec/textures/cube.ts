// Vulkan's table of cube faces. A face is numbered twice its major axis, plus one if that is negative.

const S_AXES = Int8Array.of(2, 2, 0, 0, 0, 0);
const S_SIGNS = Int8Array.of(-1, 1, 1, 1, 1, -1);
const T_AXES = Int8Array.of(1, 1, 2, 2, 1, 1);
const T_SIGNS = Int8Array.of(-1, -1, 1, -1, -1, -1);

/** Of equal axes, z wins over y, and y over x. */
export function faceOf(direction: Float64Array): number {
  const x = Math.abs(direction[0]);
  const y = Math.abs(direction[1]);
  const z = Math.abs(direction[2]);
  const axis = z >= x && z >= y ? 2 : y >= x ? 1 : 0;
  return 2 * axis + (direction[axis] < 0 ? 1 : 0);
}

/** A vector's part along a face's rows. */
export function sOn(face: number, vector: Float64Array): number {
  return S_SIGNS[face] * vector[S_AXES[face]];
}

/** A vector's part down a face's columns. */
export function tOn(face: number, vector: Float64Array): number {
  return T_SIGNS[face] * vector[T_AXES[face]];
}

/** A vector's part out through a face. */
export function majorOn(face: number, vector: Float64Array): number {
  return face & 1 ? -vector[face >> 1] : vector[face >> 1];
}

const centre = new Float64Array(3);

/** The number of a texel among those of all six faces. It may lie one step past one edge, and so on the next face. */
export function cubeTexel(face: number, i: number, j: number, size: number): number {
  if (i >>> 0 < size && j >>> 0 < size) return (face * size + j) * size + i;
  // In half texels from the middle of the cube, the step past the edge folds down onto the neighbour.
  centre[S_AXES[face]] = S_SIGNS[face] * Math.min(Math.max(2 * i + 1 - size, -size), size);
  centre[T_AXES[face]] = T_SIGNS[face] * Math.min(Math.max(2 * j + 1 - size, -size), size);
  centre[face >> 1] = face & 1 ? 1 - size : size - 1;
  const next = faceOf(centre);
  return (next * size + ((tOn(next, centre) + size - 1) >> 1)) * size + ((sOn(next, centre) + size - 1) >> 1);
}
