import { InputError } from '../../../core/base/errors';
import { runProgram } from '../../platform/processes';
import type { Settings } from '../../store/settings';
import { COMPILERS, type Compiler, type CompilerName } from './compilers';
import { findTools, programAt, type Installation } from '../../platform/find-tools';

const VERSION_SECONDS = 10;

export interface CompilerStatus {
  readonly name: CompilerName;
  readonly language: string;
  readonly found?: Installation & { readonly version?: string };
  /** Why it was not found, and what to do. */
  readonly problem?: string;
}

/** Starts none of them, so none has its version yet. */
export function locateCompilers(settings: Settings): CompilerStatus[] {
  return Object.values(COMPILERS).map((compiler) => {
    const { name, language } = compiler;
    try {
      return { name, language, found: locateCompiler(compiler, settings) };
    } catch (error) {
      if (error instanceof InputError) return { name, language, problem: error.message };
      throw error;
    }
  });
}

export async function withVersion(status: CompilerStatus, signal?: AbortSignal): Promise<CompilerStatus> {
  const { name, language, found } = status;
  if (!found) return status;
  const compiler = Object.values(COMPILERS).find((other) => other.name === name)!;
  try {
    return { name, language, found: { ...found, version: await versionOf(compiler, found.path, signal) } };
  } catch (error) {
    if (error instanceof InputError) return { name, language, problem: error.message };
    throw error;
  }
}

/** A program that the settings name is never passed over for another. */
export function locateCompiler(compiler: Compiler, settings: Settings): Installation {
  const { name, language, programs, installation } = compiler;
  const chosen = settings.compilers[name];
  if (chosen) {
    const path = programAt(chosen);
    if (path) return { path, origin: 'the settings' };
    throw new InputError(`the settings give ${chosen} for ${name}, which is not the full path of a program`);
  }
  const found = findTools(...programs).at(0);
  if (found) return found;
  throw new InputError(
    `${language} needs ${name}, which is neither on PATH nor in $VULKAN_SDK. Install ${installation}, or give its path in the settings.`,
  );
}

/** Empty if the program does not tell. */
export async function versionOf({ versionFlag }: Compiler, path: string, signal?: AbortSignal): Promise<string> {
  const { kind, stdout, stderr } = await runProgram(path, [versionFlag], { signal, timeLimitSeconds: VERSION_SECONDS });
  return kind === 'done' ? (stdout || stderr).trim().split(/\r?\n/)[0] : '';
}
