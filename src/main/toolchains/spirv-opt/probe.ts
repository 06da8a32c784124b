import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { InputError } from '../../../core/base/errors';
import { namingFile } from '../../platform/file-errors';
import { programAt } from '../../platform/find-tools';
import { runProgram } from '../../platform/processes';
import { sha256 } from '../../platform/hash';

export interface OptimizerFlag {
  /** With its dashes, and without an argument. */
  readonly flag: string;
  /** As the help writes it, such as `--scalar-replacement[=<n>]`. */
  readonly usage: string;
  readonly description: string;
  /** For `-O`, `-Os` and `--legalize-hlsl`: the passes, under the names that the binary prints. */
  readonly passes: readonly string[];
}

/** What a spirv-opt binary says of itself. */
export interface OptimizerProbe {
  /** Absolute. */
  readonly path: string;
  /** Such as `2024.3`. */
  readonly version: string;
  /** SHA-256 of the file, in hex. */
  readonly hash: string;
  /** Those in its help. A binary takes a few more. */
  readonly flags: readonly OptimizerFlag[];
}

const TIME_LIMIT_SECONDS = 30;

/** Runs a binary with `--version` and `--help`. An InputError if it cannot start or is not spirv-opt. */
export async function probeOptimizer(file: string, signal?: AbortSignal): Promise<OptimizerProbe> {
  // On Windows, the extension may be left out.
  const path = programAt(resolve(file)) ?? resolve(file);
  const options = { signal, timeLimitSeconds: TIME_LIMIT_SECONDS };
  const { kind, description, stdout, stderr } = await runProgram(path, ['--version'], options);
  const version = /SPIRV-Tools v?(\d+\.\d+)/.exec(stderr + stdout)?.[1];
  if (!version) {
    throw new InputError(
      `${path}: not spirv-opt: its --version ${kind === 'done' ? 'names no SPIRV-Tools' : description}`,
    );
  }
  const flags = flagsOf((await runProgram(path, ['--help'], options)).stdout);
  // spirv-val and spirv-dis give the same version.
  if (!flags.some(({ flag }) => flag === '-O')) throw new InputError(`${path}: not spirv-opt: its --help has no -O`);
  const bytes = await namingFile(path, () => readFile(path));
  return { path, version, hash: sha256(bytes), flags };
}

function flagsOf(help: string): OptimizerFlag[] {
  return help
    .split(/^ {2}(?=-)/m)
    .slice(1)
    .map((section) => {
      const [usage, ...lines] = section.split(/\r?\n/);
      const isPass = (line: string): boolean => line.startsWith('\t\t');
      const text = lines.filter((line) => !isPass(line)).join(' ');
      return {
        flag: /^[-\w]+/.exec(usage)![0],
        usage: usage.trim(),
        description: text.replace(/\s+/g, ' ').trim(),
        passes: lines.filter(isPass).map((line) => line.trim()),
      };
    });
}
