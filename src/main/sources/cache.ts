// Results by the hash of all that they depend on. An entry is written aside and renamed, and starts with its checksum,
// so runs need no lock, and a damaged entry is only a miss. A cache that cannot be used never fails a run.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../platform/hash';
import { replaceFile } from '../platform/outputs/replace-file';
import { userCacheFolder } from '../platform/user-files';

const MAX_BYTES = 1 << 30;
/** Each has its share of the limit, so that a run looks only at those that it writes to. */
const SHARDS = 64;
/** What even the smallest file takes. */
const BLOCK_BYTES = 4096;
const CHECKSUM_LENGTH = 64;

export class Cache {
  /** By folder, as far as this run knows. */
  private readonly sizes = new Map<string, number>();
  private readonly share: number;

  constructor(
    private readonly folder = join(userCacheFolder(), 'shaders'),
    maxBytes = MAX_BYTES,
  ) {
    this.share = maxBytes / SHARDS;
  }

  /** `key` is a hash in hex. */
  get(key: string): Buffer | undefined {
    try {
      const path = join(this.shardOf(key), key);
      const file = readFileSync(path);
      const data = file.subarray(CHECKSUM_LENGTH);
      if (file.toString('latin1', 0, CHECKSUM_LENGTH) !== sha256(data)) return undefined;
      quietly(() => utimesSync(path, new Date(), new Date()));
      return data;
    } catch {
      return undefined;
    }
  }

  set(key: string, data: Uint8Array): void {
    const [shard, size] = [this.shardOf(key), Math.max(BLOCK_BYTES, CHECKSUM_LENGTH + data.length)];
    if (size > this.share / 2) return;
    quietly(() => {
      mkdirSync(shard, { recursive: true, mode: 0o700 });
      const known = this.sizes.get(shard) ?? Infinity;
      this.sizes.set(shard, (known + size > this.share ? this.trim(shard, size) : known) + size);
      replaceFile(join(shard, key), Buffer.concat([Buffer.from(sha256(data)), data]), undefined);
    });
  }

  private shardOf(key: string): string {
    return join(this.folder, String(parseInt(key.slice(0, 2), 16) % SHARDS));
  }

  /** If `needed` bytes do not fit, those that were used longest ago go, with some to spare. Returns what stays. */
  private trim(shard: string, needed: number): number {
    const entries = readdirSync(shard).flatMap((name) => {
      const stats = statSync(join(shard, name), { throwIfNoEntry: false });
      return stats ? { name, usedAt: stats.mtimeMs, size: Math.max(BLOCK_BYTES, stats.size) } : [];
    });
    let total = entries.reduce((sum, { size }) => sum + size, 0);
    if (total + needed <= this.share) return total;
    for (const { name, size } of entries.sort((a, b) => a.usedAt - b.usedAt)) {
      if (total + needed <= 0.75 * this.share) break;
      rmSync(join(shard, name), { force: true });
      total -= size;
    }
    return total;
  }
}

function quietly(work: () => void): void {
  try {
    work();
  } catch {
    // The home may be read-only or full, and another run may be trimming.
  }
}
