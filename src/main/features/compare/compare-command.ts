import { diffModules } from '../../../core/diff/diff';
import { outcomeText } from '../../../core/session/outcome';
import { compareFunctions } from './functions';
import { measure, type Measurement } from './measurement';
import { compareSessions, type ComparedPass, type PassMark, type SessionComparison } from './sessions';
import type { Session } from '../../store/history/session';
import { ExitCode, printable, printJson, stdout, table } from '../../platform/terminal';
import { withHistory, type HistoryOptions } from '../../store/history/with-history';

export interface CompareOptions extends HistoryOptions {
  readonly json?: boolean;
}

export async function compare(idA: number, idB: number, options: CompareOptions): Promise<void> {
  await withHistory(options, (history) => {
    const comparison = compareSessions(history, idA, idB);
    const outputOf = ({ id, passCount }: Session): Uint32Array => history.snapshot(id, passCount).words;
    if (options.json) {
      const [a, b] = [comparison.a, comparison.b].map(outputOf);
      const { failed } = comparison;
      const functions = failed.length > 0 ? [] : compareFunctions(diffModules(a, b));
      const analysisOf = (side: 'a' | 'b'): Measurement =>
        failed.includes(side) ? { metrics: null, reason: 'the run failed' } : measure({ a, b }[side]);
      printJson({ ...comparison, functions, analysis: { a: analysisOf('a'), b: analysisOf('b') } });
    } else {
      stdout().write(report(comparison));
    }
    if (!comparison.identical) process.exitCode = ExitCode.Failed;
  });
}

function report(comparison: SessionComparison): string {
  const { a, b, passes } = comparison;
  const text = (lines: string[]): string => lines.map((line) => `${printable(line)}\n`).join('');
  const rows = [
    ['PASS', 'A', 'B', 'INSTRUCTIONS A', 'INSTRUCTIONS B', 'AFTER IT'],
    ...passes.map((pass) => cellsOf(pass, comparison).map(printable)),
  ];
  return [text([...describe('A', a), ...describe('B', b)]), table(rows), text(findings(comparison))].join('\n');
}

function describe(side: string, { id, fileName, optimizer, flags, failure }: Session): string[] {
  const build = optimizer.hash ? ` (${optimizer.hash.slice(0, 8)})` : '';
  const run = `${side}: session ${id}, ${fileName}, ${optimizer.name} ${optimizer.version}${build} ${flags.join(' ')}`;
  return [run, ...(failure?.message.split('\n').map((line) => `   ${line}`) ?? [])];
}

function cellsOf(pass: ComparedPass, sessions: SessionComparison): string[] {
  const sides = (['a', 'b'] as const).map((side) => (pass[side] ? sessions[side].passes[pass[side] - 1] : undefined));
  const values = new Set(sides.flatMap((side) => (side ? [side.argument ?? ''] : [])));
  return [
    `${pass.name}=${[...values].join(' | ')}`.replace(/=$/, ''),
    String(pass.a ?? '-'),
    String(pass.b ?? '-'),
    ...sides.map((side) => String(side?.counts.instructions ?? '-')),
    pass.failed.length > 0 ? `${pass.failed[0].toUpperCase()} had failed` : pass.identical ? 'same' : 'different',
  ];
}

function findings(comparison: SessionComparison): string[] {
  const { inputsDiffer, divergences } = comparison;
  const place = ({ pass, a, b }: PassMark): string =>
    `${pass} (${[a && `pass ${a} of A`, b && `pass ${b} of B`].filter(Boolean).join(', ')})`;
  return [
    ...(inputsDiffer ? ['The inputs differ.'] : []),
    ...divergences.flatMap(({ from, agreeAgain }, index) => [
      `They ${index === 0 ? 'first differ' : 'differ again'} after ${place(from)}.`,
      ...(agreeAgain ? [`They agree again after ${place(agreeAgain)}.`] : []),
    ]),
    outcomeText(comparison),
  ];
}
