import { InvalidArgumentError, Option } from 'commander';
import { folderRunId } from '../store/history/folder-run';

/** `conflicts` are the options that only a new run can follow. */
export function fromOption(conflicts: string[]): Option {
  return new Option('--from <ID>', 'Report on a run in the history, such as f3, in place of a new one')
    .argParser((text) => {
      const id = folderRunId(text);
      if (id === undefined)
        throw new InvalidArgumentError('It must be an id such as f3, as `spirscope sessions` lists.');
      return id;
    })
    .conflicts(conflicts);
}

export const NO_SAVE = ['--no-save', 'Do not keep the run on a folder in the history'] as const;
