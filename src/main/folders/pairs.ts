// Takes two folders through a comparison, module by module.
import { join, sep } from 'node:path';
import { append } from '../../core/base/maps';
import { withFolderProgress } from '../platform/cli/folder-progress';
import { namingFile, TemporaryFolderError } from '../platform/file-errors';
import { inBatch, type Jobs } from '../platform/jobs/jobs';
import { describeLeftOut, type Reason } from '../platform/left-out';
import { say } from '../platform/terminal';
import { Builder } from '../sources/builder';
import { findVariants } from '../sources/find';
import { sourceOptionsOf, type SourceOptions } from '../sources/options';
import { nameOf, type Variant } from '../sources/variant';

/** What is left out for these reasons may be a module, so the folders cannot be called alike. */
const UNREAD: readonly Reason[] = ['unreadable', 'too-large', 'broken-link', 'folder-link', 'embedded'];

export interface NamedModule {
  /** With its folder. */
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** It has one of the three. */
export interface PairRow<Result> {
  /** Relative to the folders, with `/` on every system. */
  readonly file: string;
  readonly result?: Result;
  readonly onlyIn?: 'A' | 'B';
  readonly error?: string;
}

interface Comparison<Result> {
  readonly folders: readonly [a: string, b: string];
  readonly options: SourceOptions;
  readonly debugInfo: 'none' | 'lines';
  readonly compare: (a: NamedModule, b: NamedModule, jobs: Jobs) => Promise<Result>;
}

const withSlashes = (path: string): string => path.split(sep).join('/');
const fileOf = (variant: Variant): string => withSlashes(nameOf(variant)).normalize();

/** By path, and what is left by the path without the ending that `opt --out-dir` or a compiler changes. */
function paired(a: readonly Variant[], b: readonly Variant[]): [a: Variant | undefined, b: Variant | undefined][] {
  const partners = new Map<Variant, Variant>();
  const left = new Set(b);
  for (const keyOf of [fileOf, (variant: Variant) => fileOf(variant).replace(/\.(spv|spvasm)$/i, '')]) {
    const byKey = new Map<string, Variant[]>();
    for (const variant of left) append(byKey, keyOf(variant), variant);
    for (const variant of a) {
      const partner = partners.has(variant) ? undefined : byKey.get(keyOf(variant))?.shift();
      if (partner && left.delete(partner)) partners.set(variant, partner);
    }
  }
  return [
    ...a.map((variant): [Variant, Variant | undefined] => [variant, partners.get(variant)]),
    ...Array.from(left, (variant): [undefined, Variant] => [undefined, variant]),
  ];
}

/** On all cores. The rows are sorted by file. `hasUnread` if something that may be a module was left out. */
export async function compareFolders<Result>({
  folders,
  options,
  debugInfo,
  compare,
}: Comparison<Result>): Promise<{ rows: PairRow<Result>[]; hasUnread: boolean }> {
  const found = [];
  for (const folder of folders) found.push(await findVariants({ folder, options: sourceOptionsOf(options) }));
  const builders = folders.map((folder) => new Builder(folder, { db: options.db, debugInfo }));
  const read = async (variant: Variant, side: number): Promise<NamedModule> => {
    const name = join(folders[side], nameOf(variant));
    return { name, bytes: await namingFile(name, () => builders[side].bytesOf(variant)) };
  };
  const rowOf = async ([a, b]: ReturnType<typeof paired>[number], jobs: Jobs): Promise<PairRow<Result>> => {
    const file = fileOf((a ?? b)!);
    if (!a || !b) return { file, onlyIn: a ? 'A' : 'B' };
    try {
      return { file, result: await compare(await read(a, 0), await read(b, 1), jobs) };
    } catch (error) {
      if (error instanceof TemporaryFolderError) throw error;
      return { file, error: (error as Error).message };
    }
  };
  const pairs = paired(found[0].variants, found[1].variants);
  const rows = await withFolderProgress((jobs, onProgress) =>
    inBatch(pairs, (pair) => rowOf(pair, jobs), { onProgress }),
  );
  for (const [side, { leftOut, unreadable }] of found.entries()) {
    for (const group of leftOut)
      say(`${group.isDoubtful ? 'warning: ' : ''}${folders[side]}: ${describeLeftOut(group)}`);
    for (const { path, error } of unreadable) rows.push({ file: withSlashes(path), error: error.message });
  }
  return {
    rows: rows.sort((a, b) => (a.file < b.file ? -1 : 1)),
    hasUnread: found.some(({ leftOut }) => leftOut.some(({ reason }) => UNREAD.includes(reason))),
  };
}

/** For the rows that have no result. */
export function describeUnpaired({ file, onlyIn, error }: PairRow<unknown>, folders: readonly string[]): string {
  return onlyIn ? `only in ${folders[onlyIn === 'A' ? 0 : 1]}: ${file}` : `not compared: ${error}`;
}
