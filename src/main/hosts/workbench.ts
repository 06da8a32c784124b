import { History } from '../store/history/history';
import { Jobs } from '../platform/jobs/jobs';
import { SettingsStore } from '../store/settings';
import { Activities } from '../platform/api/activities';
import { CommandChannel } from '../platform/api/commands';
import type { Command, Host } from '../platform/api/host';
import { apiRoutes } from './api';
import { OpenSessions } from '../sessions/open-sessions';
import { Pairs, type Viewpoints } from '../sessions/pairs';

export type { Command, Host };

export interface WorkbenchOptions {
  readonly historyPath: string;
  readonly host: Host;
}

/** All of the app that is the same on the desktop and in the browser. */
export interface Workbench {
  /** Answers the routes under /api. */
  readonly fetch: (request: Request) => Promise<Response>;
  readonly send: (command: Command) => void;
  readonly close: () => Promise<void>;
}

export function createWorkbench({ historyPath, host }: WorkbenchOptions): Workbench {
  const history = new History(historyPath);
  const jobs = new Jobs();
  const settings = new SettingsStore(historyPath);
  const activities = new Activities();
  const comparisons = new OpenSessions(history);
  const commands = new CommandChannel();
  const pairs = new Pairs(history, jobs, comparisons.cache);
  const at: Viewpoints = (when) => (when.against === undefined ? comparisons.at(when) : pairs.at(when));
  const api = apiRoutes({ host, history, jobs, activities, commands, settings, comparisons, pairs, at });
  return {
    fetch: async (request) => (await api).fetch(request),
    send: (command) => commands.send(command),
    close: async () => {
      activities.cancelAll();
      commands.close();
      await jobs.close();
      history.close();
    },
  };
}
