import './pipeline.css';
import { FileCode, Play, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Progress } from '../../../main/toolchains/optimizer';
import { useSetup } from '../../platform/queries';
import { BUILT_IN, chooseOptimizer, flagsOf, useDraft } from '../../platform/runs/draft';
import { openShader, recording, startRun, useLauncher } from '../../platform/runs/launcher';
import { useWork } from '../../platform/work';
import { IconButton } from '../../ui/IconButton';
import { ErrorNotice, Note } from '../../ui/Notice';
import { StartButton } from '../../ui/StartButton';
import { ManageOptimizersButton, OptimizerSelect, TimeLimitField } from '../../widgets/OptimizerFields';
import { CompileStep } from './CompileStep';
import { PipelinePicker } from './PipelinePicker';

function showModal(dialog: HTMLDialogElement | null): void {
  dialog?.showModal();
  dialog?.querySelector<HTMLElement>('.primary')?.focus();
}

/** Asks what to run on a shader, and shows the run until its session opens. */
export function RunDialog(): ReactNode {
  const { shader, error, note } = useLauncher();
  const { status, progress, cancel } = useWork(recording);
  const isRunning = status === 'running';
  const { maxInputBytes } = useSetup();
  const draft = useDraft();
  if (!shader) return null;
  const flags = [...(shader.flags ?? flagsOf(draft))];
  const close = (): void => openShader(undefined);
  return (
    <dialog
      ref={showModal}
      className="popover modal run-dialog"
      aria-label="New session"
      closedby={isRunning ? 'none' : 'closerequest'}
      onClose={close}
    >
      <header className="row">
        <FileCode size={20} className="muted" />
        <div className="grow">
          <h2 className="truncate">{shader.name}</h2>
          <p className="muted truncate">{shader.origin}</p>
        </div>
        <IconButton icon={X} label="Close" disabled={isRunning} onClick={close} />
      </header>
      <div className="run-dialog-body fill column" inert={isRunning}>
        <div className="row run-optimizer">
          <OptimizerSelect label="Optimizer" value={draft.optimizer} onChange={chooseOptimizer} />
          <ManageOptimizersButton />
          {draft.optimizer !== BUILT_IN && (
            <TimeLimitField value={draft.timeLimit} onChange={(timeLimit) => useDraft.setState({ timeLimit })} />
          )}
        </div>
        <CompileStep shader={shader}>
          <PipelinePicker />
        </CompileStep>
      </div>
      {error && <ErrorNotice title="The run failed" message={error} />}
      {note && <Note>{note}</Note>}
      <footer className="row">
        {isRunning ? (
          <RunProgress progress={progress} isSource={Boolean(shader.compile)} />
        ) : (
          <span className="muted grow truncate" title={flags.join(' ')}>
            {flags.join(' ')}
          </span>
        )}
        <StartButton
          icon={Play}
          text="Run"
          kind="primary"
          isRunning={isRunning}
          onStart={() => void startRun(shader, flags, maxInputBytes)}
          onCancel={cancel}
        />
      </footer>
    </dialog>
  );
}

function RunProgress({ progress, isSource }: { progress: Progress | undefined; isSource: boolean }): ReactNode {
  return (
    <>
      <progress aria-label="Progress" value={progress?.pass} max={progress?.passCount} />
      <span className="muted grow truncate">
        {progress
          ? `Pass ${progress.pass} of ${progress.passCount}: ${progress.name}`
          : isSource
            ? 'Compiling'
            : 'Reading the module'}
      </span>
    </>
  );
}
