import type { UseQueryOptions } from '@tanstack/react-query';
import type { FolderListing } from '../../main/platform/folder-listing';
import { api, bodyOf } from '../platform/client';

/** A path copied from a file manager or a shell comes in quotes. */
export function unquoted(path: string): string {
  return path.trim().replace(/^(["'])(.*)\1$/, '$2');
}

export function listingQuery(path: string): UseQueryOptions<FolderListing> {
  const query = { path: unquoted(path) };
  return { queryKey: ['files', path], queryFn: () => bodyOf(api.files.$get({ query })), staleTime: 0 };
}
