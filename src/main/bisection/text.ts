import { withPlace } from '../../core/analysis/source/named-places';
import { joinTokens } from '../../core/spirv/text/printer';
import { gpuMetricNamed } from '../../core/tools/gpu/metrics';
import { gapsText, inputText } from '../platform/cli/run-text';
import { counted, printable, table } from '../platform/terminal';
import { changeText } from '../sessions/decompiled/expressions';
import { BUILT_IN, type OptimizerIdentity } from '../store/history/session';
import type { Bisection, Culprit, Edit, FaultKind, FirstValue, GpuSearch, Rewrite, Sighting } from './models';

const DEEDS: Readonly<Record<FaultKind, string>> = {
  crash: 'fails',
  invalid: 'makes the module invalid',
  behaviour: 'changes what the shader does',
  test: 'makes the test fail',
  gpu: 'makes a GPU figure worse',
  picture: 'changes the picture',
};

const SIGNS: Readonly<Record<Edit['change'], string>> = { added: '+', removed: '-', moved: '~' };

export function optimizerText({ name, version }: OptimizerIdentity): string {
  return printable(name === BUILT_IN ? `the built-in optimizer of SpirScope ${version}` : `${name} ${version}`);
}

function labelOf({ metric }: GpuSearch): string {
  return gpuMetricNamed(metric).label.toLowerCase();
}

function indented(lines: readonly string[]): string {
  return lines.map((line) => `  ${printable(line)}\n`).join('');
}

function rewriteText(rewrite: Rewrite, gpu: GpuSearch | undefined): string {
  const { step, firstStep, stepCount, rule, reason, expression, edits, omittedEdits, rules, before, after } = rewrite;
  const figures = gpu ? [`${labelOf(gpu)}: ${before} before, ${after} after`] : [];
  const range = `rewrite: one of steps ${firstStep} to ${step} of ${stepCount} (${rules.join(', ')}), between which the module cannot be judged`;
  const head =
    firstStep < step ? `${range}\nthe last of them: ${rule}` : `rewrite: step ${step} of ${stepCount}, ${rule}`;
  const lines = edits.map(({ change, tokens }) => `${SIGNS[change]} ${joinTokens(tokens)}`);
  const rest = omittedEdits > 0 ? [`and ${counted(omittedEdits, 'more instruction')}`] : [];
  return `${head}\n${indented([...figures, reason, ...(expression ? [changeText(expression)] : []), ...lines, ...rest])}`;
}

function firstValueText({ before, after }: FirstValue): string {
  const row = (side: string, { instruction, source, value }: Sighting): string[] =>
    ['', side, withPlace(joinTokens(instruction), source), value].map(printable);
  return `first value that differs:\n${table([row('before', before), row('after', after)])}`;
}

function culpritText(culprit: Culprit, { optimizer, gpu }: Bisection): string {
  const { passNumber, flag, kind, message, rewrite, firstValue, input } = culprit;
  return [
    `${gpu ? 'worse' : 'broken'}: pass ${passNumber}, ${printable(flag)}, of ${optimizerText(optimizer)} ${DEEDS[kind]}\n`,
    indented(message.split(/\r?\n/)),
    rewrite && rewriteText(rewrite, gpu),
    firstValue && firstValueText(firstValue),
    input && inputText(input, '--reproducer DIR'),
  ].join('');
}

/** The input, and each pass after which the figure is another. */
function courseText(gpu: GpuSearch): string {
  const { target, driver, passes } = gpu;
  const rows = passes
    .filter(({ value, lasting }, index) => value === undefined || lasting || value !== passes[index - 1]?.value)
    .map(({ passNumber, flag, value, lasting }) => [
      '',
      printable(flag === undefined ? 'the input' : `pass ${passNumber}, ${flag}`),
      String(value ?? 'not measured'),
      lasting ? `a lasting loss of ${lasting}` : '',
    ]);
  return `${printable(`${labelOf(gpu)} on ${target}, by ${driver}:`)}\n${table(rows)}`;
}

export function bisectionText(bisection: Bisection): string {
  const { gpu } = bisection;
  const remarks = bisection.notes.map((note) => `note: ${printable(note.replace(/\s*\n\s*/g, ' '))}\n`);
  const notes = [gpu && courseText(gpu), ...remarks].join('');
  switch (bisection.verdict) {
    case 'broken':
      return culpritText(bisection.culprit, bisection) + notes;
    case 'cleared':
      return `cleared: ${printable(bisection.reason)}\n${notes}${gpu ? '' : 'This is a test, not a proof.\n'}`;
    case 'inconclusive': {
      const { reason, suspect, gaps } = bisection;
      const [first, ...rest] = reason.split(/\r?\n/);
      const lead = suspect ? `suspect: pass ${suspect.passNumber}, ${printable(suspect.flag)}\n` : '';
      return `inconclusive: ${printable(first)}\n${indented(rest)}${gapsText(gaps)}${lead}${notes}`;
    }
  }
}
