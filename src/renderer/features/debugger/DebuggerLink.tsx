import { useEffect, useRef, type ReactNode, type RefObject } from 'react';
import { useStore } from 'zustand';
import { isSameMoment } from '../../platform/queries';
import { useWork } from '../../platform/work';
import { useCommands } from '../../ui/commands';
import { setOverlay, type Overlay } from '../../session/overlay';
import { useSceneRevision } from '../../session/scene';
import { useSession } from '../../session/store';
import { steppingCommands } from '../../widgets/run/Controls';
import { useDebugging } from './debugging';
import { formatTimes, type ProgressOf } from '../../widgets/run/progress';

const OWNER = 'debugger';
/** While the user goes through the passes, only the one at which they rest is run. */
const REST_MILLISECONDS = 150;

/** Ties the debugger to its session from the first time that it is shown, and until it and its overlay are hidden. */
export function DebuggerLink(): ReactNode {
  const { presence, restoring, restore } = useDebugging();
  const isActive = useStore(presence, ({ isShown, isOverlaid }) => isShown || isOverlaid);
  const { status } = useWork(restoring);
  // At once, even if the debugger is never shown: what was carried here is matched while the earlier session exists.
  useEffect(() => {
    if (status === 'idle') restore();
  }, [status, restore]);
  // The scene may change while the link is not active.
  const tracedRevision = useRef<string>(undefined);
  return status === 'done' && isActive && <ActiveLink tracedRevisionRef={tracedRevision} />;
}

function figuresOf(progressOf: ProgressOf): Pick<Overlay, 'ofInstruction' | 'ofBlock' | 'ofEdge'> {
  return {
    ofInstruction(uid) {
      const { text, brief, flaw } = progressOf(uid) ?? {};
      return brief ? { text: brief, detail: text, heat: flaw ? 1 : 0 } : undefined;
    },
    ofBlock(uid) {
      const progress = progressOf(uid);
      return progress && { text: formatTimes(progress.count), heat: progress.heat };
    },
    ofEdge(from, to) {
      const exits = progressOf(from)?.exits ?? [];
      const count = exits.find(([uid]) => uid === to)?.[1];
      // The only way that was taken has the count of its block.
      return count === undefined ? undefined : exits.length > 1 ? formatTimes(count) : '';
    },
  };
}

function ActiveLink({ tracedRevisionRef }: { tracedRevisionRef: RefObject<string | undefined> }): ReactNode {
  const { run, presence } = useDebugging();
  const moment = useSession((state) => state.moment);
  const selected = useSession((state) => state.selection?.uid);
  const select = useSession((state) => state.select);
  const isOverlaid = useStore(presence, (state) => state.isOverlaid);
  const {
    target,
    stop,
    summary,
    isBySource,
    isDecompiled,
    progressOf,
    breakpoints,
    toggleBreakpoint,
    restart,
    resume,
  } = useStore(run);
  const isInSource = useStore(presence, (state) => state.isShown) && isBySource && !isDecompiled && summary?.hasLines;
  const isCurrent = target !== undefined && stop !== undefined && isSameMoment(target, moment);

  useEffect(() => {
    const { wanted, summary: traced, retarget } = run.getState();
    const follow = (): void => retarget({ pass: moment.pass, step: moment.step });
    if (isSameMoment(wanted, moment)) {
      if (!traced) follow();
      return;
    }
    const timer = setTimeout(follow, REST_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [run, moment]);
  useEffect(() => run.getState().cancel, [run]);
  const revision = useSceneRevision(moment.sessionId);
  useEffect(() => {
    if (revision === undefined) return;
    if (tracedRevisionRef.current !== undefined && tracedRevisionRef.current !== revision) run.getState().retarget({});
    tracedRevisionRef.current = revision;
  }, [run, revision, tracedRevisionRef]);
  useEffect(
    () =>
      run.subscribe(({ visited }, previous) => {
        if (visited && visited !== previous.visited) select(visited.uid);
      }),
    [run, select],
  );

  const invocation = summary?.invocation;
  useEffect(() => {
    if (!isOverlaid || !isCurrent) return;
    setOverlay(OWNER, {
      title: `run of invocation ${invocation}`,
      ...figuresOf(progressOf),
      breakpoints: new Set(breakpoints.uids),
      toggleBreakpoint,
      dismiss: () => presence.setState({ isOverlaid: false }),
    });
    return () => setOverlay(OWNER, undefined);
  }, [isOverlaid, isCurrent, invocation, progressOf, breakpoints, toggleBreakpoint, presence]);

  useCommands('Debugger', [
    { title: 'Run from the start', keys: ['Mod+F8'], run: restart },
    ...steppingCommands(run, !isCurrent),
    {
      title: 'Set or clear a breakpoint at the selection',
      // While the source is shown, the keys are its own.
      keys: isInSource ? undefined : ['F9', '*'],
      isDisabled: !selected,
      run: () => toggleBreakpoint(selected!),
    },
    {
      title: 'Continue to the selection',
      isDisabled: !selected || !isCurrent,
      run: () => resume(1, { uids: [selected!], lines: [] }),
    },
  ]);
  return null;
}
