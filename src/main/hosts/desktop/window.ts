import { join } from 'node:path';
import { BrowserWindow, nativeTheme } from 'electron';
import { preloadBundle, resourcesDirectory } from '../../platform/paths';

/** The page gets no Node, cannot leave its address or open windows, and has no permission but to copy text. */
export function createWindow(): BrowserWindow {
  const window = new BrowserWindow({
    title: 'SpirScope',
    // Electron keeps the place, the size and the maximized state under this name.
    name: 'workbench',
    windowStatePersistence: true,
    icon: join(resourcesDirectory, 'icon.png'),
    width: 1500,
    height: 950,
    minWidth: 900,
    minHeight: 560,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181d' : '#ffffff',
    webPreferences: {
      preload: preloadBundle,
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      // It would download dictionaries.
      spellcheck: false,
    },
  });
  const { webContents } = window;
  webContents.on('will-frame-navigate', (event) => event.preventDefault());
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  const isGranted = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  webContents.session.setPermissionCheckHandler((_, permission) => isGranted(permission));
  webContents.session.setPermissionRequestHandler((_, permission, answer) => answer(isGranted(permission)));
  return window;
}
