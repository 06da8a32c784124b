import { Fragment, type ReactNode } from 'react';
import type { OriginView } from '../../../main/features/debugger/models';
import { plural } from '../../ui/format';
import { Code, ScalarLink, Section, ValueTable } from './parts';
import { usePlaceName } from './place-names';
import { useRun } from './run';

function Conclusion({ origin: { links, ending, cause } }: { origin: OriginView }): ReactNode {
  const { text, flaw, tokens, source } = links[links.length - 1];
  const placeName = usePlaceName();
  const value = <code data-flaw={flaw}>{text}</code>;
  const place = (
    <>
      <code>
        <Code tokens={tokens} />
      </code>
      {source && ` at ${placeName(source)}`}
    </>
  );
  switch (ending.kind) {
    case 'computed':
      return (
        <p>
          {value} was first made by {place}
          {cause && `: ${cause}`}.
        </p>
      );
    case 'constant':
      return (
        <p>
          {value} comes from the constant <code>{ending.name}</code>, through {place}.
        </p>
      );
    case 'input':
      return (
        <p>
          {value} is what <code>{ending.name}</code> held before the run. It was read by {place}.
        </p>
      );
    case 'unwritten':
      return (
        <p>
          <code>{ending.name}</code> was read before it was written, by {place}.
        </p>
      );
    case 'written':
    case 'peers':
      return (
        <>
          <p>
            {ending.kind === 'written'
              ? 'Another invocation wrote what was read by '
              : 'Several invocations gave operands to '}
            {place}. Follow it further:
          </p>
          <ul>
            {ending.next.map((scalar, index) => (
              <li key={index}>
                <code>
                  <ScalarLink scalar={scalar} />
                </code>{' '}
                in invocation {scalar.from?.invocation}
              </li>
            ))}
          </ul>
        </>
      );
  }
}

/** The trail from a value back to where it began. */
export function Origin({ origin }: { origin: OriginView }): ReactNode {
  const go = useRun((state) => state.go);
  const placeName = usePlaceName();
  const current = useRun(({ stop }) => stop?.position);
  const { links, omitted, gap, operands } = origin;
  return (
    <>
      <div className="run-section column" role="status" aria-label="Origin">
        <Conclusion origin={origin} />
      </div>
      <ValueTable label="Operands at the origin" rows={operands} />
      <Section title="Trail, latest first">
        <ol aria-label="Trail">
          {links.map(({ position, tokens, text, flaw, source }, index) => (
            <Fragment key={index}>
              {index === gap && omitted > 0 && <li className="muted">⋯ {plural(omitted, 'more instruction')}</li>}
              <li>
                <button
                  type="button"
                  className="row trail-link"
                  aria-current={position === current ? 'step' : undefined}
                  onClick={() => go({ to: 'position', position })}
                >
                  <code className="grow truncate">
                    <Code tokens={tokens} />
                  </code>
                  <code data-flaw={flaw}>{text}</code>
                  {source && <span className="value-note">{placeName(source)}</span>}
                </button>
              </li>
            </Fragment>
          ))}
        </ol>
      </Section>
    </>
  );
}
