import type { DriverMetricName } from '../../../core/tools/gpu/driver-metrics';
import { diffModules } from '../../../core/diff/diff';
import { outcomeText } from '../../../core/session/outcome';
import { compareFunctions } from './functions';
import { compareOnGpu, gpuComparisonText, type GpuComparison } from './gpu-comparison';
import { measure, type Measurement } from './measurement';
import { compareSessions, type ComparedPass, type PassMark, type SessionComparison } from './sessions';
import type { Session } from '../../store/history/session';
import { ExitCode, printable, printJson, stdout, table } from '../../platform/terminal';
import { withHistory, type HistoryOptions } from '../../store/history/with-history';

export interface CompareOptions extends HistoryOptions {
  readonly gpu?: string;
  readonly metric?: DriverMetricName;
  readonly json?: boolean;
}

const SIDES = ['a', 'b'] as const;

export async function compare(idA: number, idB: number, options: CompareOptions): Promise<void> {
  await withHistory(options, async (history) => {
    const comparison = compareSessions(history, idA, idB);
    const hasGpu = options.gpu !== undefined || options.metric !== undefined;
    const gpu = hasGpu ? await compareOnGpu(history, comparison, options) : undefined;
    const outputOf = ({ id, passCount }: Session): Uint32Array => history.snapshot(id, passCount).words;
    if (options.json) {
      const [a, b] = [comparison.a, comparison.b].map(outputOf);
      const { failed } = comparison;
      const functions = failed.length > 0 ? [] : compareFunctions(diffModules(a, b));
      const analysisOf = (side: 'a' | 'b'): Measurement =>
        failed.includes(side) ? { metrics: null, reason: 'the run failed' } : measure({ a, b }[side]);
      printJson({ ...comparison, functions, analysis: { a: analysisOf('a'), b: analysisOf('b') }, gpu });
    } else {
      stdout().write(report(comparison, gpu, options.metric ?? 'vgprs'));
    }
    if (!comparison.identical) process.exitCode = ExitCode.Failed;
  });
}

function report(comparison: SessionComparison, gpu: GpuComparison | undefined, metric: DriverMetricName): string {
  const { a, b, passes } = comparison;
  const text = (lines: string[]): string => lines.map((line) => `${printable(line)}\n`).join('');
  const figuresOf = (pass: ComparedPass): string[] =>
    gpu
      ? SIDES.map((side) => String((pass[side] ? gpu[side].passes[pass[side]].metrics[metric] : undefined) ?? '-'))
      : [];
  const counted = gpu ? [metric.replace(/[A-Z]/, ' $&').toUpperCase(), 'SPIR-V INSTRUCTIONS'] : ['INSTRUCTIONS'];
  const rows = [
    ['PASS', 'A', 'B', ...counted.flatMap((title) => [`${title} A`, `${title} B`]), 'AFTER IT'],
    ...passes.map((pass) => cellsOf(pass, comparison, figuresOf(pass)).map(printable)),
  ];
  return [
    text([...describe('A', a), ...describe('B', b)]),
    table(rows),
    ...(gpu ? [gpuComparisonText(gpu)] : []),
    text(findings(comparison)),
  ].join('\n');
}

function describe(side: string, { id, fileName, optimizer, flags, failure }: Session): string[] {
  const build = optimizer.hash ? ` (${optimizer.hash.slice(0, 8)})` : '';
  const run = `${side}: session ${id}, ${fileName}, ${optimizer.name} ${optimizer.version}${build} ${flags.join(' ')}`;
  return [run, ...(failure?.message.split('\n').map((line) => `   ${line}`) ?? [])];
}

function cellsOf(pass: ComparedPass, sessions: SessionComparison, figures: readonly string[]): string[] {
  const sides = SIDES.map((side) => (pass[side] ? sessions[side].passes[pass[side] - 1] : undefined));
  const values = new Set(sides.flatMap((side) => (side ? [side.argument ?? ''] : [])));
  return [
    `${pass.name}=${[...values].join(' | ')}`.replace(/=$/, ''),
    String(pass.a ?? '-'),
    String(pass.b ?? '-'),
    ...figures,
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
