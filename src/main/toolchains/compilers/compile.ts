import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { embeddedFiles } from '../../../core/analysis/source/embedded';
import { languageOf, LANGUAGES, stageOf } from '../../../core/analysis/source/languages';
import { SourceFiles } from '../../../core/analysis/source/source-files';
import { InputError, UsageError } from '../../../core/base/errors';
import { getOrAdd } from '../../../core/base/maps';
import { parseModule } from '../../../core/ir/parse';
import { readBinary } from '../../../core/spirv/binary';
import { looksLikeModule } from '../../../core/spirv/loading/load';
import { CompileError, ProgramError } from '../../platform/compile-error';
import { namingFile } from '../../platform/file-errors';
import { readInputFile, readRegularFile } from '../../platform/files';
import {
  compileOptionsSchema,
  type Compilation,
  type CompileOptions,
  type FileVersion,
} from '../../store/history/compilation';
import type { SettingsStore } from '../../store/settings';
import type { RecordRequest } from '../optimizer';
import { includesUnasked, takesPreamble, withIncludeExtension } from './glsl-includes';
import { chooseCompiler, versionOf } from './locate';
import { formatMessage, parseMessages } from './messages';
import { reportOf } from './report';
import { runCompiler, type DebugInfo } from './run-compiler';
import { sha256 } from '../../platform/hash';
import { withScratchFolder } from '../../platform/scratch';
import { checkTemporarySpace, inTemporarySpace, writeTemporaryFile } from '../../platform/temporary-space';

const TIME_LIMIT_SECONDS = 120;
const MAX_MESSAGES = 100;
const MAX_WARNINGS = 3;
const MAX_RAW_OUTPUT = 4000;

export type Shader = Pick<RecordRequest, 'fileName' | 'filePath' | 'bytes'>;

/** A file whose bytes are a module. */
export interface Input extends Shader {
  readonly compilation?: Compilation;
}

export interface CompileContext {
  readonly settings: SettingsStore;
  readonly signal?: AbortSignal;
  readonly timeLimitSeconds?: number;
  /** By default `variables`. */
  readonly debugInfo?: DebugInfo;
  /** What compilers have said about themselves, so that each is asked once for many shaders. */
  readonly answers?: Answers;
}

export class Answers {
  readonly versions = new Map<string, Promise<string>>();
  readonly takesPreamble = new Map<string, Promise<boolean>>();
}

export function parseCompileOptions(given: unknown): CompileOptions {
  const { data, error } = compileOptionsSchema.safeParse(given);
  if (error) throw new UsageError(error.issues[0].message);
  return data;
}

/** Compiles a file whose name or options say that it is source. What the compiler refuses is a CompileError. */
export async function compileIfSource(
  shader: Shader,
  options: CompileOptions,
  context: CompileContext,
): Promise<Input> {
  // Some builds give their modules the names of the sources.
  if (!languageOf(shader.fileName, options) || looksLikeModule(shader.bytes)) return shader;
  return withScratchFolder(async (scratch) => {
    const path = shader.filePath ?? (await saveIn(shader, join(scratch, 'upload')));
    return compileFile(shader, path, join(scratch, 'module.spv'), options, context);
  });
}

async function saveIn({ fileName, bytes }: Shader, folder: string): Promise<string> {
  const path = join(folder, basename(fileName));
  await inTemporarySpace(() => mkdir(folder));
  await namingFile(fileName, () => writeTemporaryFile(path, bytes));
  return path;
}

