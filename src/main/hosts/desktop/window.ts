import { join } from 'node:path';
import { BrowserWindow, dialog, nativeTheme, type OpenDialogOptions } from 'electron';
import { SESSION_FILE_EXTENSION } from '../../../core/base/session-file';
import { SOURCE_EXTENSIONS } from '../../../core/analysis/source/languages';
import { preloadBundle, resourcesDirectory } from '../../platform/paths';
import type { Pickable } from '../../platform/api/host';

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

const DIALOGS: Record<Pickable, OpenDialogOptions> = {
  shader: {
    title: 'Open a shader',
    properties: ['openFile'],
    filters: [
      { name: 'SPIR-V, GLSL, HLSL and Slang', extensions: ['spv', 'spvasm', 'spirv', ...SOURCE_EXTENSIONS] },
      { name: 'Exported sessions', extensions: [SESSION_FILE_EXTENSION] },
      { name: 'All files', extensions: ['*'] },
    ],
  },
  folder: { title: 'Choose a folder', properties: ['openDirectory'] },
  program: { title: 'Choose spirv-opt', properties: ['openFile'] },
};

/** Undefined if the user closes the dialog. */
export async function pick(window: BrowserWindow, what: Pickable): Promise<string | undefined> {
  return (await dialog.showOpenDialog(window, DIALOGS[what])).filePaths.at(0);
}
