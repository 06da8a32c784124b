import { summarizeLeftOut, type LeftOut } from '../platform/left-out';
import { counted } from '../platform/terminal';
import { folderRunName, type FolderRun, type FolderRunState } from '../store/history/folder-run';

/** What every saved file says about the run that it is from. */
export interface RunFacts extends Pick<
  FolderRunState,
  'createdAt' | 'folder' | 'version' | 'status' | 'moduleCount' | 'doneCount'
> {
  /** Such as `f3`, if it is in the history. */
  readonly id?: string;
  readonly leftOut: readonly LeftOut[];
}

export function factsOf({
  id,
  createdAt,
  folder,
  version,
  status,
  moduleCount,
  doneCount,
  leftOut,
}: FolderRun): RunFacts {
  const name = id === undefined ? undefined : folderRunName(id);
  return { id: name, createdAt, folder, version, status, moduleCount, doneCount, leftOut };
}

/** Undefined for a run that has every module. */
export function describePartial({
  status,
  doneCount,
  moduleCount,
}: Pick<RunFacts, 'status' | 'doneCount' | 'moduleCount'>): string | undefined {
  return status === 'done' ? undefined : `partial: ${status} after ${doneCount} of ${counted(moduleCount, 'module')}`;
}

/** CSV has no place for a heading, so each row ends with these. A version alone would pass for a number. */
export function factCells(facts: RunFacts): Record<string, string> {
  return {
    folder: facts.folder,
    createdAt: facts.createdAt,
    tool: `SpirScope ${facts.version}`,
    status: describePartial(facts) ?? facts.status,
    leftOut: summarizeLeftOut(facts.leftOut),
  };
}
