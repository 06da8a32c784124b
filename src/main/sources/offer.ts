import { basename } from 'node:path';
import { statsOf } from '../platform/outputs/places';
import type { CompileOptions } from '../store/history/compilation';
import { splitLabel } from './input';
import { variantsNamed } from './resolve';
import { nameOf } from './variant';
import { PROJECT_FILE } from './project/locate';

/** How the app is to open a path. */
export type Offer =
  | { readonly kind: 'folder' }
  | {
      readonly kind: 'shader';
      /** With a label only for an array. */
      readonly path: string;
      /** These are set if a project gives them. */
      readonly project?: string;
      readonly compile?: CompileOptions;
      readonly optimize?: readonly string[];
    };

export async function offerFor(input: string): Promise<Offer> {
  const { path, label } = splitLabel(input);
  const stats = statsOf(path);
  if (stats?.isDirectory() || basename(path) === PROJECT_FILE) return { kind: 'folder' };
  // The run will say what is wrong with it.
  if (!stats?.isFile()) return { kind: 'shader', path };
  const variants = await variantsNamed({ path, label }, {});
  if (variants.length > 1) return { kind: 'folder' };
  const [{ isArray, project, compile, optimize }] = variants;
  const array = isArray ? label?.split(',')[0] : undefined;
  return {
    kind: 'shader',
    path: nameOf({ path, label: array }),
    project,
    compile: project ? compile : undefined,
    optimize,
  };
}
