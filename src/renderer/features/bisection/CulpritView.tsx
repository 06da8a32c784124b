import { useMutation } from '@tanstack/react-query';
import { CircleX, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { driverMetricOf } from '../../../core/tools/gpu/driver-metrics';
import type { Culprit, FaultKind, GpuSearch } from '../../../main/bisection/models';
import type { Session } from '../../../main/store/history/session';
import { blobOf } from '../../platform/client';
import { sessionAddress } from '../../platform/route';
import { save } from '../../platform/save';
import { Button } from '../../ui/Button';
import { ErrorNotice } from '../../ui/Notice';
import { useCommands } from '../../ui/commands';
import { asSentence } from '../../ui/format';
import { ShrinkButton } from '../../widgets/ShrinkButton';
import { InputFact, RewriteFact } from './Facts';
import { SideBySide } from './SideBySide';
import { Notes, Verdict } from './Verdict';
import { bisections, type Subject } from './search';

const DEEDS: Readonly<Record<FaultKind, string>> = {
  crash: 'fails',
  invalid: 'makes the module invalid',
  behaviour: 'changes what the shader does',
  test: 'makes the test fail',
  gpu: 'makes the figure worse',
  picture: 'changes the picture',
};

interface Props {
  readonly session: Session;
  readonly culprit: Culprit;
  readonly gpu: GpuSearch | undefined;
  readonly by: Subject['by'];
  readonly notes: readonly string[];
}

export function CulpritView({ session: { id, passCount }, culprit, gpu, by, notes }: Props): ReactNode {
  const { pass, passNumber, flag, kind, message, uid = 0, rewrite, input, difference } = culprit;
  const request = { param: { id: String(id) }, query: { gpu: gpu?.target, metric: gpu?.metric, by } };
  const saving = useMutation({
    mutationFn: async () => save(await blobOf(bisections.reproducer.$get(request)), `reproducer-${pass}.zip`),
  });
  useCommands('Bisection', [{ title: 'Save the reproducer', keys: ['Mod+S'], run: () => saving.mutate() }]);
  const hasRun = input !== undefined && difference?.kind !== 'interface';
  return (
    <>
      <Verdict
        verdict="broken"
        icon={CircleX}
        title={
          <>
            Pass {passNumber}, <code>{flag}</code>, {DEEDS[kind]}
          </>
        }
        message={gpu ? asSentence(message) : <code>{message}</code>}
      >
        <a
          className="button"
          href={sessionAddress(id, Math.min(passNumber, passCount), uid) + (by ? '?view=picture' : '')}
        >
          {passNumber > passCount ? 'Show what it was given' : 'Show the pass'}
        </a>
        <ShrinkButton
          subject={{
            session: id,
            ...(gpu ? { metric: driverMetricOf(gpu.metric), gpu: gpu.target } : { suspect: { passNumber, input } }),
          }}
        />
        <Button kind="primary" icon={Download} text="Save the reproducer" onClick={() => saving.mutate()} />
      </Verdict>
      {saving.error && <ErrorNotice title="The reproducer could not be saved" message={saving.error.message} />}
      <Notes notes={notes} />
      {(rewrite ?? hasRun) && (
        <div className="bisection-facts">
          {rewrite && <RewriteFact rewrite={rewrite} address={sessionAddress(id, passNumber, 0, rewrite.step)} />}
          {hasRun && <InputFact input={input} />}
        </div>
      )}
      {hasRun && <SideBySide sessionId={id} culprit={culprit} input={input} />}
    </>
  );
}
