import { useQuery } from '@tanstack/react-query';
import { Eye, EyeOff, Play, X } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { DEFAULT_SEED } from '../../../core/exec/resources/input';
import { api, bodyOf } from '../../platform/client';
import { paramOf } from '../../platform/queries';
import { useWork } from '../../platform/work';
import { usePixelStore } from '../../session/pixel';
import { useSession } from '../../session/store';
import { Button } from '../../ui/Button';
import { IconButton } from '../../ui/IconButton';
import { EmptyState, ErrorNotice } from '../../ui/Notice';
import { Select } from '../../ui/Select';
import { RunPanel } from '../../widgets/run/RunPanel';
import { RunContext, START, useRun } from '../../widgets/run/run';
import { Inputs } from './Inputs';
import { NumberField } from './NumberField';
import { CarryNotes } from './SetupNotices';
import { useDebugging } from './debugging';

export function DebuggerView(): ReactNode {
  const { run, presence, restoring, restore } = useDebugging();
  const { status, error } = useWork(restoring);
  const select = useSession((state) => state.select);
  useEffect(() => {
    presence.setState(({ isOverlaid = true }) => ({ isShown: true, isOverlaid }));
    return () => presence.setState({ isShown: false });
  }, [presence]);
  if (error) {
    return (
      <>
        <ErrorNotice title="The saved inputs and breakpoints could not be loaded" message={error.message} />
        <EmptyState>
          <Button text="Try again" onClick={restore} />
        </EmptyState>
      </>
    );
  }
  if (status !== 'done') return <EmptyState>Loading the inputs and breakpoints</EmptyState>;
  return (
    <RunContext value={run}>
      <RunBar />
      <CarryNotes />
      <RunPanel onSelect={select} inputs={<Inputs />} />
    </RunContext>
  );
}

/** What to run. */
function RunBar(): ReactNode {
  const { presence } = useDebugging();
  const isOverlaid = useStore(presence, (state) => state.isOverlaid);
  const { wanted, summary, tracing, retarget, restart } = useRun((state) => state);
  const { error } = useWork(tracing);
  const picked = usePixelStore();
  const { sessionId, input, pixel, invocation = summary?.invocation ?? 0 } = wanted;
  const { data: entries = [] } = useQuery({
    queryKey: ['debugger', 'entries', sessionId],
    queryFn: () => bodyOf(api.debugger.entries[':id'][':pass'].$get({ param: paramOf({ sessionId, pass: 0 }) })),
  });
  const count = summary?.invocations;
  const isCustom = invocation > 0 || Object.values<unknown>(input).some((setting) => setting !== undefined);
  return (
    <div className="view-toolbar run-bar">
      <Button
        kind="primary"
        icon={Play}
        text="Run"
        title="Run from the start to the first breakpoint"
        onClick={restart}
      />
      {pixel && (
        <Button
          icon={X}
          text={`Pixel ${pixel.x}, ${pixel.y}${input.values?.length ? ', edited' : ''}`}
          title="Leave this pixel, and go back to your own input"
          onClick={() => picked.setState({ pixel: undefined })}
        />
      )}
      {!pixel && entries.length > 1 && (
        <Select
          label="Entry point"
          choices={entries.map(({ name, stage }) => [name, name.endsWith(`:${stage}`) ? name : `${name} (${stage})`])}
          value={input.entry ?? summary?.entry ?? entries[0].name}
          onChange={(entry) => retarget({ input: { seed: input.seed, entry }, invocation: 0 }, START)}
        />
      )}
      {!pixel && (
        <NumberField
          label="Seed"
          value={input.seed ?? summary?.seed ?? DEFAULT_SEED}
          min={0}
          max={2 ** 31 - 1}
          onChange={(seed) => retarget({ input: { ...input, seed } })}
        />
      )}
      {count !== undefined && count > 1 && (
        <NumberField
          label="Invocation"
          value={invocation}
          min={0}
          max={count - 1}
          onChange={(chosen) => retarget({ invocation: chosen })}
        >
          of {count}
        </NumberField>
      )}
      {error && isCustom && !pixel && (
        <Button text="Reset the input" onClick={() => retarget({ input: {}, invocation: 0 })} />
      )}
      <span className="grow" />
      <IconButton
        icon={isOverlaid ? Eye : EyeOff}
        label="Draw the run on the code and the CFG"
        aria-pressed={Boolean(isOverlaid)}
        onClick={() => presence.setState({ isOverlaid: !isOverlaid })}
      />
    </div>
  );
}
