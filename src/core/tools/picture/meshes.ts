// The built-in meshes reach from -1 to 1. As in glTF, +Y is up, and a front face runs counter-clockwise from outside.
import type { BuiltInMesh, MeshPart, VertexAttribute } from '../../exec/resources/draw';

const SPHERE_COLUMNS = 64;
const SPHERE_ROWS = 32;

type Vector = readonly number[];

interface SurfacePoint {
  readonly position: Vector;
  readonly normal: Vector;
  readonly tangent: Vector;
}

/** A point for each u and v from 0 to 1. Seen from the front, v's direction is a right turn from u's. */
type Surface = (u: number, v: number) => SurfacePoint;

export function floatAttribute(numbers: Float32Array, count: number): VertexAttribute {
  const format = `${'R32G32B32A32'.slice(0, count * 3)}_SFLOAT`;
  const bytes = new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
  return { bytes, format, offset: 0, stride: count * 4 };
}

function meshOf(surfaces: readonly Surface[], columns: number, rows: number, isMirrored = false): MeshPart {
  const points: (SurfacePoint & { uv: Vector })[] = [];
  const indices: number[] = [];
  for (const surface of surfaces) {
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++) {
        const [here, below] = [points.length, points.length + columns + 1];
        const [second, third] = isMirrored ? [here + 1, below] : [below, here + 1];
        if (row < rows && column < columns) indices.push(here, second, third, third, second, below + 1);
        points.push({ ...surface(column / columns, row / rows), uv: [column / columns, row / rows] });
      }
    }
  }
  const attribute = (of: (point: (typeof points)[number]) => Vector): VertexAttribute =>
    floatAttribute(Float32Array.from(points.flatMap(of)), of(points[0]).length);
  return {
    topology: 'triangle-list',
    attributes: {
      POSITION: attribute(({ position }) => position),
      NORMAL: attribute(({ normal }) => normal),
      TANGENT: attribute(({ tangent }) => [...tangent, 1]),
      TEXCOORD_0: attribute(({ uv }) => uv),
    },
    indices: Uint16Array.from(indices),
    count: indices.length,
  };
}

/** Without a transformation, it covers the picture and has (0, 0) at the top left. */
const quad: Surface = (u, v) => ({ position: [2 * u - 1, 2 * v - 1, 0], normal: [0, 0, 1], tangent: [1, 0, 0] });

const sphere: Surface = (u, v) => {
  // The seam and the poles must close exactly.
  const [around, radius] = [2 * Math.PI * (u % 1), v % 1 && Math.sin(Math.PI * v)];
  const position = [-Math.sin(around) * radius, Math.cos(Math.PI * v), -Math.cos(around) * radius];
  return { position, normal: position, tangent: [-Math.cos(around), 0, Math.sin(around)] };
};

function face(normal: Vector, right: Vector, down: Vector): Surface {
  return (u, v) => ({
    position: normal.map((middle, axis) => middle + (2 * u - 1) * right[axis] + (2 * v - 1) * down[axis]),
    normal,
    tangent: right,
  });
}

export function builtInMesh(name: BuiltInMesh): MeshPart {
  if (name === 'quad') return meshOf([quad], 1, 1, true);
  if (name === 'sphere') return meshOf([sphere], SPHERE_COLUMNS, SPHERE_ROWS);
  const faces = [1, -1].flatMap((sign) => [
    face([sign, 0, 0], [0, 0, -sign], [0, -1, 0]),
    face([0, sign, 0], [1, 0, 0], [0, 0, sign]),
    face([0, 0, sign], [sign, 0, 0], [0, -1, 0]),
  ]);
  return meshOf(faces, 1, 1);
}
