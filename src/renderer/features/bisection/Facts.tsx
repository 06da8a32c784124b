import type { ReactNode } from 'react';
import type { Input } from '../../../core/exec';
import { describePlace } from '../../../core/exec/resources/input';
import { describeGap, GAP_TITLES, type Gap } from '../../../core/tools/equivalence/verdict/gap';
import type { Rewrite } from '../../../main/bisection/models';
import { CHANGE_SIGNS } from '../../widgets/code/Tokens';
import { ChangedExpression } from '../../widgets/decompiled/Expression';
import { Code } from '../../widgets/run/parts';
import { formatCount, plural } from '../../ui/format';

/** The reproducer has them all. */
const MAX_LISTED_VALUES = 200;

function Fact({ title, heading, children }: { title: string; heading: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section className="bisection-fact fill column" aria-label={title}>
      <div className="row">
        <h3 className="section-title">{title}</h3>
        {heading}
      </div>
      <div className="bisection-fact-body" role="group" aria-label={`${title} in full`} tabIndex={0}>
        {children}
      </div>
    </section>
  );
}

export function RewriteFact({ rewrite, address }: { rewrite: Rewrite; address: string }): ReactNode {
  const { step, firstStep, stepCount, rule, reason, expression, edits, omittedEdits, rules, before, after } = rewrite;
  const heading = (
    <>
      <strong className="truncate">{rule}</strong>
      <a href={address}>
        Step {formatCount(step)} of {formatCount(stepCount)}
      </a>
      {before !== undefined && after !== undefined && (
        <span>
          {formatCount(before)} before, {formatCount(after)} after
        </span>
      )}
    </>
  );
  return (
    <Fact title="The rewrite" heading={heading}>
      {firstStep < step && (
        <p>
          <strong>
            The cause may be in any step from {formatCount(firstStep)} to {formatCount(step)}
          </strong>{' '}
          ({rules.join(', ')}): between them the module cannot be judged. This is the last.
        </p>
      )}
      <p>{reason}</p>
      {expression && (
        <p>
          <ChangedExpression change={expression} />
        </p>
      )}
      <ul className="mono bisection-edits">
        {edits.map(({ change, tokens }, index) => (
          <li key={index} data-change={change}>
            <span role="img" aria-label={change}>
              {CHANGE_SIGNS[change]}
            </span>{' '}
            <Code tokens={tokens} />
          </li>
        ))}
      </ul>
      {omittedEdits > 0 && <p className="muted">And {plural(omittedEdits, 'more instruction')}.</p>}
    </Fact>
  );
}

export function GapsFact({ gaps }: { gaps: readonly Gap[] }): ReactNode {
  return (
    <Fact title="Without evidence" heading={null}>
      <ul className="mono bisection-edits">
        {gaps.map((gap, index) => (
          <li key={index}>
            <span className="muted">
              {gap.module === 'a' ? 'Before' : 'After'}, {GAP_TITLES[gap.kind]}:
            </span>{' '}
            {describeGap(gap)}
          </li>
        ))}
      </ul>
    </Fact>
  );
}

export function InputFact({ input: { entry, seed, invocations = 1, values = [] } }: { input: Input }): ReactNode {
  const omitted = values.length - MAX_LISTED_VALUES;
  const heading = (
    <span className="muted truncate">
      {entry}, seed {seed}, {plural(invocations, 'invocation')}
    </span>
  );
  return (
    <Fact title="The input" heading={heading}>
      {values.length === 0 && <p>The shader reads nothing on this run.</p>}
      <dl className="mono bisection-values">
        {values.slice(0, MAX_LISTED_VALUES).map((value, index) => (
          <div key={index} title={describePlace(value)}>
            <dt className="muted">
              {value.name ?? describePlace({ ...value, invocation: undefined })}
              {value.invocation !== undefined && ` (invocation ${value.invocation})`}
            </dt>
            <dd>{String(value.value)}</dd>
          </div>
        ))}
      </dl>
      {omitted > 0 && <p className="muted">And {formatCount(omitted)} more, which the reproducer has.</p>}
    </Fact>
  );
}
