export const ARCHIVE_FILE = /\.zip$/i;

/** Whether a file that is opened in place of a shader is a scene, or an archive of one. */
export function isSceneName(name: string): boolean {
  return /\.json$/i.test(name) || ARCHIVE_FILE.test(name);
}
