import './debugger.css';
import { Braces, Code, FileCode, TriangleAlert } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { useEffect, useRef, type ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import type { TraceSummary } from '../../../main/features/debugger/models';
import { useWork } from '../../platform/work';
import { Button } from '../../ui/Button';
import { IconButton } from '../../ui/IconButton';
import { EmptyState, ErrorNotice, Note } from '../../ui/Notice';
import { formatCount, plural } from '../../ui/format';
import { useSize } from '../../ui/size';
import { Breakpoints } from './Breakpoints';
import { Controls } from './Controls';
import { DecompiledListing } from './DecompiledListing';
import { Listing } from './Listing';
import { Origin } from './Origin';
import { problemCount, Results } from './Results';
import { SourceListing } from './SourceListing';
import { Values } from './Values';
import { useRun, useRunStore, type DetailsTab } from './run';

/** From this width on, the details stand beside the listing. */
const WIDE_PIXELS = 820;

interface Props {
  /** The user has picked an instruction. */
  readonly onSelect?: (uid: number) => void;
  /** The content of a tab for the inputs. */
  readonly inputs?: ReactNode;
}

/** The run of the enclosing `RunContext`: its controls, its listing and its details. */
export function RunPanel(props: Props): ReactNode {
  const { summary, error, tracing, cancel, retarget } = useRun((state) => state);
  const { status, progress, error: failure } = useWork(tracing);
  const isTracing = status === 'idle' || status === 'running';
  const [area, { width }] = useSize();
  return (
    <div ref={area} className="run-panel fill column" aria-busy={isTracing}>
      {isTracing && (
        <div className="run-progress popover row" role="status">
          <span>Running{progress && `: ${plural(progress.steps, 'step')}`}</span>
          <Button text="Cancel" onClick={cancel} />
        </div>
      )}
      {failure && <ErrorNotice title="The shader cannot run" message={failure.message} />}
      {error && <ErrorNotice title="The debugger cannot go there" message={error} />}
      {summary && <TracedPanel {...props} summary={summary} isWide={width >= WIDE_PIXELS} />}
      {status === 'cancelled' && (
        <EmptyState>
          The run was cancelled.{' '}
          <button type="button" className="run-link" onClick={() => retarget({})}>
            Run again
          </button>
        </EmptyState>
      )}
    </div>
  );
}

function TracedPanel({
  summary,
  isWide,
  onSelect,
  inputs,
}: Props & { summary: TraceSummary; isWide: boolean }): ReactNode {
  const store = useRunStore();
  const { target, stop, isBySource, isDecompiled = false } = useRun((state) => state);
  const { length, executed, hasLines, invocation } = summary;
  const showsSource = isBySource && hasLines && !isDecompiled;
  return (
    <>
      {stop && (
        <Controls summary={summary}>
          <IconButton
            icon={showsSource ? Code : FileCode}
            label={
              showsSource
                ? 'Step through the instructions'
                : hasLines
                  ? 'Step through the source'
                  : 'The module tells no source lines'
            }
            disabled={!hasLines}
            onClick={() => store.setState({ isBySource: !showsSource, isDecompiled: false })}
          />
          <IconButton
            icon={Braces}
            label="Step through decompiled GLSL"
            aria-pressed={isDecompiled}
            onClick={() => store.setState({ isDecompiled: !isDecompiled })}
          />
        </Controls>
      )}
      {executed > length && (
        <Note>
          The trace holds the first {formatCount(length)} of {plural(executed, 'instruction')}. The results are those of
          the whole run.
        </Note>
      )}
      <Group className="workspace" orientation={isWide ? 'horizontal' : 'vertical'}>
        <Panel className="run-pane fill column" minSize={60}>
          {!stop && <EmptyState>The run ended before invocation {invocation} began.</EmptyState>}
          {stop &&
            (isDecompiled ? (
              <DecompiledListing traceId={summary.traceId} stop={stop} onSelect={onSelect} />
            ) : showsSource ? (
              <SourceListing target={target!} stop={stop} isOnlyRun={onSelect !== undefined} />
            ) : (
              <Listing summary={summary} stop={stop} onSelect={onSelect} />
            ))}
        </Panel>
        <Separator className="separator" aria-label="Resize the details of the run" />
        <Panel className="run-pane fill column" minSize={32}>
          <Details summary={summary} onSelect={onSelect} inputs={inputs} />
        </Panel>
      </Group>
    </>
  );
}

function Details({ summary, onSelect, inputs }: Props & { summary: TraceSummary }): ReactNode {
  const store = useRunStore();
  const { stop, origin, breakpoints, tab } = useRun((state) => state);
  const breakpointCount = breakpoints.uids.length + breakpoints.lines.length;
  const problems = problemCount(summary);
  const warning = problems > 0 && (
    <TriangleAlert size={13} className="run-warning" role="img" aria-label={plural(problems, 'problem')} />
  );
  const all: { value: DetailsTab; label: ReactNode; content: ReactNode }[] = [
    {
      value: 'values',
      label: 'Values',
      content: stop && <Values traceId={summary.traceId} stop={stop} onSelect={onSelect} />,
    },
    { value: 'results', label: <>Results{warning}</>, content: <Results summary={summary} /> },
    { value: 'inputs', label: 'Inputs', content: inputs },
    {
      value: 'breakpoints',
      label: `Breakpoints${breakpointCount ? ` ${breakpointCount}` : ''}`,
      content: <Breakpoints />,
    },
    { value: 'origin', label: 'Origin', content: origin && <Origin origin={origin} /> },
  ];
  const tabs = all.filter(({ content }) => Boolean(content));
  const shown = tabs.find(({ value }) => value === tab) ?? tabs[0];

  // The value that was pressed goes away with its tab, and must not take the focus along.
  const panel = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (origin && document.activeElement === document.body) panel.current?.focus();
  }, [origin]);
  return (
    <Tabs.Root
      className="run-details fill column"
      value={shown.value}
      onValueChange={(value) => store.setState({ tab: value as DetailsTab })}
    >
      <Tabs.List className="tabs" aria-label="Details of the run">
        {tabs.map(({ value, label }) => (
          <Tabs.Trigger key={value} value={value}>
            {label}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      <Tabs.Content key={shown.value} ref={panel} className="run-tab fill column" value={shown.value}>
        {shown.content}
      </Tabs.Content>
    </Tabs.Root>
  );
}
