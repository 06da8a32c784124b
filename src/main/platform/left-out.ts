import { counted, say } from './terminal';

/** Of each reason, so many names are kept. A folder may hold a whole source tree. */
const MAX_NAMED = 1000;
const MAX_SHOWN = { harmless: 3, doubtful: 20 };

/** The doubtful ones come first: they may hide a module. */
const REASONS = {
  embedded: { isDoubtful: true, description: "an array with SPIR-V's magic number that is no module" },
  uncompiled: {
    isDoubtful: true,
    description: 'source in a folder of modules; --sources or a spirscope.json takes it',
  },
  'no-stage': {
    isDoubtful: true,
    description: 'source whose name tells no stage; --stage or a spirscope.json gives one',
  },
  'no-entry': {
    isDoubtful: true,
    description: 'source without the entry point; --entry-point or a spirscope.json names one',
  },
  unlisted: { isDoubtful: true, description: 'a shader that spirscope.json does not list' },
  unreadable: { isDoubtful: true, description: 'cannot be read' },
  'too-large': { isDoubtful: true, description: 'text over the limit on the size of a file' },
  'broken-link': { isDoubtful: true, description: 'a link that leads nowhere' },
  'folder-link': { isDoubtful: true, isFolder: true, description: 'a link to a folder, which is not followed' },
  special: { isDoubtful: true, description: 'a pipe, socket or device' },
  binary: { description: 'binary data that is not SPIR-V, or UTF-16 without a byte-order mark' },
  text: { description: 'source or other text that is not SPIR-V' },
  include: { description: 'source that is only for others to include' },
  product: { description: 'a module that is named after a source that is compiled' },
  excluded: { description: 'excluded by spirscope.json' },
  'version-control': { isFolder: true, description: 'the data of version control' },
  output: { isFolder: true, description: 'the output folder' },
} as const;

export type Reason = keyof typeof REASONS;

/** All that a scan passed over for one reason. */
export interface LeftOut {
  readonly reason: Reason;
  readonly description: string;
  /** Whether there may be a module among them. */
  readonly isDoubtful: boolean;
  /** Whether these are folders, whose content is not counted. */
  readonly isFolder: boolean;
  readonly count: number;
  /** The first by name, relative to the folder. */
  readonly paths: readonly string[];
}

export function groupLeftOut(pathsByReason: ReadonlyMap<Reason, readonly string[]>): LeftOut[] {
  return (Object.keys(REASONS) as Reason[]).flatMap((reason) => {
    const paths = pathsByReason.get(reason)?.toSorted();
    const traits = { isDoubtful: false, isFolder: false, ...REASONS[reason] };
    return paths ? { reason, ...traits, count: paths.length, paths: paths.slice(0, MAX_NAMED) } : [];
  });
}

/** Such as `3 files and 1 folder`. */
export function countLeftOut(groups: readonly LeftOut[]): string {
  const part = (noun: string, ofFolders: boolean): string[] => {
    const sum = groups.reduce((all, { isFolder, count }) => all + (isFolder === ofFolders ? count : 0), 0);
    return sum > 0 ? [counted(sum, noun)] : [];
  };
  return [...part('file', false), ...part('folder', true)].join(' and ');
}

export function namesLeftOut({ isDoubtful, count, paths }: LeftOut): string {
  const shown = paths.slice(0, isDoubtful ? MAX_SHOWN.doubtful : MAX_SHOWN.harmless);
  return shown.join(', ') + (count > shown.length ? ` and ${count - shown.length} more` : '');
}

export function describeLeftOut(group: LeftOut): string {
  return `left out ${countLeftOut([group])} (${group.description}): ${namesLeftOut(group)}`;
}

/** In one line, without names. Empty if nothing was left out. */
export function summarizeLeftOut(groups: readonly LeftOut[]): string {
  return groups.map((group) => `${countLeftOut([group])}: ${group.description}`).join('; ');
}

/** A line on stderr for each reason. */
export function sayLeftOut(groups: readonly LeftOut[]): void {
  for (const group of groups) say(`${group.isDoubtful ? 'warning: ' : ''}${describeLeftOut(group)}`);
}
