import '../source/source.css';
import './decompiled-text.css';
import { useQuery } from '@tanstack/react-query';
import { memo, type ReactNode } from 'react';
import type { ExpressionChange } from '../../../main/sessions/decompiled/models';
import { viewQuery, type Moment } from '../../platform/queries';
import { highlighter } from '../source/highlight';
import { decompiled } from './queries';

const Glsl = memo(function Glsl({ text }: { text: string }): ReactNode {
  return highlighter(
    [text],
    'glsl',
  )(0)?.map((span, index) => (
    <span key={index} data-syntax={span.kind}>
      {span.text}
    </span>
  ));
});

/** What a step did, as in `a * s + b * s → (a + b) * s`. */
export function ChangedExpression({ change: { before, after } }: { change: ExpressionChange }): ReactNode {
  return (
    <code className="expression">
      {before !== undefined && (
        <>
          <Glsl text={before} />
          <span className="expression-arrow"> → </span>
        </>
      )}
      {after === undefined ? <span className="muted">removed</span> : <Glsl text={after} />}
    </code>
  );
}

/** An instruction in GLSL, if it has an expression. */
export function Expression({ moment, uid }: { moment: Moment; uid: number }): ReactNode {
  const { data } = useQuery(viewQuery('expression', decompiled.expression, moment, { uid: String(uid) }));
  return data?.text && <ChangedExpression change={{ after: data.text }} />;
}
