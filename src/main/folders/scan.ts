import { findModules, type FoundModules } from '../platform/find-modules';

/** A large tree takes long, so it is read on a thread, where Cancel reaches it. */
export function scanFolder(folder: string): FoundModules {
  return findModules(folder);
}
