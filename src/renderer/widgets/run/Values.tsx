import { useState, type ReactNode } from 'react';
import type { StopView } from '../../../main/features/debugger/models';
import { bodyOf } from '../../platform/client';
import { Paged } from './Paged';
import { Code, Section, ValueTable } from './parts';
import { usePlaceName } from './place-names';
import { traces } from './requests';
import { useRun } from './run';

interface Props {
  readonly traceId: string;
  readonly stop: StopView;
  readonly onSelect?: (uid: number) => void;
}

/** The current instruction, the calls that led to it, and the variables of one of them. */
export function Values({ traceId, stop, onSelect }: Props): ReactNode {
  const isBySource = useRun(
    ({ isBySource, isDecompiled = false, summary }) => isDecompiled || (isBySource && summary?.hasLines),
  );
  const placeName = usePlaceName();
  const [chosen, setChosen] = useState<{ stop: StopView; frame: number }>();
  const frame = chosen?.stop === stop ? chosen.frame : 0;
  const { position, stack, values, tokens } = stop;
  const at = { position: String(position), frame: String(frame) };
  return (
    <>
      <ol className="call-stack" aria-label="Call stack">
        {stack.map(({ name, uid, source }, index) => (
          <li key={index}>
            <button
              type="button"
              aria-pressed={index === frame}
              title="Show its variables"
              onClick={() => {
                setChosen({ stop, frame: index });
                onSelect?.(uid);
              }}
            >
              <code>{name}</code>
              {source && <span className="muted"> {placeName(source)}</span>}
            </button>
          </li>
        ))}
      </ol>
      {!isBySource && (
        <Section title="Instruction">
          <code className="run-instruction">
            <Code tokens={tokens} />
          </code>
          <ValueTable label="Values of the instruction" rows={values} />
        </Section>
      )}
      <Paged
        title="Variables"
        source={[traceId, at]}
        load={(query) => bodyOf(traces.variables.$get({ param: { traceId }, query: { ...query, ...at } }))}
        whenEmpty="None has been read or written yet."
      >
        {(rows) => <ValueTable label="Variables" rows={rows} />}
      </Paged>
    </>
  );
}
