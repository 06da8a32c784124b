import type { LeftOut } from '../../platform/left-out';

export type FolderRunKind = 'survey' | 'analysis';

/** Only a run that is `done` has every module. One is `interrupted` if its process ended first. */
export type FolderRunStatus = 'running' | 'done' | 'cancelled' | 'interrupted' | 'failed';

export interface FolderRunState {
  readonly kind: FolderRunKind;
  readonly createdAt: string;
  /** Absolute. */
  readonly folder: string;
  /** SpirScope's. */
  readonly version: string;
  /** What was run, and what came of it, each in a few words. */
  readonly title: string;
  readonly outcome: string;
  readonly status: FolderRunStatus;
  readonly failure?: string;
  /** Of those that were found, and of those that have a row. */
  readonly moduleCount: number;
  readonly doneCount: number;
}

export interface FolderRunSummary extends FolderRunState {
  readonly id: number;
  readonly deletedAt?: string;
}

export interface FileRow {
  /** Relative to the folder. */
  readonly file: string;
}

/** `Setup` and `Row` are the kind's own, and are stored as JSON. So each may gain optional fields, and never lose one. */
export interface FolderRun<Setup = unknown, Row extends FileRow = FileRow> extends FolderRunState {
  /** Undefined if it is not in the history. */
  readonly id?: number;
  readonly setup: Setup;
  readonly leftOut: readonly LeftOut[];
  readonly rows: readonly Row[];
}

/** What users call it. The letter keeps it apart from a session's id. */
export function folderRunName(id: number): string {
  return `f${id}`;
}

export function folderRunId(name: string): number | undefined {
  return /^f\d+$/.test(name) ? Number(name.slice(1)) : undefined;
}

export function byFile<Row extends FileRow>(rows: readonly Row[]): Row[] {
  return rows.toSorted((a, b) => (a.file < b.file ? -1 : 1));
}
