import { Menu, type MenuItemConstructorOptions } from 'electron';
import type { Command } from '../api/workbench';

const SEPARATOR: MenuItemConstructorOptions = { type: 'separator' };

/** A native menu cannot be edited, so this is called again when the recent files change. */
export function installMenu(recentFiles: readonly string[], send: (command: Command) => void): void {
  const isMac = process.platform === 'darwin';
  const recent = recentFiles.map((path) => ({
    // A single ampersand would mark a shortcut key.
    label: path.replaceAll('&', '&&'),
    click: (): void => send({ type: 'open-file', path }),
  }));
  const menus: MenuItemConstructorOptions[] = [
    {
      label: '&File',
      submenu: [
        { label: '&Open…', accelerator: 'CmdOrCtrl+O', click: () => send({ type: 'open-file' }) },
        { label: 'Open &Recent', enabled: recent.length > 0, submenu: recent },
        SEPARATOR,
        { label: '&Start Screen', accelerator: 'CmdOrCtrl+Shift+H', click: () => send({ type: 'show-start' }) },
        SEPARATOR,
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    { role: 'viewMenu' },
    { role: 'windowMenu' },
  ];
  if (isMac) menus.unshift({ role: 'appMenu' });
  else menus.push({ label: '&Help', submenu: [{ role: 'about' }] });
  Menu.setApplicationMenu(Menu.buildFromTemplate(menus));
}