async function compileFile(
  { fileName, filePath, bytes: source }: Shader,
  path: string,
  output: string,
  given: CompileOptions,
  {
    settings,
    signal,
    timeLimitSeconds = TIME_LIMIT_SECONDS,
    debugInfo = 'variables',
    answers = new Answers(),
  }: CompileContext,
): Promise<Input> {
  const language = languageOf(fileName, given)!;
  const text = legacyHookDecode(source);
  const needsStage = language !== 'slang';
  const options = { ...given, stage: given.stage ?? (needsStage ? stageOf(fileName, text) : undefined) };
  if (needsStage && !options.stage) throw new UsageError(`${fileName}: its name tells no stage, so give one`);
  const { compiler, program } = chooseCompiler(language, given.compiler, settings.read());

  const folder = dirname(path);
  // Not absolute, because DXC also takes a leading slash for a flag.
  const input = `.${sep}${basename(path)}`;
  const includeFolders = options.includeFolders.map((included) => resolve(folder, included));
  const { compilerFlags = [] } = options;
  let invocation = { ...options, language, compilerFlags, includeFolders, input, text, output, folder };
  const isGlslang = compiler.name === 'glslang';
  const mustAsk =
    isGlslang &&
    language === 'glsl' &&
    includesUnasked(text) &&
    !(await getOrAdd(answers.takesPreamble, program, () => takesPreamble(program, signal)));
  if (mustAsk || (compiler.name.startsWith('glsl') && getBOMEncoding(source)?.startsWith('utf-16'))) {
    // It gets a copy of the same name, in UTF-8, that asks for `#include` if it must.
    const copy = { text: mustAsk ? withIncludeExtension(text) : text, folder: join(dirname(output), 'copy') };
    await saveIn({ fileName: basename(path), bytes: Buffer.from(copy.text) }, copy.folder);
    invocation = { ...invocation, ...copy, includeFolders: [folder, ...includeFolders] };
  }
  const { args, exit, module, warning } = await runCompiler(compiler, program, invocation, debugInfo, {
    folder: invocation.folder,
    signal,
    timeLimitSeconds,
  });
  await checkTemporarySpace(dirname(output), output);
  const printed = `${exit.stdout}\n${exit.stderr}`.trim();

  const messages = parseMessages(printed).slice(0, MAX_MESSAGES);
  if (exit.kind !== 'done' || !existsSync(output)) {
    const standIn =
      given.compiler || language !== 'hlsl' || compiler.name === 'dxc' ? '' : ', in the place of the missing dxc,';
    const headline = `${fileName}: ${compiler.name}${standIn} ${exit.kind === 'done' ? 'wrote no module' : exit.description}`;
    if (exit.kind === 'time-limit' || !messages.some(({ severity }) => severity === 'error')) {
      throw new ProgramError(headline, printed.slice(0, MAX_RAW_OUTPUT));
    }
    const report = await reportOf(messages, { name: input, text }, folder);
    throw new CompileError(headline, messages.map(formatMessage).join('\n'), report);
  }

  // For HLSL, glslang only warns, and writes a shader that does nothing.
  if (printed.includes('Entry point not found'))
    throw new InputError(`${fileName}: it has no function ${options.entryPoint ?? 'main'}, so name its entry point`);

  const bytes = module ?? (await readInputFile(output));
  const names = await namingFile(`the output of ${compiler.name}`, () => namesIn(bytes));
  const included = new Set(names.map((name) => resolve(folder, name)));
  included.delete(path);
  const files = filePath ? [{ path, hash: sha256(source) }, ...(await versionsOf(included))] : [];
  const command = [program, ...args.map((arg) => (arg === output ? basename(output) : arg))];
  const warnings = [...new Set(messages.filter(({ severity }) => severity === 'warning').map(formatMessage))];
  if (warnings.length > MAX_WARNINGS) {
    warnings.splice(MAX_WARNINGS, Infinity, `${compiler.name} gave more warnings than these`);
  }
  if (warning) warnings.push(warning);
  const [preferred] = LANGUAGES[language].compilers;
  if (!given.compiler && compiler.name !== preferred)
    warnings.push(`${preferred} is not installed, so ${compiler.name} compiled it`);
  const version = await getOrAdd(answers.versions, program, () => versionOf(compiler, program, signal));
  return { fileName, filePath, bytes, compilation: { options, command, version, warnings, files } };
}

/** Every file that the debug info of a module mentions. */
function namesIn(bytes: Uint8Array): string[] {
  const files = [...embeddedFiles(parseModule(readBinary(bytes))).values()];
  return [...files.map(({ name }) => name), ...new SourceFiles(files).names];
}

/** Of the paths that are files: `#line` can give any name. */
async function versionsOf(paths: Iterable<string>): Promise<FileVersion[]> {
  const versions = [...paths].map((path) =>
    readRegularFile(path).then(
      (bytes) => [{ path, hash: sha256(bytes) }],
      () => [],
    ),
  );
  return (await Promise.all(versions)).flat();
}
