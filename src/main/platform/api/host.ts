/** What the desktop and the browser do differently. */
export interface Host {
  readonly kind: 'desktop' | 'browser';
  /** Shows the native dialog; undefined if the user closed it. */
  pickFile?(): Promise<string | undefined>;
  pickFolder?(): Promise<string | undefined>;
  pickProgram?(): Promise<string | undefined>;
  /** Told of each file on this machine from which a session was recorded. */
  onFileOpened?(path: string): void;
}

/** What the host's menus, or the operating system, ask of the page. */
export type Command =
  /** Without a path, the page asks for one. */
  | { readonly type: 'open-file'; readonly path?: string }
  | { readonly type: 'open-session'; readonly id: number }
  /** By its name in the page's address. */
  | { readonly type: 'show-screen'; readonly screen: string }
  | { readonly type: 'show-settings' };
