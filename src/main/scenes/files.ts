import { posix, resolve } from 'node:path';
import { InputError } from '../../core/base/errors';
import { getOrAdd } from '../../core/base/maps';
import type { Texture } from '../../core/exec/textures/texture';
import { decodeTexture } from '../images/decode';
import { namingFile } from '../platform/file-errors';
import { readRegularFile } from '../platform/files';
import { outputGuard } from '../platform/output-guard';
import { statsOf } from '../platform/outputs/places';

/** Of all that a scene's files hold, and its images once they are decoded. */
const MAX_SCENE_BYTES = 4 * 2 ** 30;

/** Takes a path as `normalPath` gives it. Any error names the file. */
export type ReadFile = (path: string) => Promise<Uint8Array>;

/** A scene that was written on Windows also opens elsewhere. */
export function normalPath(path: string): string {
  const slashed = path.replaceAll('\\', '/');
  return (slashed.startsWith('//') ? '/' : '') + posix.normalize(slashed);
}

/** Reads beside a scene on disk. No output of the command may replace what it has read. */
export function folderReader(folder: string): ReadFile {
  return (path) => {
    const place = resolve(folder, path);
    outputGuard().noteInput(statsOf(place), { isKept: true });
    return readRegularFile(place);
  };
}

export function inSharedMemory(bytes: Uint8Array): Uint8Array {
  if (bytes.buffer instanceof SharedArrayBuffer) return bytes;
  const copy = new Uint8Array(new SharedArrayBuffer(bytes.length));
  copy.set(bytes);
  return copy;
}

/** So that an edit of a scene decodes nothing again, where its reader gives the same arrays. */
const decoded = new WeakMap<Uint8Array, Map<boolean | undefined, Promise<Texture>>>();

/** All that loading a scene may read. Each file is read once, and any error names it. */
export class SceneFiles {
  /** What has been read, by path. */
  readonly contents = new Map<string, Uint8Array>();
  private readonly counted = new Set<object>();
  private total = 0;

  /** `decode` may do its work on another thread. */
  constructor(
    private readonly readFile: ReadFile,
    private readonly decode = decodeTexture,
  ) {}

  /** In shared memory. The path is relative to the scene. */
  async bytes(path: string): Promise<Uint8Array> {
    const key = normalPath(path);
    const bytes = this.contents.get(key) ?? inSharedMemory(await this.readFile(key));
    this.contents.set(key, bytes);
    this.reserve(bytes, bytes.length);
    return bytes;
  }

  async texture(path: string, srgb?: boolean): Promise<Texture> {
    const bytes = await this.bytes(path);
    if (!decoded.has(bytes)) decoded.set(bytes, new Map());
    const texture = await namingFile(path, () =>
      getOrAdd(decoded.get(bytes)!, srgb, () => this.decode(bytes, { srgb })),
    );
    for (const level of texture.levels) this.reserve(level, level.byteLength);
    return texture;
  }

  /** Counts memory that the scene takes against its limit, once for each owner. */
  reserve(owner: object, size: number): void {
    if (!this.counted.has(owner)) this.total += size;
    this.counted.add(owner);
    if (this.total > MAX_SCENE_BYTES)
      throw new InputError(`the scene takes more than the limit of ${MAX_SCENE_BYTES / 2 ** 30} GB once it is decoded`);
  }
}
