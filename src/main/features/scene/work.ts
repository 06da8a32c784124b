import { zipScene } from '../../scenes/bundle';
import { freePath, pathsIn } from '../../scenes/relocate';
import { parseScene } from '../../scenes/schema';
import { unpack } from '../../store/history/chunks';
import type { KeptScene } from '../../store/history/session';

interface ArchiveTask {
  readonly kept: KeptScene | undefined;
  readonly shader: { readonly fileName: string; readonly bytes: Uint8Array };
  /** A saved input, to stand in place of the scene. */
  readonly input?: string;
}

/** A session's scene with its shader, which `render` can draw once it is unpacked. */
export function archiveScene({ kept, shader, input }: ArchiveTask): Uint8Array {
  const scene = parseScene(Buffer.from(input ?? kept?.description ?? '{}'));
  const wanted = pathsIn(scene);
  const listed = [...(kept?.files ?? [])].filter(([path]) => input === undefined || wanted.has(path));
  const files = new Map(listed.map(([path, chunk]) => [path, unpack(chunk)]));
  if (input !== undefined) return zipScene(scene, files);
  const path = freePath(`${shader.fileName.replace(/\.spv(asm)?$/i, '')}.spv`, files.keys());
  return zipScene({ shader: path, ...scene }, files.set(path, shader.bytes));
}
