// Where `npm run test:windows` keeps its Windows.
import { join } from 'node:path';
import { toolsPrefix } from './find-tool.js';

const prefix = toolsPrefix('wine');

export const wineEnvironment = {
  WINEPREFIX: prefix,
  WINEDEBUG: '-all',
  // Wine would offer to download .NET and a browser, and would add menu entries.
  WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
  // It reads file names in this encoding.
  LC_ALL: 'C.UTF-8',
};

export const NODE_FOLDER = 'C:\\nodejs';
export const APP_FOLDER = 'C:\\Program Files\\SpirScope';

/**
 * The name on this machine of a path on drive C.
 * @param {string} path
 */
export function hostPath(path) {
  return join(prefix, 'drive_c', ...path.split('\\').slice(1));
}
