import { Menu, type MenuItemConstructorOptions } from 'electron';
import type { Command } from '../../platform/api/host';

const SEPARATOR: MenuItemConstructorOptions = { type: 'separator' };
const SCREENS = [
  ['', '&Start Screen'],
  ['history', '&History'],
  ['compare', '&Compare Sessions'],
  ['survey', 'S&urvey a Folder'],
  ['analysis', '&Analyse a Folder'],
] as const;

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
        { label: '&Settings…', accelerator: 'CmdOrCtrl+,', click: () => send({ type: 'show-settings' }) },
        SEPARATOR,
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    { role: 'viewMenu' },
    {
      label: '&Go',
      submenu: SCREENS.map(([screen, label], index) => ({
        label,
        accelerator: `CmdOrCtrl+${index + 1}`,
        click: (): void => send({ type: 'show-screen', screen }),
      })),
    },
    { role: 'windowMenu' },
  ];
  if (isMac) menus.unshift({ role: 'appMenu' });
  else menus.push({ label: '&Help', submenu: [{ role: 'about' }] });
  Menu.setApplicationMenu(Menu.buildFromTemplate(menus));
}
