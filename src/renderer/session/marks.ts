import { useEffect } from 'react';
import { create } from 'zustand';
import type { SourceLink } from '../../main/features/source/models';

const NONE: ReadonlySet<number> = new Set();

const useMarks = create(() => ({ uids: NONE }));

/** Has the other views mark the instructions and blocks of a line, for as long as the caller is on screen. */
export function useMarking(link: SourceLink | undefined): void {
  useEffect(() => {
    if (link) useMarks.setState({ uids: new Set([...link.instructions, ...link.blocks]) });
    return () => useMarks.setState({ uids: NONE });
  }, [link]);
}

/** For the attribute `data-on-line`: whether an instruction or a block comes from the selected source line. */
export function useOnSourceLine(uid: number): true | undefined {
  return useMarks(({ uids }) => uids.has(uid)) || undefined;
}

/** The same for a line that shows several. */
export function useAnyOnSourceLine(shown: readonly number[]): true | undefined {
  return useMarks(({ uids }) => uids.size > 0 && shown.some((uid) => uids.has(uid))) || undefined;
}
