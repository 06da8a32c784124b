import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog, protocol } from 'electron';
import { createWorkbench } from '../workbench';
import { defaultHistoryPath, History } from '../../store/history/history';
import { createSite, pageFragment } from '../site';
import { pick } from './dialogs';
import { parseLaunchRequest, READY_LINE, type LaunchRequest } from './launch-request';
import { installMenu } from './menu';
import { guardDownloads } from './saving';
import { createWindow } from './window';
import { sha256 } from '../../platform/hash';

const SCHEME = 'spirscope';
const RECENT_FILE_COUNT = 10;
/** As in electron-builder.yml. Windows ties the taskbar's recent files to it. */
const APP_ID = 'org.spirscope.app';
/** Where the Vulkan SDK and Homebrew put spirv-opt and the compilers. The Finder starts an app without them on PATH. */
const MAC_TOOL_FOLDERS = '/usr/local/bin:/opt/homebrew/bin';

const launch = parseLaunchRequest(process.argv, process.defaultApp);
const historyPath = launch.db ?? defaultHistoryPath();

/** macOS can ask for a file before the app is ready. */
const earlyRequests: LaunchRequest[] = [{ file: launch.file }];
let serveRequest = (request: LaunchRequest): void => void earlyRequests.push(request);

if (process.platform === 'win32') app.setAppUserModelId(APP_ID);
if (process.platform === 'darwin') process.env.PATH = `${process.env.PATH ?? '/usr/bin'}:${MAC_TOOL_FOLDERS}`;
if (historyPath !== defaultHistoryPath()) useProfileOfHistory();
if (app.requestSingleInstanceLock(launch)) {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true } },
  ]);
  app.on('second-instance', (_event, _argv, _folder, request) => serveRequest(request as LaunchRequest));
  app.on('open-file', (event, file) => {
    event.preventDefault();
    serveRequest({ file });
  });
  app.on('window-all-closed', () => app.quit());
  // Not awaited: Electron becomes ready only after this module has finished loading.
  app
    .whenReady()
    .then(start)
    .catch((error: unknown) => {
      dialog.showErrorBox('SpirScope cannot start', (error as Error).message);
      app.exit(1);
    });
} else {
  app.quit();
}

/** Electron allows one instance per profile. A session's id means nothing in another history, so each has its own. */
function useProfileOfHistory(): void {
  const name = sha256(historyPath).slice(0, 16);
  const profile = join(app.getPath('userData'), 'profiles', name);
  mkdirSync(profile, { recursive: true });
  app.setPath('userData', profile);
}

async function start(): Promise<void> {
  const updateMenu = (): void => installMenu(recentFiles(), workbench.send);
  const workbench = createWorkbench({
    historyPath,
    host: {
      kind: 'desktop',
      pick: (what) => pick(window, what, recentFiles().at(0)),
      onFileOpened: (path) => {
        app.addRecentDocument(path);
        updateMenu();
      },
    },
  });
  app.once('will-quit', (event) => {
    event.preventDefault();
    void workbench.close().finally(() => app.exit());
  });
  const site = createSite(workbench);
  protocol.handle(SCHEME, (request) => site.fetch(request));
  app.setAboutPanelOptions({ applicationName: app.getName(), applicationVersion: app.getVersion() });
  updateMenu();

  const window = createWindow();
  guardDownloads(window, historyPath);
  serveRequest = ({ file, session, analysis }) => {
    if (window.isDestroyed()) return;
    if (file !== undefined) workbench.send({ type: 'open-file', path: file });
    if (session !== undefined) workbench.send({ type: 'open-session', id: session });
    if (analysis !== undefined) workbench.send({ type: 'show-screen', screen: `analysis/${analysis}` });
    if (window.isMinimized()) window.restore();
    window.focus();
  };
  earlyRequests.forEach(serveRequest);
  await window.loadURL(`${SCHEME}://app/${pageFragment(launch)}`).catch((error: unknown) => {
    // Closing the window also ends the load.
    if (!window.isDestroyed()) throw error;
  });
  console.log(READY_LINE);
}

/** From the history, so files recorded on the command line are among them. */
function recentFiles(): string[] {
  const history = new History(historyPath);
  try {
    return history.recentFiles(RECENT_FILE_COUNT);
  } finally {
    history.close();
  }
}
