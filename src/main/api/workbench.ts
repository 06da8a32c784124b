import { History } from '../history/history';
import { Jobs } from '../jobs/jobs';
import { SettingsStore } from '../settings/settings';
import { CommandChannel } from './commands';
import type { Command, Host } from './host';
import { apiRoutes } from './routes/api';
import { Runs } from './runs';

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
  const runs = new Runs(history, jobs, host, settings);
  const commands = new CommandChannel();
  const api = apiRoutes({ host, history, jobs, runs, commands, settings });
  return {
    fetch: async (request) => api.fetch(request),
    send: (command) => commands.send(command),
    close: async () => {
      runs.cancelAll();
      commands.close();
      await jobs.close();
      history.close();
    },
  };
}
