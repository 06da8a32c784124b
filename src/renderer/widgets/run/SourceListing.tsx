import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useMemo, useRef, useState, type ReactNode } from 'react';
import type { StopView, TraceTarget } from '../../../main/features/debugger/models';
import { bodyOf } from '../../platform/client';
import { ErrorNotice } from '../../ui/Notice';
import { Select } from '../../ui/Select';
import { useCommands } from '../../ui/commands';
import { SourceText, type Annotation } from '../source/SourceText';
import { shortNames } from '../source/file-names';
import { outlineQuery, textQuery } from '../source/queries';
import { formatTimes } from './progress';
import { traces } from './requests';
import { isSameLine, useRun, useRunStore } from './run';

interface SourceListingProps {
  readonly target: TraceTarget;
  readonly stop: StopView;
  /** Then its keys work wherever the focus is. */
  readonly isOnlyRun: boolean;
}

/** The source around the current line. A line that has code can take a breakpoint. */
export function SourceListing({ target: { sessionId }, stop, isOnlyRun }: SourceListingProps): ReactNode {
  const { lines, uids } = useRun((state) => state.breakpoints);
  const { toggleLine, toggleBreakpoint } = useRunStore().getState();
  const traceId = useRun(({ summary }) => summary?.traceId) ?? '';
  const [picked, setPicked] = useState<{ stop: StopView; file: number }>();
  const outline = useQuery(outlineQuery(sessionId));
  const source = stop.source ?? stop.stack.find((frame) => frame.source)?.source;
  const file = picked?.stop === stop ? picked.file : (source?.file ?? outline.data?.mainFile ?? 0);
  const text = useQuery(textQuery(sessionId, file));
  const margin = useQuery({
    queryKey: ['debugger', 'margin', traceId, file, uids],
    queryFn: async () => ({
      ...(await bodyOf(traces.margin.$post({ param: { traceId }, json: { file, uids } }))),
      file,
    }),
    placeholderData: keepPreviousData,
  });
  const { stoppable = [], marked = [] } = margin.data?.file === file ? margin.data : {};
  const query = { position: String(stop.position), file: String(file) };
  const counts = useQuery({
    queryKey: ['debugger', 'lines', traceId, query],
    queryFn: async () => new Map(await bodyOf(traces.lines.$get({ param: { traceId }, query }))),
    placeholderData: keepPreviousData,
  });
  const current = useMemo(() => (source?.file === file ? { line: source.line } : undefined), [source, file]);

  const hasOwn = (line: number): boolean => lines.some((other) => isSameLine(other, { file, line }));
  const uidsOn = (line: number): number[] =>
    marked.flatMap((mark) => (mark.line === line && uids.includes(mark.uid) ? mark.uid : []));
  // A mark also stands for the breakpoints on the line's instructions, and clears them.
  const toggle = (line: number): void => {
    if (hasOwn(line) || uidsOn(line).length === 0) toggleLine({ file, line });
    uidsOn(line).forEach(toggleBreakpoint);
  };
  // A line such as a declaration never begins to run, so the next that does takes its breakpoint.
  const keyedLine = current && stoppable.find((line) => line >= current.line);
  const area = useRef<HTMLDivElement>(null);
  useCommands(
    'Debugger source',
    [
      {
        title: 'Set or clear a breakpoint on the current line',
        keys: ['F9', '*'],
        isDisabled: !keyedLine,
        run: () => toggle(keyedLine!),
      },
    ],
    isOnlyRun ? undefined : area,
  );

  const annotate = (line: number): Annotation => {
    const isSet = hasOwn(line) || uidsOn(line).length > 0;
    const count = counts.data?.get(line);
    const mark = (
      <button
        type="button"
        className="line-breakpoint"
        aria-label={`Breakpoint on line ${line}`}
        aria-pressed={isSet}
        onClick={() => toggle(line)}
      />
    );
    return {
      gutter: stoppable.includes(line) || isSet ? mark : <span className="line-breakpoint" />,
      remark: count && <span>{formatTimes(count)}</span>,
    };
  };
  const error = outline.error ?? text.error ?? margin.error ?? counts.error;
  const files = shortNames(outline.data?.files.map(({ name }) => name) ?? []).map(
    (name, index) => [index, name] as const,
  );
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
          annotatedLines={stoppable}
          annotate={annotate}
          current={current}
          aria-label="Source being run"
        />
      )}
    </div>
  );
}
