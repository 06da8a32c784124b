import { LANGUAGES, type CompilerName, type ShaderLanguage } from '../../../core/analysis/source/languages';
import { InputError, UsageError } from '../../../core/base/errors';
import { runProgram } from '../../platform/processes';
import type { Settings } from '../../store/settings';
import { COMPILERS, type Compiler } from './compilers';
import { findTools, programAt, type Installation } from '../../platform/find-tools';

const VERSION_SECONDS = 10;

export interface CompilerStatus {
  readonly name: CompilerName;
  readonly language: string;
  readonly found?: Installation & { readonly version?: string };
  /** Why it was not found, and what to do. */
  readonly problem?: string;
  /** With a problem: the settings name it, so no other takes its place. */
  readonly isChosen?: boolean;
}

/** Starts none of them, so none has its version yet. */
export function locateCompilers(settings: Settings): CompilerStatus[] {
  return Object.values(COMPILERS).map((compiler) => {
    const { name, language } = compiler;
    try {
      return { name, language, found: locateCompiler(compiler, settings) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { name, language, problem: error.message, ...(settings.compilers[name] !== '' && { isChosen: true }) };
    }
  });
}

export async function withVersion(status: CompilerStatus, signal?: AbortSignal): Promise<CompilerStatus> {
  const { name, language, found } = status;
  if (!found) return status;
  try {
    return { name, language, found: { ...found, version: await versionOf(COMPILERS[name], found.path, signal) } };
  } catch (error) {
    if (error instanceof InputError) return { name, language, problem: error.message };
    throw error;
  }
}

/** The one that is asked for, or else the language's first that the settings name or that is installed. */
export function chooseCompiler(
  language: ShaderLanguage,
  asked: CompilerName | undefined,
  settings: Settings,
): { compiler: Compiler; program: string } {
  const { title, compilers } = LANGUAGES[language];
  if (asked && !compilers.includes(asked)) throw new UsageError(`${asked} does not compile ${title}`);
  const isThere = (name: CompilerName): boolean =>
    settings.compilers[name] !== '' || findTools(...COMPILERS[name].programs).length > 0;
  const compiler = COMPILERS[asked ?? compilers.find(isThere) ?? compilers[0]];
  return { compiler, program: locateCompiler({ ...compiler, language: title }, settings).path };
}

/** A program that the settings name is never passed over for another. */
function locateCompiler(compiler: Compiler, settings: Settings): Installation {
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
