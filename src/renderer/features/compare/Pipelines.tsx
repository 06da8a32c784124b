import type { ReactNode } from 'react';
import { outcomeText } from '../../../core/session/outcome';
import type { SessionComparison } from '../../../main/features/compare/sessions';
import { useSession } from '../../session/store';
import { keepInView } from '../../ui/Combobox';
import { useCommands } from '../../ui/commands';
import { formatBytes, formatCount, formatDuration, formatGrowth, trendOf } from '../../ui/format';
import { usePassList } from '../../widgets/passes';
import { SideBadge } from './SessionPicker';
import { differs, failedSideOf, openingRow, SIDES, TURN_NAMES, type Row, type RowSide, type Side } from './rows';

/** Both pipelines as one list, with the instructions that each has after every pass. */
export function Pipelines({ comparison, rows }: { comparison: SessionComparison; rows: readonly Row[] }): ReactNode {
  const current = useSession((state) => state.wanted.pass);
  const goToPass = useSession((state) => state.goToPass);
  const ends = { row: rows[rows.length - 1], failed: comparison.failed };
  const notable = rows.flatMap((row, index) =>
    (row.turn ?? row.arguments ?? !((row.a.pass && row.b.pass) ?? failedSideOf(row))) ? [index] : [],
  );
  const list = usePassList('Pipelines', 'marked pass', notable);
  useCommands('Passes', [
    {
      title: 'Go to the first divergence',
      keys: ['D'],
      isDisabled: !rows.some(differs),
      run: () => goToPass(openingRow(rows)),
    },
  ]);

  return (
    <nav className="timeline column pipelines" aria-label="Pipelines">
      <header>
        <h2 className="section-title" id="pipelines-title">
          Aligned passes
        </h2>
        {SIDES.map((side) => (
          <SideBadge key={side} side={side} />
        ))}
      </header>
      <ul
        ref={list}
        role="listbox"
        aria-labelledby="pipelines-title"
        aria-activedescendant={`row-${current}`}
        tabIndex={0}
      >
        {rows.map(({ title, identical, arguments: given, turn, a, b }, index) => (
          <li
            key={index}
            id={`row-${index}`}
            ref={index === current ? keepInView : undefined}
            role="option"
            aria-selected={index === current}
            data-differs={differs(rows[index]) || undefined}
            onClick={() => goToPass(index)}
          >
            <Verdict row={rows[index]} />
            <span className="pass-name truncate" title={title}>
              {title}
            </span>
            <Size letter="A" side={a} isInput={index === 0} />
            <Size letter="B" side={b} isInput={index === 0} />
            {(turn ?? given) && (
              <span className="row pass-marks">
                {turn && (
                  <span className="chip" data-change={identical ? 'added' : 'changed'}>
                    {TURN_NAMES[turn]}
                  </span>
                )}
                {given && (
                  <span className="chip truncate" data-change="moved" title={`The arguments differ. ${given}`}>
                    {given}
                  </span>
                )}
              </span>
            )}
          </li>
        ))}
      </ul>
      <p className="outcome">{outcomeText(comparison)}</p>
      <dl className="totals">
        <Total label="Instructions" {...ends} valueOf={({ counts }) => counts.instructions} format={formatCount} />
        <Total label="Size" {...ends} valueOf={({ counts }) => counts.words * 4} format={formatBytes} />
        <Total label="Time" {...ends} valueOf={({ milliseconds }) => milliseconds} format={formatDuration} />
      </dl>
    </nav>
  );
}

function Verdict({ row }: { row: Row }): ReactNode {
  const [sign, label] = row.identical ? ['=', 'identical'] : differs(row) ? ['≠', 'different'] : ['·', 'not compared'];
  return (
    <span className="verdict" role="img" aria-label={label}>
      {sign}
    </span>
  );
}

interface SizeProps {
  readonly letter: string;
  readonly side: RowSide;
  readonly isInput: boolean;
}

function Size({ letter, side: { pass, after, counts, hasFailed }, isInput }: SizeProps): ReactNode {
  if (hasFailed)
    return (
      <span className="figure" title={`The run of ${letter} had failed by then`}>
        not run
      </span>
    );
  if (!pass && !isInput)
    return (
      <span className="chip not-run" data-change="moved" title={`The pipeline of ${letter} lacks this pass`}>
        not in {letter}
      </span>
    );
  const isIdle = pass?.steps === 0;
  const title =
    pass && `Pass ${after} of ${letter}${isIdle ? ' changed nothing' : ''}, ${formatDuration(pass.milliseconds)}`;
  return (
    <span className="figure" data-active={!isIdle || undefined} title={title}>
      {formatCount(counts.instructions)}
      <span className="visually-hidden"> instructions in {letter}</span>
    </span>
  );
}

interface TotalProps {
  readonly label: string;
  readonly row: Row;
  readonly failed: readonly Side[];
  readonly valueOf: (side: RowSide) => number;
  readonly format: (value: number) => string;
}

function Total({ label, row, failed, valueOf, format }: TotalProps): ReactNode {
  const [a, b] = SIDES.map((side) => valueOf(row[side]));
  return (
    <>
      <dt>{label}</dt>
      <dd className="figure" data-trend={trendOf(b - a)}>
        {failed.length === 0 && a > 0 && a !== b && formatGrowth(a, b)}
      </dd>
      <dd className="figure">{failed.includes('a') ? 'failed' : format(a)}</dd>
      <dd className="figure">{failed.includes('b') ? 'failed' : format(b)}</dd>
    </>
  );
}
