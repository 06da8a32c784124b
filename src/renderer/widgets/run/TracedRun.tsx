import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { Destination, TraceTarget } from '../../../main/features/debugger/models';
import { useCommands } from '../../ui/commands';
import { steppingCommands } from './Controls';
import { createRunStore, RunContext, START } from './run';
import { RunPanel } from './RunPanel';

interface Props {
  /** Names it for assistive technology, and in the list of commands. */
  readonly label: string;
  readonly target: TraceTarget;
  /** Where it stands at first, and again whenever this or `target` changes in content. */
  readonly start?: Destination;
}

/** A debugger on one run that needs no session around it, so several can stand side by side. It fills a flex box. */
export function TracedRun({ label, target, start = START }: Props): ReactNode {
  const [store] = useState(() => createRunStore(target));
  const area = useRef<HTMLElement>(null);
  const isDisabled = useStore(store, ({ stop }) => !stop);
  useCommands(`Debugger: ${label}`, steppingCommands(store, isDisabled), area);

  const trace = useEffectEvent(() => store.getState().retarget({ step: undefined, ...target }, start));
  const content = JSON.stringify([target, start]);
  useEffect(() => {
    trace();
    return store.getState().cancel;
  }, [store, content]);
  return (
    <section ref={area} className="run-panel fill column" aria-label={label}>
      <RunContext value={store}>
        <RunPanel />
      </RunContext>
    </section>
  );
}
