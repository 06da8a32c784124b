import { EventEmitter, once } from 'node:events';
import type * as Electron from 'electron';
import { vi } from 'vitest';

/** The part of Electron that the main process uses, with the rules of order that the real one enforces. */
export function electronStandIn(userData: string, isFirstInstance: boolean) {
  let isReady = false;
  const requireReady = (wanted: boolean, call: string) => {
    if (isReady !== wanted) throw new Error(`${call} must be called ${wanted ? 'after' : 'before'} the app is ready`);
  };

  const events = new EventEmitter();
  const app = Object.assign(events, {
    whenReady: () => once(events, 'ready'),
    requestSingleInstanceLock: vi.fn<Electron.App['requestSingleInstanceLock']>(() => isFirstInstance),
    getPath: () => userData,
    setPath: vi.fn<Electron.App['setPath']>(() => requireReady(false, 'setPath')),
    getName: () => 'SpirScope',
    getVersion: () => '0',
    setAboutPanelOptions: vi.fn(),
    setAppUserModelId: vi.fn(),
    addRecentDocument: vi.fn(),
    quit: vi.fn(),
    exit: vi.fn(),
  });

  const windows: BrowserWindow[] = [];
  class BrowserWindow {
    readonly webContents = Object.assign(new EventEmitter(), {
      setWindowOpenHandler: vi.fn<(handler: () => Electron.WindowOpenHandlerResponse) => void>(),
      session: Object.assign(new EventEmitter(), {
        setPermissionCheckHandler: vi.fn<(handler: (from: null, permission: string) => boolean) => void>(),
        setPermissionRequestHandler:
          vi.fn<(handler: (from: null, permission: string, answer: (isGranted: boolean) => void) => void) => void>(),
      }),
    });
    readonly loadURL = vi.fn<Electron.BrowserWindow['loadURL']>(() => Promise.resolve());
    readonly isDestroyed = () => false;
    readonly isMinimized = () => true;
    readonly restore = vi.fn();
    readonly focus = vi.fn();

    constructor(readonly options: Electron.BrowserWindowConstructorOptions) {
      requireReady(true, 'new BrowserWindow');
      windows.push(this);
    }
  }

  const electron = {
    app,
    BrowserWindow,
    nativeTheme: { shouldUseDarkColors: false },
    dialog: {
      showOpenDialog:
        vi.fn<(window: unknown, options: Electron.OpenDialogOptions) => Promise<Electron.OpenDialogReturnValue>>(),
      showSaveDialogSync: vi.fn<(window: unknown, options: Electron.SaveDialogSyncOptions) => string>(),
      showErrorBox: vi.fn(),
    },
    Menu: {
      buildFromTemplate: (template: unknown) => template,
      setApplicationMenu: vi.fn<(menu: Electron.MenuItemConstructorOptions[]) => void>(),
    },
    protocol: {
      registerSchemesAsPrivileged: vi.fn(() => requireReady(false, 'registerSchemesAsPrivileged')),
      handle: vi.fn<Electron.Protocol['handle']>(() => requireReady(true, 'protocol.handle')),
    },
  };
  const becomeReady = () => {
    isReady = true;
    app.emit('ready');
  };
  return { electron, windows, becomeReady };
}
