// Finds each module in a baseline that may come from another checkout, working folder or system.
import { append } from '../../../../core/base/maps';
import type { KnownModule } from '../formats/baseline';

type Path = readonly string[];

/** The same on every system, and whatever the order of the values in its label. */
function nameOf({ file }: KnownModule): string {
  return file
    .normalize()
    .replaceAll('\\', '/')
    .replace(/(?<=#)[^#/]*$/, (label) => label.split(',').sort().join());
}

function pathOf(module: KnownModule): Path {
  const parts: string[] = [];
  for (const part of `${module.folder ?? ''}/${nameOf(module)}`.normalize().split(/[/\\]/)) {
    if (part === '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return parts;
}

function commonLength(a: Path, b: Path): number {
  const first = a.findIndex((part, index) => part !== b[index]);
  return first < 0 ? a.length : first;
}

/**
 * The baseline's modules form a tree, and its root is put where it covers the most modules. So a file is not taken for
 * one of its name in another folder. Returns the partner of each, if it has one.
 */
export function pairModules(
  modules: readonly KnownModule[],
  known: readonly KnownModule[],
): (KnownModule | undefined)[] {
  const paths = known.map(pathOf);
  const root = paths.reduce((shared, path) => shared.slice(0, commonLength(shared, path.slice(0, -1))), paths[0] ?? []);
  const belowRoot = new Map(paths.map((path, index) => [path.slice(root.length).join('/'), known[index]]));
  const pairsByRoot = new Map<string, [index: number, partner: KnownModule][]>();
  modules.map(pathOf).forEach((path, index) => {
    for (const cut of path.keys()) {
      const partner = belowRoot.get(path.slice(cut).join('/'));
      if (partner) append(pairsByRoot, path.slice(0, cut).join('/'), [index, partner]);
    }
  });
  const candidates = Array.from(pairsByRoot, ([place, pairs]) => {
    const parts = place.split('/');
    return { pairs, likeness: commonLength(parts.toReversed(), root.toReversed()), depth: parts.length };
  });
  type Candidate = (typeof candidates)[number];
  const better = (a: Candidate, b: Candidate): number =>
    b.pairs.length - a.pairs.length || b.likeness - a.likeness || a.depth - b.depth;
  const [best, second] = candidates.sort(better) as (Candidate | undefined)[];
  const partners = new Map(best && (!second || better(best, second) !== 0) ? best.pairs : []);

  // Inputs from several trees may have moved apart, but are still named as they were.
  const taken = new Set(partners.values());
  const byName = new Map(known.filter((each) => !taken.has(each) && !each.folder).map((each) => [nameOf(each), each]));
  return modules.map((module, index) => partners.get(index) ?? byName.get(nameOf(module)));
}

/** Whether two builds under different names have the same entry points, and most of their interface in common. */
export function isSameShader(a: KnownModule, b: KnownModule): boolean {
  const keysOf = ({ entries }: KnownModule): string => entries.map(({ key }) => key).join();
  const shared = a.signature.filter((part) => b.signature.includes(part)).length;
  return keysOf(a) === keysOf(b) && 2 * shared > Math.max(a.signature.length, b.signature.length);
}
