import type { History } from '../history/history';
import type { Jobs } from '../jobs/jobs';
import type { SettingsStore } from '../settings/settings';
import type { Activities } from './activities';
import type { CommandChannel } from './commands';
import type { Host } from './host';
import type { Comparisons } from './views/comparisons';

/** What the routes of one workbench share. */
export interface Services {
  readonly host: Host;
  readonly history: History;
  readonly jobs: Jobs;
  readonly activities: Activities;
  readonly commands: CommandChannel;
  readonly settings: SettingsStore;
  readonly comparisons: Comparisons;
}
