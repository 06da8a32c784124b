import type { History } from '../store/history/history';
import type { Jobs } from '../platform/jobs/jobs';
import type { SettingsStore } from '../store/settings';
import type { Activities } from '../platform/api/activities';
import type { CommandChannel } from '../platform/api/commands';
import type { Host } from '../platform/api/host';
import type { OpenSessions } from '../sessions/open-sessions';
import type { Pairs, Viewpoints } from '../sessions/pairs';

/** What the routes of one workbench share. */
export interface Services {
  readonly host: Host;
  readonly history: History;
  readonly jobs: Jobs;
  readonly activities: Activities;
  readonly commands: CommandChannel;
  readonly settings: SettingsStore;
  readonly comparisons: OpenSessions;
  readonly pairs: Pairs;
  readonly at: Viewpoints;
}
