import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app, dialog, type BrowserWindow, type OpenDialogOptions } from 'electron';
import { SOURCE_EXTENSIONS } from '../../../core/analysis/source/languages';
import { SESSION_FILE_EXTENSION } from '../../../core/base/session-file';
import type { Pickable } from '../../platform/api/host';

const DIALOGS: Record<Pickable, OpenDialogOptions> = {
  shader: {
    title: 'Open a shader',
    properties: ['openFile'],
    filters: [
      { name: 'SPIR-V, GLSL, HLSL and Slang', extensions: ['spv', 'spvasm', 'spirv', ...SOURCE_EXTENSIONS] },
      { name: 'Projects and headers', extensions: ['json', 'h', 'hpp', 'inc'] },
      { name: 'Scenes', extensions: ['json', 'zip'] },
      { name: 'Exported sessions', extensions: [SESSION_FILE_EXTENSION] },
      { name: 'All files', extensions: ['*'] },
    ],
  },
  folder: { title: 'Choose a folder', properties: ['openDirectory'] },
  program: { title: 'Choose spirv-opt', properties: ['openFile'] },
};

/**
 * Undefined if the user closes the dialog. It starts where the last of its kind ended, or else beside `recentFile`:
 * left to itself, Electron starts each in Downloads.
 */
export async function pick(
  window: BrowserWindow,
  what: Pickable,
  recentFile: string | undefined,
): Promise<string | undefined> {
  const memo = join(app.getPath('userData'), `last-${what}-folder.txt`);
  const folders = [existsSync(memo) ? readFileSync(memo, 'utf8') : undefined, recentFile && dirname(recentFile)];
  const defaultPath = folders.find((folder) => folder !== undefined && existsSync(folder));
  const path = (await dialog.showOpenDialog(window, { ...DIALOGS[what], defaultPath })).filePaths.at(0);
  try {
    if (path !== undefined) writeFileSync(memo, what === 'folder' ? path : dirname(path));
  } catch {
    // A full disk must not keep a file from opening.
  }
  return path;
}
