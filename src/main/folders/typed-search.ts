import { basename, dirname } from 'node:path';
import { typedPath } from '../platform/folder-listing';
import { statsOf } from '../platform/outputs/places';
import type { Search } from '../sources/find';
import { PROJECT_FILE } from '../sources/project/locate';

/** For a folder, a project or a file that was typed into the page. What is wrong with it is left for the run to find. */
export function typedSearch(typed: string, db: string): Search {
  const path = typedPath(typed);
  if (!statsOf(path)?.isFile()) return { folder: path, options: { db } };
  return { folder: dirname(path), only: basename(path) === PROJECT_FILE ? undefined : basename(path), options: { db } };
}
