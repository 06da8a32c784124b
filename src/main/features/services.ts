import type { FolderRunner } from '../folders/runner';
import type { Activities } from '../platform/api/activities';
import type { CommandChannel } from '../platform/api/commands';
import type { Host } from '../platform/api/host';
import type { Jobs } from '../platform/jobs/jobs';
import type { SessionScenes } from '../scenes/session-scenes';
import type { History } from '../store/history/history';
import type { SettingsStore } from '../store/settings';
import type { UnsavedRuns } from '../store/unsaved-runs';

/** What the routes of one workbench share. */
export interface Services {
  readonly host: Host;
  readonly history: History;
  readonly unsavedRuns: UnsavedRuns;
  readonly jobs: Jobs;
  readonly activities: Activities;
  readonly folders: FolderRunner;
  readonly scenes: SessionScenes;
  readonly commands: CommandChannel;
  readonly settings: SettingsStore;
}
