import { useQuery } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import type { ReactNode, SubmitEvent } from 'react';
import { api } from '../../platform/client';
import type { ShownRun } from '../../platform/folder-runs';
import { useChosenGpu } from '../../platform/gpu';
import { BUILT_IN } from '../../platform/runs/draft';
import { optimizersQuery } from '../../platform/runs/optimizers';
import { Button } from '../../ui/Button';
import { FolderField } from '../../widgets/FolderField';
import { ManageOptimizersButton, OptimizerSelect, TimeLimitField } from '../../widgets/OptimizerFields';
import { GpuField } from '../../widgets/folder-runs/GpuField';
import { useSurveyForm, type SurveyForm as Fields } from './state';

export function SurveyForm({ shown }: { shown: ShownRun }): ReactNode {
  const form = useSurveyForm();
  const { data: optimizers, isPending } = useQuery(optimizersQuery);
  const other = optimizers?.find(({ path, build, isWaiting }) => (build ?? isWaiting) && path !== form.optimizer);
  const against = form.against || (other?.path ?? BUILT_IN);
  const chosenGpu = useChosenGpu();
  const gpu = form.gpu ?? chosenGpu ?? '';
  const set = (change: Partial<Fields>): void => void useSurveyForm.setState(change);
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    set({ against });
    const { folder, optimizer, flags, againstFlags, timeLimit } = form;
    const sides = {
      optimizer: { id: optimizer, flags },
      against: { id: against, flags: againstFlags.trim() || flags },
    };
    shown.start(() => api.surveys.$post({ json: { folder, timeLimit, gpu, ...sides } }));
  };
  return (
    <form className="survey-form" aria-label="What to survey" onSubmit={submit}>
      <div className="row">
        <FolderField label="Folder" value={form.folder} onChange={(folder) => set({ folder })} />
        <GpuField value={gpu} onChange={(next) => set({ gpu: next })} />
        <TimeLimitField value={form.timeLimit} onChange={(timeLimit) => set({ timeLimit })} />
        <Button
          type="submit"
          kind="primary"
          icon={Play}
          text="Survey"
          disabled={isPending || !form.folder.trim()}
          aria-disabled={shown.isBusy}
        />
      </div>
      <div className="row">
        <OptimizerSelect label="Optimizer" value={form.optimizer} onChange={(optimizer) => set({ optimizer })} />
        <FlagsField label="Flags" value={form.flags} placeholder="No passes" onChange={(flags) => set({ flags })} />
        <OptimizerSelect label="Baseline" value={against} onChange={(chosen) => set({ against: chosen })} />
        <FlagsField
          label="Flags of the baseline"
          value={form.againstFlags}
          placeholder="The same flags"
          onChange={(againstFlags) => set({ againstFlags })}
        />
        <ManageOptimizersButton />
      </div>
    </form>
  );
}

interface FlagsProps {
  readonly label: string;
  readonly value: string;
  readonly placeholder: string;
  readonly onChange: (flags: string) => void;
}

function FlagsField({ label, onChange, ...input }: FlagsProps): ReactNode {
  return (
    <input
      className="mono survey-flags"
      aria-label={label}
      title={label}
      spellCheck={false}
      onChange={({ target }) => onChange(target.value)}
      {...input}
    />
  );
}
