import type { Command } from 'commander';
import { action, JSON_HELP, OUTPUT, OUTPUT_FLAGS, wholeNumber } from '../../platform/cli/common';
import { folderRunId } from '../../store/history/folder-run';
import type { ListedId } from './deletion-commands';

function listedIds(text: string, earlier: ListedId[] = []): ListedId[] {
  return [...earlier, folderRunId(text) === undefined ? wholeNumber(text) : text];
}

export function addCommands(program: Command): void {
  program
    .command('sessions')
    .description('List the history, newest first')
    .option('--search <TEXT>', 'Only sessions that have all these words; tag:NAME asks for a tag')
    .option('--folders', 'Only the surveys and folder analyses, which --json otherwise leaves out')
    .option('--deleted', 'The deleted sessions that can still be restored')
    .option('--json', JSON_HELP)
    .action(action('sessions', () => import('./sessions-command')));

  program
    .command('export')
    .description('Write a session as one file, which any history can import')
    .argument('<ID>', 'The session', wholeNumber)
    .requiredOption(OUTPUT_FLAGS, OUTPUT)
    .option('--json', JSON_HELP)
    .action(action('exportSession', () => import('./export-command'), { output: { form: 'session' } }));

  program
    .command('import')
    .description('Check an exported session, add it to the history, and print its id')
    .argument('<FILE>', 'What export wrote, or - for stdin')
    .option('--max-id-bound <N>', 'The largest id bound to accept (default: 4194303)', wholeNumber)
    .option('--json', JSON_HELP)
    .action(action('importSession', () => import('./import-command')));

  program
    .command('show')
    .description("Write a session's module as it was after a pass or a step")
    .argument('<ID>', 'The session', wholeNumber)
    .requiredOption(OUTPUT_FLAGS, OUTPUT)
    .option('--pass <N>', 'The pass, from 1; 0 is the input (default: the last)', wholeNumber)
    .option('--step <K>', 'The step of that pass, from 1', wholeNumber)
    .action(action('show', () => import('./show-command'), { output: { form: 'binary' } }));

  program
    .command('delete')
    .description('Take sessions off the list; restore brings them back')
    .argument('<ID...>', 'Sessions, or surveys and analyses such as f3', listedIds)
    .option('--json', JSON_HELP)
    .action(action('deleteSessions', () => import('./deletion-commands')));

  program
    .command('restore')
    .description('Bring back deleted sessions')
    .argument('<ID...>', 'As sessions --deleted lists them', listedIds)
    .option('--json', JSON_HELP)
    .action(action('restoreSessions', () => import('./deletion-commands')));

  program
    .command('purge')
    .description('Erase deleted sessions for good, and free their space')
    .argument('[ID...]', 'As sessions --deleted lists them (default: all)', listedIds)
    .option('--json', JSON_HELP)
    .action(action('purgeSessions', () => import('./deletion-commands')));
}
