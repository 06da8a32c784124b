import { withPlace } from '../../../core/analysis/source/named-places';
import { joinTokens } from '../../../core/spirv/text/printer';
import { gapsText, inputText } from '../../platform/cli/run-text';
import { counted, printable, table } from '../../platform/terminal';
import { BUILT_IN, type OptimizerIdentity } from '../../store/history/session';
import type { Bisection, Culprit, Edit, FaultKind, FirstValue, Rewrite, Sighting } from './models';

const DEEDS: Readonly<Record<FaultKind, string>> = {
  crash: 'fails',
  invalid: 'makes the module invalid',
  behaviour: 'changes what the shader does',
  test: 'makes the test fail',
};

const SIGNS: Readonly<Record<Edit['change'], string>> = { added: '+', removed: '-', moved: '~' };

export function optimizerText({ name, version }: OptimizerIdentity): string {
  return printable(name === BUILT_IN ? `the built-in optimizer of SpirScope ${version}` : `${name} ${version}`);
}

function indented(lines: readonly string[]): string {
  return lines.map((line) => `  ${printable(line)}\n`).join('');
}

function rewriteText({ step, firstStep, stepCount, rule, reason, edits, omittedEdits, rules }: Rewrite): string {
  const range = `rewrite: one of steps ${firstStep} to ${step} of ${stepCount} (${rules.join(', ')}), between which the module cannot be judged`;
  const head =
    firstStep < step ? `${range}\nthe last of them: ${rule}` : `rewrite: step ${step} of ${stepCount}, ${rule}`;
  const lines = edits.map(({ change, tokens }) => `${SIGNS[change]} ${joinTokens(tokens)}`);
  const rest = omittedEdits > 0 ? [`and ${counted(omittedEdits, 'more instruction')}`] : [];
  return `${head}\n${indented([reason, ...lines, ...rest])}`;
}

function firstValueText({ before, after }: FirstValue): string {
  const row = (side: string, { instruction, source, value }: Sighting): string[] =>
    ['', side, withPlace(joinTokens(instruction), source), value].map(printable);
  return `first value that differs:\n${table([row('before', before), row('after', after)])}`;
}

function culpritText(culprit: Culprit, optimizer: OptimizerIdentity): string {
  const { passNumber, flag, kind, message, rewrite, firstValue, input } = culprit;
  return [
    `broken: pass ${passNumber}, ${printable(flag)}, of ${optimizerText(optimizer)} ${DEEDS[kind]}\n`,
    indented(message.split(/\r?\n/)),
    rewrite && rewriteText(rewrite),
    firstValue && firstValueText(firstValue),
    input && inputText(input, '--reproducer DIR'),
  ].join('');
}

export function bisectionText(bisection: Bisection): string {
  const notes = bisection.notes.map((note) => `note: ${printable(note.replace(/\s*\n\s*/g, ' '))}\n`).join('');
  switch (bisection.verdict) {
    case 'broken':
      return culpritText(bisection.culprit, bisection.optimizer) + notes;
    case 'cleared':
      return `cleared: ${printable(bisection.reason)}\n${notes}This is a test, not a proof.\n`;
    case 'inconclusive': {
      const { reason, suspect, gaps } = bisection;
      const [first, ...rest] = reason.split(/\r?\n/);
      const lead = suspect ? `suspect: pass ${suspect.passNumber}, ${printable(suspect.flag)}\n` : '';
      return `inconclusive: ${printable(first)}\n${indented(rest)}${gapsText(gaps)}${lead}${notes}`;
    }
  }
}
