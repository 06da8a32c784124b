import { FolderRunner } from '../folders/runner';
import { Activities } from '../platform/api/activities';
import { CommandChannel } from '../platform/api/commands';
import type { Command, Host } from '../platform/api/host';
import { Jobs } from '../platform/jobs/jobs';
import { SessionScenes } from '../scenes/session-scenes';
import { SessionWorker } from '../sessions/session-worker';
import { History } from '../store/history/history';
import { perGeneration } from '../store/history/per-generation';
import { SettingsStore } from '../store/settings';
import { UnsavedRuns } from '../store/unsaved-runs';
import { apiRoutes } from './api';
import { serveViews } from './features';
import { withinGeneration } from './generation-guard';

/** While this thread waits for a lock on the history, nothing is answered. */
const BUSY_MILLISECONDS = 3000;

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
  const history = new History(historyPath, { busyMilliseconds: BUSY_MILLISECONDS });
  const unsavedRuns = new UnsavedRuns(history);
  const jobs = new Jobs();
  const folders = new FolderRunner(history, jobs);
  const settings = new SettingsStore(historyPath);
  const views = new SessionWorker(serveViews, historyPath);
  const activities = new Activities((runId) => views.cancel(runId));
  const commands = new CommandChannel();
  const api = perGeneration(history, () => {
    const scenes = new SessionScenes(history, jobs);
    return apiRoutes({ host, history, unsavedRuns, jobs, activities, folders, scenes, commands, settings }, views);
  });
  return {
    fetch: (request) => withinGeneration(history, request, async () => (await api()).fetch(request)),
    send: (command) => commands.send(command),
    close: async () => {
      activities.cancelAll();
      commands.close();
      await folders.close();
      await Promise.all([api(), jobs.close(), views.close()]);
      unsavedRuns.close();
      history.close();
    },
  };
}
