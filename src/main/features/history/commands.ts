import type { Command } from 'commander';
import { takeOptimizerArguments } from '../../toolchains/optimizers/optimizer-arguments';
import { JSON_HELP, OUTPUT, OUTPUT_FLAGS, positiveNumber, wholeNumber } from '../../platform/cli/common';

export function addHistoryCommands(program: Command): void {
  takeOptimizerArguments(program.command('record'))
    .description('Optimize a module, save the run as a session, and print its id')
    .usage('FLAGS IN')
    .option(
      '--optimizer <PATH>',
      'A spirv-opt binary, or its name in the settings, to run in place of the built-in optimizer',
    )
    .option('--time-limit <SECONDS>', 'How long that binary may run (default: 300)', positiveNumber)
    .option('--json', JSON_HELP)
    .action(async (args: string[], _, command: Command) =>
      (await import('../optimize/record-command')).record(args, command.optsWithGlobals()),
    );

  program
    .command('sessions')
    .description('List the history, newest first')
    .option('--search <TEXT>', 'Only sessions that have all these words; tag:NAME asks for a tag')
    .option('--json', JSON_HELP)
    .action(async (_, command: Command) => (await import('./sessions-command')).sessions(command.optsWithGlobals()));

  program
    .command('export')
    .description('Write a session as one file, which any history can import')
    .argument('<ID>', 'The session', wholeNumber)
    .requiredOption(OUTPUT_FLAGS, OUTPUT)
    .option('--json', JSON_HELP)
    .action(async (id: number, _, command: Command) =>
      (await import('./export-command')).exportSession(id, command.optsWithGlobals()),
    );

  program
    .command('import')
    .description('Check an exported session, add it to the history, and print its id')
    .argument('<FILE>', 'What export wrote, or - for stdin')
    .option('--max-id-bound <N>', 'The largest id bound to accept (default: 4194303)', wholeNumber)
    .option('--json', JSON_HELP)
    .action(async (path: string, _, command: Command) =>
      (await import('./import-command')).importSession(path, command.optsWithGlobals()),
    );

  program
    .command('show')
    .description("Write a session's module as it was after a pass or a step")
    .argument('<ID>', 'The session', wholeNumber)
    .requiredOption(OUTPUT_FLAGS, OUTPUT)
    .option('--pass <N>', 'The pass, from 1; 0 is the input (default: the last)', wholeNumber)
    .option('--step <K>', 'The step of that pass, from 1', wholeNumber)
    .action(async (id: number, _, command: Command) =>
      (await import('./show-command')).show(id, command.optsWithGlobals()),
    );

  program
    .command('why')
    .description('Tell the life of a value: where it came from, and each step that changed, replaced or removed it')
    .argument('<ID>', 'The session', wholeNumber)
    .argument('<RESULT_ID>', 'The value, such as 12, %12 or a name')
    .option('--pass <N>', 'Take the id or name as it stands after this pass (default: its first meaning)', wholeNumber)
    .option('--json', JSON_HELP)
    .action(async (id: number, value: string, _, command: Command) =>
      (await import('../replay/why-command')).why(id, value, command.optsWithGlobals()),
    );
}
