import { stat } from 'node:fs/promises';
import { LRUCache } from 'lru-cache';
import { readRegularFile } from '../../platform/files';
import type { History } from '../../store/history/history';
import type { FileVersion } from '../../store/history/compilation';
import { sha256 } from '../../platform/hash';

/**
 * Tells which of a session's files now hold something else. It goes by path and content, so it sees a save by rename,
 * a change on a network drive and one made while the app was closed, and ignores a save that changed nothing.
 */
export class FileChanges {
  private readonly recorded = new LRUCache<number, readonly FileVersion[]>({ max: 20 });
  /** By path and status, so that a file is read only after it was touched. */
  private readonly hashes = new LRUCache<string, string>({ max: 2000 });

  constructor(private readonly history: History) {}

  /** The new versions. A file that is gone is not among them, since there is nothing to run again. */
  async of(sessionId: number): Promise<FileVersion[]> {
    const changes = this.versionsIn(sessionId).map(async ({ path, hash: recorded }) => {
      const hash = await this.currentHash(path).catch(() => recorded);
      return hash === recorded ? [] : [{ path, hash }];
    });
    return (await Promise.all(changes)).flat();
  }

  private versionsIn(sessionId: number): readonly FileVersion[] {
    let versions = this.recorded.get(sessionId);
    if (!versions) {
      const { filePath: path, compilation } = this.history.session(sessionId);
      versions = compilation?.files ?? (path ? [{ path, hash: sha256(this.history.inputFile(sessionId)) }] : []);
      this.recorded.set(sessionId, versions);
    }
    return versions;
  }

  private async currentHash(path: string): Promise<string> {
    const { ino, size, mtimeNs, ctimeNs } = await stat(path, { bigint: true });
    const key = [path, ino, size, mtimeNs, ctimeNs].join();
    const hash = this.hashes.get(key) ?? sha256(await readRegularFile(path));
    this.hashes.set(key, hash);
    return hash;
  }
}
