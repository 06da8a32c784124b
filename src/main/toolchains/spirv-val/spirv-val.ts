import { dirname, join } from 'node:path';
import { VERIFIER_OPTIONS } from '../../../core/pipeline/flags';
import { writeBinary } from '../../../core/spirv/binary';
import { findTools, programAt } from '../../platform/find-tools';
import { runProgramSync } from '../../platform/processes';
import { impliedOptions } from '../spirv-opt/plan';
import { oneLine } from '../spirv-opt/plain-run';

const TIME_LIMIT_SECONDS = 120;

export interface SpirvVal {
  readonly path: string;
  /** Such as `2024.3`. */
  readonly version: string;
}

/** `silent` if it crashed or ran out of time. */
export type Opinion =
  | { readonly kind: 'valid' | 'silent' }
  | {
      readonly kind: 'invalid';
      readonly message: string;
      /** Its first line, which is without the instruction. */
      readonly headline: string;
      /** Which instruction it is about, from 1; 0 for the whole module. */
      readonly position: number;
    };

/** The newest of those on PATH, in the SDK, and beside optimizers that the user chose: older ones miss faults. */
export function findSpirvVal(optimizers: readonly string[]): SpirvVal | undefined {
  const beside = optimizers.flatMap((path) => programAt(join(dirname(path), 'spirv-val')) ?? []);
  return [...new Set([...beside, ...findTools('spirv-val').map(({ path }) => path)])]
    .flatMap((path) => {
      const { stdout, stderr } = runProgramSync(path, ['--version'], { timeLimitSeconds: TIME_LIMIT_SECONDS });
      const version = /SPIRV-Tools v?(\d+\.\d+)/.exec(stdout + stderr)?.[1];
      return version ? [{ path, version }] : [];
    })
    .sort((a, b) => b.version.localeCompare(a.version, 'en', { numeric: true }))
    .at(0);
}

/** Those of an optimizer's flags that say how to validate. Nothing else of a session reaches spirv-val. */
export function validatorOptions(flags: readonly string[]): string[] {
  return [...flags, ...impliedOptions(flags)].flatMap((flag) => {
    const [, name, value] = /^--([a-z-]+)(?:=(\w[\w.]*))?$/.exec(flag) ?? ([] as (string | undefined)[]);
    const option = VERIFIER_OPTIONS.find((known) => known.name === name);
    if (!option || Boolean(option.placeholder) !== (value !== undefined)) return [];
    return value === undefined ? [flag] : [`--${name}`, value];
  });
}

/** It waits, so that a bisection stays one piece of work that Ctrl+C or the end of its thread can stop. */
export function askSpirvVal({ path }: SpirvVal, options: readonly string[], words: Uint32Array): Opinion {
  const { status, stdout, stderr } = runProgramSync(path, [...options, '-'], {
    input: writeBinary(words),
    timeLimitSeconds: TIME_LIMIT_SECONDS,
  });
  if (status !== 1) return { kind: status === 0 ? 'valid' : 'silent' };
  const said = (stderr || stdout).trim();
  const [, position = 0, message] = /^(?:line (\d+): )?(.*)/s.exec(oneLine(said))!;
  const headline = said.split(/\r?\n/)[0].replace(/^error: (line \d+: )?/, '');
  return { kind: 'invalid', message, headline, position: Number(position) };
}
