import { useQuery } from '@tanstack/react-query';
import { Check, TriangleAlert } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { Line } from '../../../core/session/models';
import { viewQuery, views, type Moment } from '../../platform/queries';
import { useIsSettled } from '../../session/settled';
import { useSession } from '../../session/store';
import { EmptyState } from '../../ui/Notice';
import { plural } from '../../ui/format';
import { Reason, RuleName } from '../../widgets/code/Reason';
import { CHANGE_SIGNS, Tokens } from '../../widgets/code/Tokens';
import { ChangedExpression } from '../../widgets/decompiled/Expression';
import { stepChangesQuery } from '../../widgets/decompiled/queries';
import { RuleLine } from './RuleLine';

/** The shown step: why it was made, and each instruction before and after it. */
export function StepDetail(): ReactNode {
  const moment = useSession((state) => state.moment);
  const view = useSession((state) => state.stepView);
  if (!view) {
    return (
      <EmptyState>
        The views show the whole pass. Choose a step, or press <kbd>.</kbd> for the first.
      </EmptyState>
    );
  }
  const { rowCount, counts } = view.overview;
  const hiddenCount = rowCount - counts.same - view.changes.length;
  return (
    <section className="step-detail fill column" aria-label="Step" data-step={view.step}>
      <header>
        <RuleName {...view} />
        <p aria-live="polite">
          <Reason sentence={view.reason} />
        </p>
        {view.ruleLine && <RuleLine line={view.ruleLine} proof={view.ruleProof} />}
      </header>
      <div className="step-changes mono" role="group" aria-label="Before and after" tabIndex={0}>
        {view.changes.map((line) => (
          <Fragment key={line.uid}>
            {line.change === 'changed' && <Side line={line} side="old" />}
            <Side line={line} side={line.change === 'changed' ? 'new' : undefined} />
          </Fragment>
        ))}
        {hiddenCount > 0 && <p className="figure">and {plural(hiddenCount, 'more instruction')}</p>}
        {view.changes.length === 0 && <p className="figure">Its edits leave every instruction as it was.</p>}
        {/* It comes later than the rest, and there it moves nothing. */}
        <StepExpression moment={moment} step={view.step} />
      </div>
      <Validity moment={moment} />
    </section>
  );
}

function StepExpression({ moment, step }: { moment: Moment; step: number }): ReactNode {
  const { data } = useQuery({ ...stepChangesQuery(moment, step), enabled: useIsSettled('step-changes', moment) });
  return (
    data && (
      <p className="step-expression">
        <ChangedExpression change={data} />
      </p>
    )
  );
}

function Side({ line, side }: { line: Line; side?: 'old' | 'new' }): ReactNode {
  const select = useSession((state) => state.select);
  const change = side ? (side === 'old' ? 'removed' : 'added') : line.change;
  return (
    <div data-change={change} onClick={() => select(line.uid)}>
      <span className="code-sign">{CHANGE_SIGNS[change]}</span>
      <Tokens tokens={line.tokens.filter(({ edit }) => !edit || edit === side)} />
    </div>
  );
}

function Validity({ moment }: { moment: Moment }): ReactNode {
  const { data: problem, error } = useQuery({
    ...viewQuery('problem', views.problem, moment, {}),
    enabled: useIsSettled('problem', moment),
  });
  return (
    <div className="validity" role="status" aria-label="Validity" data-invalid={problem ? true : undefined}>
      {problem ? (
        <>
          <TriangleAlert size={13} />
          <span>
            <strong>Not valid at this step:</strong> <Reason sentence={problem} />
          </span>
        </>
      ) : problem === null ? (
        <>
          <Check size={13} />
          The built-in checks find no fault at this step
        </>
      ) : (
        (error?.message ?? 'Verifying…')
      )}
    </div>
  );
}
