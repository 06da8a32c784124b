import './pipeline.css';
import { FileCode, Play, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Progress } from '../../../main/toolchains/optimizer';
import { useSetup } from '../../platform/queries';
import { IconButton } from '../../ui/IconButton';
import { ErrorNotice, Note } from '../../ui/Notice';
import { CompileStep } from './CompileStep';
import { BUILT_IN, chooseOptimizer, flagsOf, useDraft } from '../../platform/runs/draft';
import { openShader, startRun, useLauncher } from '../../platform/runs/launcher';
import { ManageOptimizersButton, OptimizerSelect, TimeLimitField } from '../../widgets/OptimizerFields';
import { PipelinePicker } from './PipelinePicker';

function showModal(dialog: HTMLDialogElement | null): void {
  dialog?.showModal();
  dialog?.querySelector<HTMLElement>('.primary')?.focus();
}

/** Asks what to run on a shader, and shows the run until its session opens. */
export function RunDialog(): ReactNode {
  const { shader, run, error, note } = useLauncher();
  const { maxInputBytes } = useSetup();
  const draft = useDraft();
  if (!shader) return null;
  const flags = [...(shader.flags ?? flagsOf(draft))];
  const close = (): void => openShader(undefined);
  return (
    <dialog
      ref={showModal}
      className="popover run-dialog"
      aria-label="New session"
      closedby={run ? 'none' : 'closerequest'}
      onClose={close}
    >
      <header className="row">
        <FileCode size={20} className="muted" />
        <div className="grow">
          <h2 className="truncate">{shader.name}</h2>
          <p className="muted truncate">{shader.origin}</p>
        </div>
        <IconButton icon={X} label="Close" disabled={Boolean(run)} onClick={close} />
      </header>
      <div className="run-dialog-body" inert={Boolean(run)}>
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
        {run ? (
          <RunProgress progress={run.progress} isSource={Boolean(shader.compile)} />
        ) : (
          <span className="muted grow truncate" title={flags.join(' ')}>
            {flags.join(' ')}
          </span>
        )}
        {/* One button for both, so that it keeps the focus. The second click of a double click must not cancel. */}
        <button
          type="button"
          className={run ? 'button' : 'button primary'}
          onClick={({ detail }) => {
            if (detail > 1) return;
            if (run) run.cancel();
            else void startRun(shader, flags, maxInputBytes);
          }}
        >
          {run ? <X size={14} /> : <Play size={13} />}
          {run ? 'Cancel' : 'Run'}
        </button>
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
