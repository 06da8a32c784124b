/** In pixels. */
export interface TabWidths {
  readonly room: number;
  readonly menu: number;
  readonly tabs: readonly number[];
}

/** Whether each tab is shown: all if they fit; otherwise the current one, and from the first as many as leave room for the menu. */
export function fittingTabs({ room, menu, tabs }: TabWidths, current: number): boolean[] {
  if (tabs.reduce((sum, width) => sum + width, 0) <= room) return tabs.map(() => true);
  let used = menu + (tabs[current] ?? 0);
  return tabs.map((width, index) => index === current || (used += width) <= room);
}
