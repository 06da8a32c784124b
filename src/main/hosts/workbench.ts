import { FolderRunner } from '../folders/runner';
import { Activities } from '../platform/api/activities';
import { CommandChannel } from '../platform/api/commands';
import type { Command, Host } from '../platform/api/host';
import { Jobs } from '../platform/jobs/jobs';
import { SessionWorker } from '../sessions/session-worker';
import { History } from '../store/history/history';
import { SettingsStore } from '../store/settings';
import { apiRoutes } from './api';
import { serveViews } from './features';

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
  const folders = new FolderRunner(history, jobs);
  const settings = new SettingsStore(historyPath);
  const views = new SessionWorker(serveViews, historyPath);
  const activities = new Activities((runId) => views.cancel(runId));
  const commands = new CommandChannel();
  const api = apiRoutes({ host, history, jobs, activities, folders, commands, settings }, views);
  return {
    fetch: async (request) => (await api).fetch(request),
    send: (command) => commands.send(command),
    close: async () => {
      activities.cancelAll();
      commands.close();
      await folders.close();
      await Promise.all([api, jobs.close(), views.close()]);
      history.close();
    },
  };
}
