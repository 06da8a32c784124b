import '../code/tokens.css';
import { Fragment, type ReactNode } from 'react';
import type { FollowedScalar } from '../../../core/exec/traces/trace';
import type { ValueRow } from '../../../core/tools/debugger/outcome';
import type { CodeToken } from '../../../core/session/models';
import { separatorAfter } from '../code/Tokens';
import { formatCount } from '../../ui/format';
import { useRun } from './run';

/** Highlighted code without links, which needs no session around it. */
export function Code({ tokens }: { tokens: readonly CodeToken[] }): ReactNode {
  return tokens.map(({ kind, text }, index) => (
    <Fragment key={index}>
      <span className={`token-${kind}`}>{text}</span>
      {separatorAfter(tokens, index)}
    </Fragment>
  ));
}

export function ScalarLink({ scalar: { text, flaw, from } }: { scalar: FollowedScalar }): ReactNode {
  const follow = useRun((state) => state.follow);
  if (!from) return <span data-flaw={flaw}>{text}</span>;
  return (
    <button
      type="button"
      className="scalar"
      data-flaw={flaw}
      title="Go back to what made it"
      onClick={() => follow(from)}
    >
      {text}
    </button>
  );
}

export function ValueTable({ label, rows }: { label: string; rows: readonly ValueRow[] }): ReactNode {
  const isOneOfMany = useRun(({ summary }) => summary?.invocations !== 1);
  if (rows.length === 0) return null;
  return (
    <table className="value-table" aria-label={label}>
      <tbody>
        {rows.map(({ name, note, invocation, scalars, omitted }, row) => {
          const notes = [note !== name && note, isOneOfMany && invocation !== undefined && `invocation ${invocation}`];
          return (
            <tr key={row}>
              <th scope="row" className="mono">
                {name}
              </th>
              <td className="mono">
                {scalars.length > 1 && '('}
                {scalars.map((scalar, index) => (
                  <Fragment key={index}>
                    {index > 0 && ', '}
                    <ScalarLink scalar={scalar} />
                  </Fragment>
                ))}
                {omitted && `, … ${formatCount(omitted)} more`}
                {scalars.length > 1 && ')'}
              </td>
              <td className="value-note">{notes.filter(Boolean).join(', ')}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="run-section column">
      <h2 className="section-title">{title}</h2>
      {children}
    </div>
  );
}
