import { useMutation, useQuery } from '@tanstack/react-query';
import { Square, X } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import type { ShrinkRun } from '../../../main/features/reduce/runs';
import { api, bodyOf } from '../../platform/client';
import { sessionAddress } from '../../platform/route';
import { Button } from '../../ui/Button';
import { useCommands } from '../../ui/commands';
import { asSentence, formatCount, plural } from '../../ui/format';
import { ErrorNotice } from '../../ui/Notice';
import { NamedTopBar } from '../../widgets/TopBar';
import { SizePlot } from './SizePlot';

const POLL_MILLISECONDS = 250;

const runs = api.reductions[':id'];

function isActive(run: ShrinkRun | undefined): boolean {
  return run?.status === 'running' || run?.status === 'stopping';
}

function titleOf({ status, points }: ShrinkRun): string {
  if (status === 'no-fault') return 'There is nothing to shrink';
  if (status === 'failed') return 'The shrinking failed';
  const last = points.at(-1);
  if (!last) return 'Looking for the fault';
  return `From ${plural(points[0].instructions, 'instruction')} to ${formatCount(last.instructions)}`;
}

/** The run goes on when the screen is left. When it ends, its session takes the screen's place. */
export function ShrinkScreen({ ids: [id] }: { ids: readonly number[] }): ReactNode {
  const param = { id: String(id) };
  const { data: run, error } = useQuery<ShrinkRun>({
    queryKey: ['reduction', id],
    queryFn: () => bodyOf(runs.$get({ param })),
    refetchInterval: ({ state }) => !state.error && isActive(state.data) && POLL_MILLISECONDS,
    gcTime: 0,
  });
  const stopping = useMutation({ mutationFn: () => bodyOf(runs.stop.$post({ param })) });
  const stop = {
    title: 'Stop, and keep the best module',
    isDisabled: run?.status !== 'running',
    run: () => stopping.mutate(),
  };
  useCommands('Shrink', [stop]);
  const sessionId = run?.sessionId;
  useEffect(() => {
    if (sessionId !== undefined) location.replace(sessionAddress(sessionId));
  }, [sessionId]);
  return (
    <>
      <NamedTopBar name="Shrink" />
      <main className="shrink fill column">
        {error && <ErrorNotice title="The shrinking cannot be followed" message={error.message} />}
        {run && (
          <>
            <div className="shrink-heading row">
              <div className="grow">
                <h2>{titleOf(run)}</h2>
                <p className="muted" role={isActive(run) ? undefined : 'status'}>
                  {asSentence(run.text)}
                </p>
              </div>
              <a className="button" href={sessionAddress(run.from)}>
                Back to the session
              </a>
              {run.status === 'running' && (
                <Button
                  kind="primary"
                  icon={Square}
                  text="Stop"
                  title={stop.title}
                  disabled={stopping.isPending}
                  onClick={stop.run}
                />
              )}
              {run.status === 'stopping' && (
                <Button icon={X} text="Discard" title="End it now, without a session" onClick={stop.run} />
              )}
            </div>
            {(isActive(run) || run.points.length > 0) && <SizePlot points={run.points} seconds={run.seconds} />}
          </>
        )}
      </main>
    </>
  );
}
