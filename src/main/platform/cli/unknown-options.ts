import { Command, type ParseOptionsResult } from 'commander';
import { UsageError } from '../../../core/base/errors';
import { closestFlag } from '../../../core/base/nearest';

/** Gets all arguments but the command's own options, whose names are `known`. */
type Check = (args: readonly string[], known: readonly string[]) => void;

const checks = new WeakMap<Command, Check>();

/** For a command that passes on the options that it does not know. */
export function checkOthersWith(command: Command, check: Check): Command {
  checks.set(command, check);
  return command.allowUnknownOption();
}

/** Names an unknown option before all else. Its value looks like one input too many, and a misspelt one is missed. */
export class StrictCommand extends Command {
  override createCommand(name?: string): Command {
    return new StrictCommand(name);
  }

  override parseOptions(args: string[]): ParseOptionsResult {
    const parsed = super.parseOptions(args);
    const { unknown } = parsed;
    if (!this.parent || unknown.length === 0 || unknown.includes('-h') || unknown.includes('--help')) return parsed;
    const known = ['--help', ...[...this.options, ...this.parent.options].flatMap(({ long }) => long ?? [])];
    const check = checks.get(this);
    if (check) {
      // The program has kept the operands before the first option.
      const before = this.parent.args.slice(1, this.parent.args.length - args.length);
      check([...before, ...parsed.operands, ...unknown], known);
      return parsed;
    }
    const [name] = unknown[0].split('=');
    if (known.includes(name)) throw new UsageError(`${name} takes no argument`);
    const guess = closestFlag(name, known);
    throw new UsageError(`unknown option '${name}'${guess ? `; did you mean ${guess}?` : ''}`);
  }
}
