import './source.css';
import {
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  type ComponentProps,
  type CSSProperties,
  type ReactNode,
} from 'react';
import type { SourceFile } from '../../../core/analysis/source/source-files';
import type { Syntax } from '../../../main/features/source/models';
import { rowsIn, useSight } from '../../ui/scrolling';
import { highlighter, type Span } from './highlight';

const ROW_HEIGHT = 20;
const MAX_SPANS = 1000;

/** What a view adds to a line. */
export interface Annotation {
  /** Between the number and the text. */
  readonly gutter?: ReactNode;
  /** After the text. */
  readonly remark?: ReactNode;
  /** For styling. */
  readonly state?: string;
  readonly onClick?: () => void;
}

interface Props extends ComponentProps<'div'> {
  readonly file: SourceFile;
  readonly syntax: Syntax;
  /** In order. They are listed even where the file has no text for them. */
  readonly annotatedLines: readonly number[];
  readonly annotate: (line: number) => Annotation;
  /** Each new object brings its line into view. */
  readonly current: { readonly line: number } | undefined;
  /** Where to open while no line is current. */
  readonly startLine?: number;
  /** Titles for the gutter. */
  readonly heading?: ReactNode;
}

/** One file, coloured, of which only the lines on screen are drawn. */
export function SourceText(props: Props): ReactNode {
  const { file, syntax, annotatedLines, annotate, current, startLine, heading, ...rest } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const spansOf = useMemo(() => highlighter(file.lines ?? [], syntax), [file, syntax]);
  const length = file.lines?.length ?? 0;
  const textless = annotatedLines.filter((line) => line > length);
  const count = length + textless.length;
  const lineAt = (row: number): number => (row < length ? row + 1 : textless[row - length]);
  const [sight] = useSight(scroller);

  const reveal = useEffectEvent((line: number) => {
    const { scrollTop, clientHeight } = scroller.current!;
    const top = (line <= length ? line - 1 : length + textless.indexOf(line)) * ROW_HEIGHT;
    const room = clientHeight - (heading ? 2 : 1) * ROW_HEIGHT;
    if (top < scrollTop || top > scrollTop + room) scroller.current!.scrollTop = top - clientHeight / 3;
  });
  const open = useEffectEvent(() => {
    if (startLine && !current && scroller.current!.scrollTop === 0) reveal(startLine);
  });
  useEffect(() => open(), []);
  useEffect(() => {
    if (current) reveal(current.line);
  }, [current]);

  const rows = rowsIn(sight, ROW_HEIGHT, count);
  const style = {
    '--row-height': `${ROW_HEIGHT}px`,
    '--digits': Math.max(4, String(count && lineAt(count - 1)).length),
  } as CSSProperties;
  return (
    <div ref={scroller} className="source-text mono" role="group" tabIndex={0} style={style} {...rest}>
      {heading && (
        <div className="source-heading" aria-hidden>
          <span className="source-gutter">
            <span className="source-number">Line</span>
            {heading}
          </span>
        </div>
      )}
      <div className="source-rows" style={{ height: count * ROW_HEIGHT, paddingTop: (rows.at(0) ?? 0) * ROW_HEIGHT }}>
        {rows.map(lineAt).map((line) => (
          <Row
            key={line}
            line={line}
            spans={spansOf(line - 1)}
            isCurrent={line === current?.line}
            {...annotate(line)}
          />
        ))}
      </div>
    </div>
  );
}

interface RowProps extends Annotation {
  readonly line: number;
  readonly spans: readonly Span[] | undefined;
  readonly isCurrent: boolean;
}

function Row({ line, spans, isCurrent, gutter, remark, state, onClick }: RowProps): ReactNode {
  return (
    <div
      className="source-row"
      data-line={line}
      data-state={state}
      data-linked={onClick && true}
      aria-current={isCurrent || undefined}
      onClick={onClick}
    >
      <span className="source-gutter">
        <span className="source-number">{line}</span>
        {gutter}
      </span>
      <span className="source-code">
        {spans?.slice(0, MAX_SPANS).map(({ text, kind }, index) => (
          <span key={index} data-syntax={kind}>
            {text}
          </span>
        )) ?? <span data-syntax="comment">no text</span>}
        {spans && spans.length > MAX_SPANS && '…'}
      </span>
      {remark && <span className="source-remark">{remark}</span>}
    </div>
  );
}
