import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useMemo, useRef, useState, type ReactNode } from 'react';
import type { StopView, TraceTarget } from '../../../main/features/debugger/models';
import { bodyOf } from '../../platform/client';
import { ErrorNotice } from '../../ui/Notice';
import { Select } from '../../ui/Select';
import { useCommands } from '../../ui/commands';
import { SourceText, type Annotation } from '../source/SourceText';
import { costsQuery, outlineQuery, textQuery } from '../source/queries';
import { formatTimes } from './progress';
import { traces } from './requests';
import { isSameLine, useRun } from './run';

interface SourceListingProps {
  readonly target: TraceTarget;
  readonly stop: StopView;
}

/** The source around the current line. A line that has code can take a breakpoint. */
export function SourceListing({ target: { sessionId, pass, step }, stop }: SourceListingProps): ReactNode {
  const lines = useRun((state) => state.breakpoints.lines);
  const toggleLine = useRun((state) => state.toggleLine);
  const traceId = useRun(({ summary }) => summary?.traceId) ?? '';
  const [picked, setPicked] = useState<{ stop: StopView; file: number }>();
  const outline = useQuery(outlineQuery(sessionId));
  const source = stop.source ?? stop.stack.find((frame) => frame.source)?.source;
  const file = picked?.stop === stop ? picked.file : (source?.file ?? outline.data?.mainFile ?? 0);
  const text = useQuery(textQuery(sessionId, file));
  const costs = useQuery(costsQuery({ sessionId, pass, step }, file));
  const linesWithCode =
    costs.data?.file === file ? costs.data.lines.flatMap(({ line, now }) => (now > 0 ? line : [])) : [];
  const query = { position: String(stop.position), file: String(file) };
  const counts = useQuery({
    queryKey: ['debugger', 'lines', traceId, query],
    queryFn: async () => new Map(await bodyOf(traces.lines.$get({ param: { traceId }, query }))),
    placeholderData: keepPreviousData,
  });
  const current = useMemo(() => (source?.file === file ? { line: source.line } : undefined), [source, file]);

  const area = useRef<HTMLDivElement>(null);
  const toggleCurrent = (): void => source && toggleLine(source);
  useCommands(
    'Debugger source',
    [{ title: 'Set or clear a breakpoint on the current line', keys: ['F9', '*'], run: toggleCurrent }],
    area,
  );

  const annotate = (line: number): Annotation => {
    const isSet = lines.some((other) => isSameLine(other, { file, line }));
    const count = counts.data?.get(line);
    const mark = (
      <button
        type="button"
        className="line-breakpoint"
        aria-label={`Breakpoint on line ${line}`}
        aria-pressed={isSet}
        onClick={() => toggleLine({ file, line })}
      />
    );
    return {
      gutter: linesWithCode.includes(line) || isSet ? mark : <span className="line-breakpoint" />,
      remark: count && <span>{formatTimes(count)}</span>,
    };
  };
  const error = outline.error ?? text.error ?? costs.error ?? counts.error;
  const files = outline.data?.files.map(({ name }, index) => [index, name] as const) ?? [];
  return (
    <div ref={area} className="source-frame fill column run-source">
      {error && <ErrorNotice title="The source could not be loaded" message={error.message} />}
      {files.length > 1 && (
        <Select
          label="File"
          choices={files}
          value={file}
          onChange={(chosen = file) => setPicked({ stop, file: chosen })}
        />
      )}
      {outline.data && text.data && (
        <SourceText
          key={file}
          file={text.data}
          syntax={outline.data.syntax}
          annotatedLines={linesWithCode}
          annotate={annotate}
          current={current}
          aria-label="Source being run"
        />
      )}
    </div>
  );
}
