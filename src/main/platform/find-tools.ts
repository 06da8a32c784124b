import { delimiter, isAbsolute, join } from 'node:path';
import which from 'which';
import { placeOf } from './outputs/places';

export interface Installation {
  readonly path: string;
  readonly origin: 'the settings' | 'PATH' | 'the Vulkan SDK';
}

const WINDOWS_EXTENSIONS = '.exe;.com;.cmd;.bat';

/** Each file of one of these names, once: first those on PATH, as a shell would choose, then the Vulkan SDK's. Starts none. */
export function findTools(...names: readonly string[]): Installation[] {
  const { VULKAN_SDK = '' } = process.env;
  const places = [
    ['PATH', foldersOnPath(process.env.PATH)],
    ['the Vulkan SDK', [join(VULKAN_SDK, 'bin')]],
  ] as const;
  const byRealPath = new Map<string, Installation>();
  for (const [origin, folders] of places) {
    for (const path of folders.flatMap((folder) => names.flatMap((name) => programAt(join(folder, name)) ?? []))) {
      if (!byRealPath.has(keyOfProgram(path))) byRealPath.set(keyOfProgram(path), { path, origin });
    }
  }
  return [...byRealPath.values()];
}

/** Equal for all names of one file. The Vulkan SDK for Windows puts its `bin` on PATH as `Bin`. */
export function keyOfProgram(path: string): string {
  return process.platform === 'win32' ? placeOf(path).toLowerCase() : placeOf(path);
}

/** Only a full path counts: a relative one would offer whatever lies beside a downloaded shader. */
export function programAt(path: string): string | null {
  return isAbsolute(path) ? which.sync(path, { nothrow: true, pathExt: WINDOWS_EXTENSIONS }) : null;
}

/** In which a tool that is a script also takes no program from the current folder, where Windows would look first. */
export function toolEnvironment(env = process.env): NodeJS.ProcessEnv {
  // To a shell, an empty PATH is the current folder.
  const PATH = foldersOnPath(env.PATH ?? env.Path).join(delimiter) || undefined;
  return { ...env, PATH, NoDefaultCurrentDirectoryInExePath: '1' };
}

/** Windows allows quotes around an entry. */
function foldersOnPath(path = ''): string[] {
  return path
    .split(delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, '$1'))
    .filter((folder) => isAbsolute(folder));
}
