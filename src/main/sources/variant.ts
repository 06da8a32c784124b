import type { FindingId } from '../../core/tools/report/model/finding-kinds';
import type { LeftOut } from '../platform/left-out';
import type { CompileOptions } from '../store/history/compilation';

/** Stands between a file's path and the label of one of its modules, as in `sky.frag#FOG=1` or `blobs.h#g_blur`. */
export const LABEL_MARK = '#';

/** What a project says of a module, besides how to compile it. */
export interface ProjectSettings {
  /** The optimizer's flags. */
  readonly optimize?: readonly string[];
  /** The values of specialization constants, by name or id. */
  readonly spec?: Readonly<Record<string, string>>;
  readonly budgets?: Readonly<Record<string, number>>;
  readonly disable?: readonly FindingId[];
}

/** One module that a file stands for: the file itself, one of its arrays, or one permutation of its source. */
export interface Variant extends ProjectSettings {
  /** Relative to the folder that was searched. */
  readonly path: string;
  readonly size: number;
  /** Tells it from the file's others. */
  readonly label?: string;
  /** The label is the name of an array. */
  readonly isArray?: boolean;
  /** If it is source. Its include folders are absolute. */
  readonly compile?: CompileOptions;
  /** The file of the project that names it. */
  readonly project?: string;
}

/** A folder, or only one file of it. */
export interface Shelf {
  readonly folder: string;
  readonly only?: string;
}

/** Every entry below the folder is in one of these. */
export interface FoundVariants {
  /** Largest first, so that no core is left alone with a large module at the end. */
  readonly variants: readonly Variant[];
  /** What could not be looked at. Each error names its path. */
  readonly unreadable: readonly { readonly path: string; readonly error: Error }[];
  readonly leftOut: readonly LeftOut[];
}

/** What reports call it. Every command takes this as a path. */
export function nameOf({ path, label }: Pick<Variant, 'path' | 'label'>): string {
  return label === undefined ? path : `${path}${LABEL_MARK}${label}`;
}
