import './bisection.css';
import { useQuery } from '@tanstack/react-query';
import { CircleCheck, CircleQuestionMark, RotateCw } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { GPU_METRICS } from '../../../core/tools/gpu/metrics';
import type { Bisection, BisectProgress } from '../../../main/bisection/models';
import type { Session } from '../../../main/store/history/session';
import { loadSession, sessionTitle } from '../../platform/queries';
import { navigate, sessionAddress, useRoute } from '../../platform/route';
import { optimizerTitle } from '../../platform/runs/optimizers';
import { useWork } from '../../platform/work';
import { ErrorNotice } from '../../ui/Notice';
import { Select } from '../../ui/Select';
import { StartButton } from '../../ui/StartButton';
import { useCommands } from '../../ui/commands';
import { asSentence } from '../../ui/format';
import { TopBar } from '../../widgets/TopBar';
import { CulpritView } from './CulpritView';
import { GapsFact } from './Facts';
import { PassFigures, SubjectChoice } from './Figures';
import { Notes, Verdict } from './Verdict';
import { searchOf, type Subject } from './search';

export function BisectionScreen({ ids: [sessionId] }: { ids: readonly number[] }): ReactNode {
  const { data: session, error } = useQuery<Session>({
    queryKey: ['bisected-session', sessionId],
    queryFn: () => loadSession(sessionId),
    gcTime: 0,
  });
  const { options } = useRoute();
  const gpu = options.get('gpu') ?? undefined;
  const { name: metric } = GPU_METRICS.find(({ name }) => name === options.get('metric')) ?? GPU_METRICS[0];
  const by = gpu === undefined && options.get('by') === 'picture' ? 'picture' : undefined;
  const title = gpu === undefined ? 'Find the breaking pass' : 'Find the costly pass';
  return (
    <>
      <title>{`${title} – SpirScope`}</title>
      <TopBar>
        {session && (
          <>
            <span className="crumb">/</span>
            <a className="session-name truncate bisected-session" href={sessionAddress(sessionId)}>
              {sessionTitle(session)}
            </a>
            <span className="chip">{optimizerTitle(session.optimizer)}</span>
            {session.flags.length > 0 && <span className="chip truncate session-flags">{session.flags.join(' ')}</span>}
          </>
        )}
        <span className="crumb">/</span>
        <h1 className="session-name truncate">{title}</h1>
      </TopBar>
      <main className="bisection fill column">
        {error && <ErrorNotice title="The session could not be opened" message={error.message} />}
        {gpu !== undefined && <SubjectChoice sessionId={sessionId} gpu={gpu} metric={metric} />}
        {gpu === undefined && <JudgeChoice sessionId={sessionId} by={by} />}
        {session && <Outcome key={sessionId} session={session} gpu={gpu} metric={metric} by={by} />}
      </main>
    </>
  );
}

function JudgeChoice({ sessionId, by }: { sessionId: number } & Pick<Subject, 'by'>): ReactNode {
  return (
    <label className="row bisection-subject">
      Judge by
      <Select
        none="Validity, and outputs on generated inputs"
        choices={[['picture', "The picture of the session's scene"]]}
        value={by}
        onChange={(next) => navigate(`#/bisection/${sessionId}${next ? `?by=${next}` : ''}`)}
      />
    </label>
  );
}

/** The search starts at once, and leaving the screen cancels it. */
function Outcome({ session, gpu, metric, by }: { session: Session } & Subject): ReactNode {
  const search = useWork(useMemo(() => searchOf(session.id, { gpu, metric, by }), [session.id, gpu, metric, by]));
  const { status, result: bisection, error, start, cancel } = search;
  const isSearching = status === 'idle' || status === 'running';
  const progress = isSearching ? (search.progress ?? { text: 'Reading the session' }) : undefined;
  const restart = (): void => void start(searchOf(session.id, { gpu, metric, by }, { isAnew: true }));
  useCommands('Bisection', [
    { title: 'Cancel the search', keys: ['Escape'], isDisabled: !progress, run: cancel },
    { title: 'Search again', isDisabled: Boolean(progress), run: restart },
  ]);
  const sought = gpu === undefined ? 'the breaking pass' : 'the costly pass';
  if (!bisection)
    return <Waiting sought={sought} progress={progress} error={error} onStart={restart} onCancel={cancel} />;
  return (
    <>
      {bisection.verdict === 'broken' ? (
        <CulpritView
          session={session}
          culprit={bisection.culprit}
          gpu={bisection.gpu}
          by={by}
          notes={bisection.notes}
        />
      ) : (
        <NoCulprit session={session} bisection={bisection} />
      )}
      {bisection.gpu && <PassFigures sessionId={session.id} gpu={bisection.gpu} />}
    </>
  );
}

interface WaitingProps {
  readonly sought: string;
  readonly progress: BisectProgress | undefined;
  readonly error: Error | undefined;
  readonly onStart: () => void;
  readonly onCancel: () => void;
}

function Waiting({ sought, progress, error, ...actions }: WaitingProps): ReactNode {
  return (
    <>
      {error && <ErrorNotice title="The search failed" message={error.message} />}
      <div className="bisection-waiting">
        <h2 role="status">{progress ? `Looking for ${sought}` : error ? 'No answer' : 'Cancelled'}</h2>
        {progress && <progress aria-label="Progress" value={progress.share} />}
        {progress && <p className="muted truncate">{progress.text}</p>}
        <StartButton icon={RotateCw} text="Search again" isRunning={Boolean(progress)} {...actions} />
      </div>
    </>
  );
}

function NoCulprit({
  session,
  bisection,
}: {
  session: Session;
  bisection: Exclude<Bisection, { verdict: 'broken' }>;
}): ReactNode {
  const { verdict, reason, notes, gpu } = bisection;
  const allClear = gpu ? 'The output is not worse than the input' : 'No pass was seen to break the shader';
  const isCleared = verdict === 'cleared';
  const { suspect, gaps } = bisection.verdict === 'inconclusive' ? bisection : {};
  return (
    <>
      <Verdict
        verdict={verdict}
        icon={isCleared ? CircleCheck : CircleQuestionMark}
        title={isCleared ? allClear : 'Inconclusive'}
        message={asSentence(reason)}
      >
        <a className="button" href={sessionAddress(session.id, Math.min(suspect?.passNumber ?? 0, session.passCount))}>
          {suspect ? `Show the suspect: pass ${suspect.passNumber}, ${suspect.flag}` : 'Back to the session'}
        </a>
      </Verdict>
      <Notes notes={notes} />
      {gaps && (
        <div className="bisection-facts">
          <GapsFact gaps={gaps} />
        </div>
      )}
      {!gpu && (
        <p className="bisection-advice muted">
          {isCleared && 'This is a test, not a proof. '}
          If the shader still goes wrong on your GPU, let your own check judge each pass:{' '}
          <code>spirscope bisect FLAGS IN --test COMMAND</code>
        </p>
      )}
    </>
  );
}
