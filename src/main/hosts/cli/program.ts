import { Command } from 'commander';
import { version } from '../../../../package.json';
import { addOpenCommand } from './open';
import { addServeCommand } from './serve';
import { addAnalysisCommand } from '../../features/analysis/commands';
import { addBisectCommand } from '../../features/bisect/commands';
import { addComparingCommands } from '../../features/compare/commands';
import { addHistoryCommands } from '../../features/history/commands';
import { addModuleCommands } from '../../features/modules/commands';
import { addRunningCommands } from '../../features/running/commands';
import { stderr, stdout } from '../../platform/terminal';

/** Declares the commands. Each is imported only when it runs, so none pays for another's libraries. */
export function createProgram(): Command {
  const program = new Command('spirscope')
    .description('A workbench that shows what an optimizer did to a SPIR-V shader')
    .version(version, '--version', 'Print the version')
    .option('--db <FILE>', 'The history to use in place of the per-user one')
    .helpOption('-h, --help', 'Print this help')
    .helpCommand('help [COMMAND]', 'Print the help of a command')
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .configureOutput({ writeOut: (text) => stdout().write(text), writeErr: (text) => stderr().write(text) })
    .exitOverride();
  addModuleCommands(program);
  addHistoryCommands(program);
  addComparingCommands(program);
  addRunningCommands(program);
  addBisectCommand(program);
  addAnalysisCommand(program);
  addOpenCommand(program);
  addServeCommand(program);
  return program;
}
