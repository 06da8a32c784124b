import { dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** Where SpirScope keeps what belongs to the user and to no project. */
export function userDataFolder(): string {
  return envPaths('spirscope', { suffix: '' }).data;
}

/** For what can be made again. */
export function userCacheFolder(): string {
  return envPaths('spirscope', { suffix: '' }).cache;
}

/** The per-user history that the desktop app and the command line share. */
export function defaultHistoryPath(): string {
  return join(userDataFolder(), 'history.db');
}

export function settingsPathOf(historyPath: string): string {
  return resolve(dirname(historyPath), 'settings.json');
}
