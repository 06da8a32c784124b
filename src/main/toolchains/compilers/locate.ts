import { delimiter, isAbsolute, join, resolve } from 'node:path';
import which from 'which';
import { InputError } from '../../../core/base/errors';
import { runProgram } from '../../platform/processes';
import type { Settings } from '../../store/settings';
import { COMPILERS, type Compiler, type CompilerName } from './compilers';

const VERSION_SECONDS = 10;

export interface Installation {
  readonly path: string;
  readonly origin: 'the settings' | 'PATH' | 'the Vulkan SDK';
}

export interface CompilerStatus {
  readonly name: CompilerName;
  readonly language: string;
  readonly found?: Installation & { readonly version: string };
  /** Why it was not found, and what to do. */
  readonly problem?: string;
}

export function compilerStatuses(settings: Settings): Promise<CompilerStatus[]> {
  return Promise.all(
    Object.values(COMPILERS).map(async (compiler) => {
      const { name, language } = compiler;
      try {
        const installation = await locateCompiler(compiler, settings);
        return { name, language, found: { ...installation, version: await versionOf(compiler, installation.path) } };
      } catch (error) {
        if (error instanceof InputError) return { name, language, problem: error.message };
        throw error;
      }
    }),
  );
}

/** A program that the settings name is never passed over for another. */
export async function locateCompiler(compiler: Compiler, settings: Settings): Promise<Installation> {
  const { name, language, programs, installation } = compiler;
  const chosen = settings.compilers[name];
  if (chosen) {
    const path = isAbsolute(chosen) && (await which(chosen, { nothrow: true }));
    if (path) return { path, origin: 'the settings' };
    throw new InputError(`the settings give ${chosen} for ${name}, which is not the full path of a program`);
  }
  const { PATH, VULKAN_SDK } = process.env;
  const places = [
    ['PATH', PATH],
    ['the Vulkan SDK', VULKAN_SDK && ['bin', 'Bin'].map((folder) => join(VULKAN_SDK, folder)).join(delimiter)],
  ] as const;
  for (const [origin, folders] of places) {
    for (const program of folders ? programs : []) {
      const path = await which(program, { path: folders, nothrow: true });
      if (path) return { path: resolve(path), origin };
    }
  }
  throw new InputError(
    `${language} needs ${name}, which is neither on PATH nor in $VULKAN_SDK. Install ${installation}, or give its path in the settings.`,
  );
}

/** Empty if the program does not tell. */
export async function versionOf({ versionFlag }: Compiler, path: string, signal?: AbortSignal): Promise<string> {
  const { kind, stdout, stderr } = await runProgram(path, [versionFlag], { signal, timeLimitSeconds: VERSION_SECONDS });
  return kind === 'done' ? (stdout || stderr).trim().split(/\r?\n/)[0] : '';
}
