import { CircleAlert, CircleQuestionMark, Download, Hourglass, ShieldCheck, X, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { describePlace, inputToJson } from '../../../core/exec/resources/input';
import type { ProvedVerdict } from '../../../core/tools/prove/verify';
import type { ProofEvent } from '../../../main/features/proof/routes';
import { api } from '../../platform/client';
import { paramOf, type Moment } from '../../platform/queries';
import { save } from '../../platform/save';
import { follow, useWork, Work } from '../../platform/work';
import { useIsPair, useSession } from '../../session/store';
import { Button } from '../../ui/Button';
import { useCommands } from '../../ui/commands';
import { plural } from '../../ui/format';
import { IconButton } from '../../ui/IconButton';

const MAX_LISTED_VALUES = 8;

/** It goes on, and its answer stays, while the user looks at other moments. */
const proving = new Work<unknown, ProvedVerdict>();
const useSubject = create<{ moment?: Moment }>(() => ({}));

function prove(moment: Moment): void {
  proving.cancel();
  useSubject.setState({ moment });
  void proving.start(
    async (task) =>
      (await follow<ProofEvent>(api.proof[':id'][':pass'].$post({ param: paramOf(moment) }), task)).verdict,
  );
}

function dismiss(): void {
  proving.cancel();
  useSubject.setState({ moment: undefined });
}

export function ProveButton(): ReactNode {
  const moment = useSession((state) => state.moment);
  const isPair = useIsPair();
  return !isPair && moment.pass > 0 && <ButtonFor moment={moment} />;
}

function ButtonFor({ moment }: { moment: Moment }): ReactNode {
  const title = `Prove this ${moment.step === undefined ? 'pass' : 'step'}`;
  const run = (): void => prove(moment);
  useCommands('Replay', [{ title, run }]);
  return <IconButton icon={ShieldCheck} label={title} onClick={run} />;
}

export function ProofNotice(): ReactNode {
  const { moment } = useSubject();
  const sessionId = useSession((state) => state.session.id);
  const { result, error } = useWork(proving);
  if (moment?.sessionId !== sessionId) return null;
  const subject = `${moment.step === undefined ? '' : `step ${moment.step} of `}pass ${moment.pass}`;
  if (error)
    return (
      <Notice icon={CircleAlert} title={`Could not try to prove ${subject}`} isError>
        {error.message}
      </Notice>
    );
  if (!result)
    return (
      <Notice icon={Hourglass} title={`Proving ${subject}…`}>
        The modules before and after it are run, and then put to the solver.
      </Notice>
    );
  const { proof, inputs, tried } = result;
  if (proof.status === 'proved')
    return (
      <Notice icon={ShieldCheck} title={`Proved: ${subject} keeps the behaviour for every input`}>
        Assuming that {proof.assumes.join('; ')}.
      </Notice>
    );
  if (result.verdict !== 'differs')
    return (
      <Notice icon={CircleQuestionMark} title={`Not decided: ${subject}`}>
        There is {result.verdict === 'inconclusive' && result.reason}. The runs agreed on {inputs} of{' '}
        {plural(tried, 'input')}.
      </Notice>
    );
  const { input, difference } = result;
  const values = input.values ?? [];
  const listed = values
    .slice(0, MAX_LISTED_VALUES)
    .map((value) => `${value.name ?? describePlace(value)} = ${String(value.value)}`);
  const saving = (
    <Button icon={Download} text="Save the input" onClick={() => save(inputToJson(input), 'input.json')} />
  );
  return (
    <Notice icon={CircleAlert} title={`Refuted: ${subject} changes ${difference.output}`} action={saving} isError>
      Before: {difference.a.value}. After: {difference.b.value}.
      <div className="mono">
        {listed.join(', ')}
        {values.length > listed.length && ', …'}
      </div>
    </Notice>
  );
}

interface NoticeProps {
  readonly icon: LucideIcon;
  readonly title: string;
  readonly isError?: boolean;
  readonly action?: ReactNode;
  readonly children: ReactNode;
}

function Notice({ icon: Icon, title, isError, action, children }: NoticeProps): ReactNode {
  return (
    <section className={`notice proof${isError ? ' error' : ''}`} role="status" aria-label="Proof">
      <Icon size={16} />
      <div className="grow">
        <strong>{title}</strong>
        <div>{children}</div>
      </div>
      {action}
      <IconButton icon={X} label={proving.isRunning ? 'Stop the proof' : 'Close the proof'} onClick={dismiss} />
    </section>
  );
}
