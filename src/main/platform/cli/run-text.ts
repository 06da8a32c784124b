import { describePlace, type Coverage, type Input, type RunReport } from '../../../core/exec';
import { describeGap, GAP_TITLES, type Gap, type Verdict } from '../../../core/tools/equivalence';
import type { Proof } from '../../../core/tools/prove/verify';
import { indented, counted, printable } from '../terminal';

type Outputs = RunReport['outputs'];

/** An input that is longer than this is only counted. */
const MAX_LISTED_VALUES = 40;

const MAX_LISTED_GAPS = 20;

const COMPONENT = /\.([xyzw])$/;

/** A row for each scalar, or for each run of a vector's components. */
function outputRows(outputs: Outputs, showsInvocations: boolean): string[][] {
  const runs: Outputs[number][][] = [];
  for (const output of outputs) {
    const last = runs.at(-1)?.at(-1);
    const isNext =
      last &&
      last.invocation === output.invocation &&
      COMPONENT.test(output.name) &&
      ['xy', 'yz', 'zw'].includes(last.name.slice(-1) + output.name.slice(-1)) &&
      last.name.slice(0, -1) === output.name.slice(0, -1);
    if (isNext) runs.at(-1)!.push(output);
    else runs.push([output]);
  }
  return runs.map((run) => {
    const [{ at, offset, invocation, name }] = run;
    const values = run.map(({ value }) => String(value ?? 'undefined')).join(', ');
    const place = describePlace({ at, offset, invocation: showsInvocations ? invocation : undefined });
    const because = run.find((output) => output.because)?.because;
    const swizzle = run.slice(1).map((output) => output.name.slice(-1));
    const notes = [place === name ? '' : place, because ?? ''].filter(Boolean).join('; ');
    return [name + swizzle.join(''), run.length > 1 ? `(${values})` : values, notes];
  });
}

function blocks({ covered, blocks: all }: Coverage): string {
  return `${covered} of ${counted(all, 'block')}`;
}

export function runText(report: RunReport): string {
  const { entry, stage, invocations, steps, coverage, outputs, effects, input } = report;
  const isMany = invocations > 1;
  const summary = `${counted(invocations, 'invocation')}, ${counted(steps, 'step')}, ${blocks(coverage)}`;
  const parts = [`${printable(entry)} (${stage}), seed ${input.seed}: ${summary}\n`];
  if (outputs.length > 0)
    parts.push(report.status === 'finished' ? 'outputs\n' : 'outputs so far\n', indented(outputRows(outputs, isMany)));
  for (const { name, invocation, operands } of effects)
    parts.push(
      `effect ${printable(name)}${isMany ? ` of invocation ${invocation}` : ''}\n`,
      indented(outputRows(operands, false)),
    );
  if (outputs.length + effects.length === 0) parts.push('no output and no effect\n');
  return parts.join('');
}

export function inputText({ entry, seed, invocations, values = [] }: Input, saver = '--save-input FILE'): string {
  if (seed === undefined) return '';
  const head = `input: ${printable(entry ?? '')}, seed ${seed}, ${counted(invocations ?? 1, 'invocation')}\n`;
  const rows = values
    .slice(0, MAX_LISTED_VALUES)
    .map((value) => [value.name ?? '', String(value.value), describePlace(value)]);
  const rest = values.length - rows.length;
  return head + indented(rows) + (rest > 0 ? `  and ${rest} more; ${saver} writes them all\n` : '');
}

/** Nothing for one gap, which the reason names. */
export function gapsText(gaps: readonly Gap[] = [], names = { a: 'before', b: 'after' }): string {
  if (gaps.length < 2) return '';
  const rows = gaps.slice(0, MAX_LISTED_GAPS).map((gap) => [names[gap.module], GAP_TITLES[gap.kind], describeGap(gap)]);
  return indented(rows) + (gaps.length > rows.length ? '  and more; --json lists them\n' : '');
}

export function verdictText(verdict: Verdict & { readonly proof?: Proof }, nameA: string, nameB: string): string {
  const { inputs, tried, coverage, proof } = verdict;
  if (proof?.status === 'proved')
    return `same: proved for every input, assuming that\n${indented(proof.assumes.map((each) => [each]))}`;
  switch (verdict.verdict) {
    case 'same':
      return (
        `same: the outputs and effects agree on ${counted(inputs, 'input')}${tried > inputs ? ` (${tried - inputs} more gave no evidence)` : ''}\n` +
        indented([
          [nameA, `${blocks(coverage.a)} covered`],
          [nameB, `${blocks(coverage.b)} covered`],
        ]) +
        'This is a test, not a proof.\n'
      );
    case 'differs': {
      const { output, a, b } = verdict.difference;
      const values = indented([
        [nameA, a.value],
        [nameB, b.value],
      ]);
      return `differs: ${printable(output)}\n${values}${inputText(verdict.input)}`;
    }
    case 'inconclusive':
      return `inconclusive: ${printable(verdict.reason)}\n${gapsText(verdict.gaps, { a: nameA, b: nameB })}${tried > 0 ? `They agreed on ${inputs} of ${counted(tried, 'input')}.\n` : ''}`;
  }
}
