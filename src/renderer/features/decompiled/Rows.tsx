import { useQueries } from '@tanstack/react-query';
import { memo, type CSSProperties, type MouseEvent, type ReactNode } from 'react';
import type { StepSummary } from '../../../core/session/models';
import type { RowChange, SourceRow } from '../../../main/features/decompile/view/models';
import type { LinkedLine, LinkedToken } from '../../../main/sessions/decompiled/models';
import type { Moment } from '../../platform/queries';
import { PAGE_ROWS, ROW_HEIGHT } from '../../session/lines';
import { useAnyOnSourceLine } from '../../session/marks';
import { useSession, useSessionStore } from '../../session/store';
import { plural } from '../../ui/format';
import { rowsIn, type Sight } from '../../ui/scrolling';
import { Reason, RuleName } from '../../widgets/code/Reason';
import { CHANGE_SIGNS } from '../../widgets/code/Tokens';
import { LineText, tokenAt } from '../../widgets/decompiled/LineText';
import { pagesFor, type Follower, type Frame } from './follower';
import { pageQuery } from './requests';

interface Props {
  readonly frame: Frame;
  readonly sight: Sight;
  readonly follower: Follower;
  readonly sought: string;
  /** Of two sessions, the one to show. */
  readonly side?: 'before' | 'after';
}

/** The rows that are on screen, in a space as tall as the whole listing. */
export function Rows({ frame, sight, follower, sought, side }: Props): ReactNode {
  const { moment, folds, rowCount, lineCount, target } = frame;
  const numbers = rowsIn(sight, ROW_HEIGHT, rowCount);
  const pages = pagesFor(frame, numbers);
  const loaded = useQueries({ queries: pages.map((page) => pageQuery(moment, folds, page)) });
  const rowAt = (number: number): SourceRow | undefined =>
    frame.rows[number - frame.from] ?? loaded[Math.floor(number / PAGE_ROWS) - pages[0]]?.data?.[number % PAGE_ROWS];
  const point = ({ target: element, ctrlKey, metaKey }: MouseEvent): void => {
    const number = Number((element as Element).closest<HTMLElement>('[data-row]')?.dataset.row);
    const row = rowAt(number);
    const line = row && lineOn(row, side);
    if (!line) return;
    if (row.fold && (element as Element).closest('[data-folds]'))
      return follower.toggleFold(row.fold.key, { row: number, place: row.place });
    const token = tokenAt(line, element);
    if ((ctrlKey || metaKey) && token?.def) follower.goToDefinition(token.def);
    else follower.pick(number, row, token?.uid ?? row.uid);
  };
  const style = {
    height: `calc(100% + ${(rowCount - 1) * ROW_HEIGHT}px)`,
    paddingTop: (numbers.at(0) ?? 0) * ROW_HEIGHT,
    '--row-height': `${ROW_HEIGHT}px`,
    '--digits': String(Math.max(rowCount, lineCount)).length,
  } as CSSProperties;

  // A line keeps its element while steps move it up and down.
  const seen = new Map<string, number>();
  const keyOf = ({ uid, after }: SourceRow): string => {
    const name = `${uid} ${!after}`;
    return `${name} ${seen.set(name, (seen.get(name) ?? 0) + 1).get(name)}`;
  };
  return (
    <div className="decompiled-rows" style={style} onClick={point}>
      {numbers.map((number) => {
        const row = rowAt(number);
        if (row && !row.before && !row.after) return <StepReason key="reason" moment={moment} />;
        const line = row && lineOn(row, side);
        if (!line) return <div key={number} className="decompiled-placeholder" data-absent={row && ''} />;
        const change = row.change === 'changed' && !side ? (row.after ? 'added' : 'removed') : row.change;
        return (
          <div
            key={keyOf(row)}
            className="decompiled-row"
            data-row={number}
            data-change={change}
            aria-current={number === target?.row || undefined}
          >
            <Line
              line={line}
              change={change}
              hasNumber={side !== undefined || row.after !== undefined}
              hiddenCount={row.fold?.hiddenCount}
              sought={sought}
            />
            {row.cause && row.cause.step !== rowAt(number - 1)?.cause?.step && (
              <Cause pass={moment.pass} step={row.cause} />
            )}
          </div>
        );
      })}
    </div>
  );
}

function lineOn(row: SourceRow, side: Props['side']): LinkedLine | undefined {
  return side ? row[side] : (row.after ?? row.before);
}

interface LineProps {
  readonly line: LinkedLine;
  readonly change: RowChange;
  readonly hasNumber: boolean;
  /** Undefined if it cannot be folded. */
  readonly hiddenCount: number | undefined;
  readonly sought: string;
}

function Line({ line, change, hasNumber, hiddenCount, sought }: LineProps): ReactNode {
  return (
    <>
      <span className="decompiled-gutter">
        <span className="decompiled-number">{hasNumber && line.number}</span>
        <span className="decompiled-sign">{CHANGE_SIGNS[change]}</span>
        {hiddenCount !== undefined && <span data-folds={hiddenCount > 0} title={hiddenCount ? 'Unfold' : 'Fold'} />}
      </span>
      <Text line={line} sought={sought} />
      {Boolean(hiddenCount) && (
        <span className="decompiled-hidden" data-folds>
          {plural(hiddenCount!, 'line')}
        </span>
      )}
    </>
  );
}

type TextProps = Pick<LineProps, 'line' | 'sought'>;

/** Each step brings all the lines on screen anew, and few of them differ. */
function looksAlike({ line, sought }: TextProps, next: TextProps): boolean {
  const { depth, tokens } = next.line;
  const isSame = (a: LinkedToken, b: LinkedToken): boolean =>
    a.text === b.text && a.uid === b.uid && a.def === b.def && a.isEdited === b.isEdited;
  return (
    sought === next.sought &&
    depth === line.depth &&
    tokens.length === line.tokens.length &&
    tokens.every((token, index) => isSame(token, line.tokens[index]))
  );
}

const Text = memo(function Text({ line, sought }: TextProps): ReactNode {
  const selected = useSession(({ selection }) =>
    selection && line.tokens.some(({ uid, def }) => uid === selection.uid || def === selection.uid)
      ? selection.uid
      : undefined,
  );
  const isOnLine = useAnyOnSourceLine(line.tokens.map(({ uid = 0 }) => uid));
  return (
    <span data-on-line={isOnLine}>
      <LineText line={line} selected={selected} sought={sought} />
    </span>
  );
}, looksAlike);

function StepReason({ moment }: { moment: Moment }): ReactNode {
  const view = useSession((state) => (state.moment === moment ? state.stepView : undefined));
  return (
    <div className="decompiled-reason">
      {view && (
        <span className="row" title={sentenceOf(view)}>
          <RuleName {...view} />
          <span className="truncate">
            <Reason sentence={view.reason} isInList />
          </span>
        </span>
      )}
    </div>
  );
}

function Cause({ pass, step }: { pass: number; step: StepSummary }): ReactNode {
  const { goToStep } = useSessionStore().getState();
  return (
    <span
      className="decompiled-cause"
      title={`Step ${step.step}: ${sentenceOf(step)}`}
      onClick={(event) => {
        event.stopPropagation();
        goToStep(pass, step.step);
      }}
    >
      {step.rule}
    </span>
  );
}

function sentenceOf({ reason }: StepSummary): string {
  return reason.map((part) => (typeof part === 'string' ? part : part.text)).join('');
}
