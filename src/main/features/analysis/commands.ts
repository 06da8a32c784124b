import { InvalidArgumentError, Option, type Command } from 'commander';
import { DRIVER_METRIC_NAMES } from '../../../core/tools/gpu/driver-metrics';
import { FINDING_IDS, SEVERITIES, type FindingId } from '../../../core/tools/report/model/finding-kinds';
import { METRICS } from '../../../core/tools/report/model/metrics';
import { fromOption, NO_SAVE } from '../../folders/options';
import { action, JSON_HELP, OUTPUT, OUTPUT_FLAGS, TARGET_ENV, wholeNumber } from '../../platform/cli/common';
import { withSourceOptions } from '../../sources/options';
import { specOption } from '../../sources/spec-option';
import { FORMATS } from './formats/formats';
import type { Budgets } from './formats/results';

const OWN_METRICS = METRICS.map(({ name }) => name);
const METRIC_NAMES: readonly string[] = [...OWN_METRICS, ...DRIVER_METRIC_NAMES];

export function addCommands(program: Command): void {
  withSourceOptions(program.command('analyze'), { takesFolder: true })
    .description('Report what shaders bind, what they cost, and what is suspect in them')
    .argument('[IN...]', 'A module, source, a folder of them, a spirscope.json, or - for stdin')
    .addOption(new Option('--format <FORMAT>', "By default that of the output's extension, or text").choices(FORMATS))
    .addOption(new Option('--json', JSON_HELP).conflicts('format'))
    .option(OUTPUT_FLAGS, OUTPUT, '-')
    .addOption(new Option('--fail-on <SEVERITY>', 'Exit 1 if a finding is at least this grave').choices(SEVERITIES))
    .option(
      '--budget <METRIC=LIMIT,...>',
      'Exit 1 if an entry point is over a limit, or for occupancy under it, or if the figure has no bound',
      addBudgets,
    )
    .addOption(specOption('There is a report'))
    .option(
      '--baseline <FILE>',
      'An earlier --json report. Only findings that it lacks, and figures over their budget that got worse, then fail. --fail-on defaults to warning',
    )
    .option('--gpu <NAME>', "Also get this target's real figures. A GPU budget alone takes the default target")
    .option('--disable <ID,...>', 'Findings to switch off', addFindingIds)
    .option('--pipeline', 'The inputs are the stages of one pipeline: check each against the next')
    .option('--detail', 'Add every block and instruction to the JSON')
    .option(...TARGET_ENV)
    .option('--max-id-bound <N>', 'The highest id bound to accept', wholeNumber)
    .addOption(fromOption(['disable', 'pipeline', 'detail', 'targetEnv', 'maxIdBound', 'gpu', 'spec']))
    .option(...NO_SAVE)
    .addHelpText(
      'after',
      `\nMetrics:\n${listed(OWN_METRICS)}\nGPU metrics:\n${listed(DRIVER_METRIC_NAMES)}\nFindings:\n${listed(FINDING_IDS)}`,
    )
    .action(action('analyze', () => import('./analyze-command')));
}

function listed(names: readonly string[]): string {
  return names.join(', ').replace(/(.{1,77})(?: |$)/g, '  $1\n');
}

function addBudgets(text: string, earlier: Budgets = {}): Budgets {
  const budgets = text.split(',').map((budget): [string, number] => {
    const [, name = '', limit] = /^(.*)=(\d+)$/.exec(budget) ?? [];
    if (!name) throw new InvalidArgumentError('A budget is a metric and a whole number, such as pressure=64.');
    if (!METRIC_NAMES.includes(name)) throw new InvalidArgumentError(`The metrics are ${METRIC_NAMES.join(', ')}.`);
    return [name, Number(limit)];
  });
  return { ...earlier, ...Object.fromEntries(budgets) };
}

function addFindingIds(text: string, earlier: readonly FindingId[] = []): FindingId[] {
  const ids = text.split(',') as FindingId[];
  if (ids.some((id) => !FINDING_IDS.includes(id)))
    throw new InvalidArgumentError(`The findings are ${FINDING_IDS.join(', ')}.`);
  return [...earlier, ...ids];
}
