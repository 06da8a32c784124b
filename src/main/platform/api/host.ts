import { UsageError } from '../../../core/base/errors';

export type Pickable = 'shader' | 'folder' | 'program';

/** What the desktop and the browser do differently. */
export interface Host {
  readonly kind: 'desktop' | 'browser';
  /** Shows the native dialog; undefined if the user closed it. */
  pick?(what: Pickable): Promise<string | undefined>;
  /** Told of each file on this machine from which a session was recorded. */
  onFileOpened?(path: string): void;
}

export async function askForPath(host: Host, what: Pickable): Promise<{ path: string | undefined }> {
  if (!host.pick) throw new UsageError('this host has no file dialog');
  return { path: await host.pick(what) };
}

/** What the host's menus, or the operating system, ask of the page. */
export type Command =
  /** Without a path, the page asks for one. */
  | { readonly type: 'open-file'; readonly path?: string }
  | { readonly type: 'open-session'; readonly id: number }
  /** By its name in the page's address. */
  | { readonly type: 'show-screen'; readonly screen: string }
  | { readonly type: 'show-settings' };
