import { Help, type Command, type Option } from 'commander';
import { version } from '../../../../package.json';
import { addLaunchCommands } from './commands';
import { StrictCommand } from '../../platform/cli/unknown-options';
import { stderr, stdout } from '../../platform/terminal';
import { loadFeatures } from '../features';

/** Build scripts that probe spirv-opt look for these first words. The release is the one whose flags `opt` takes. */
const OPT_VERSION = `SPIRV-Tools v2026.4 compatible flags, SpirScope ${version}`;

/** Declares the commands. Each is imported only when it runs, so none pays for another's libraries. */
export async function createProgram(args: readonly string[] = []): Promise<Command> {
  const program = new StrictCommand('spirscope')
    .description('A workbench that shows what an optimizer did to a SPIR-V shader')
    .version(args[0] === 'opt' ? OPT_VERSION : version, '--version', 'Print the version')
    .option('--db <FILE>', 'The history to use in place of the per-user one')
    .helpOption('-h, --help', 'Print this help')
    .helpCommand('help [COMMAND]', 'Print the help of a command')
    .configureHelp({ showGlobalOptions: true, groupItems: ownGroupFirst, subcommandTerm: (command) => command.name() })
    .configureOutput({ writeOut: (text) => stdout().write(text), writeErr: (text) => stderr().write(text) })
    .exitOverride();
  for (const { commands } of await loadFeatures()) (await commands?.())?.addCommands(program);
  addLaunchCommands(program);
  return program;
}

/** A command's own options come before those that it shares, which have a heading. */
function ownGroupFirst<Item extends Command | Option>(
  all: Item[],
  visible: Item[],
  groupOf: (item: Item) => string,
): Map<string, Item[]> {
  const isShared = (item: Item): number => Number(groupOf(item) !== 'Options:');
  return new Help().groupItems(
    all.toSorted((a, b) => isShared(a) - isShared(b)),
    visible,
    groupOf,
  );
}
