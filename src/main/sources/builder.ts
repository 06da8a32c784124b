import { readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { languageOf, type CompilerName } from '../../core/analysis/source/languages';
import { InputError, UsageError } from '../../core/base/errors';
import { getOrAdd } from '../../core/base/maps';
import { arraysIn, type ModuleArray } from '../../core/spirv/loading/load';
import type { ReadOptions } from '../../core/verifier/read-module';
import { withoutProcessNotes } from '../../core/spirv/process-notes';
import { inOneLine } from '../platform/compile-error';
import { namingFile, TemporaryFolderError } from '../platform/file-errors';
import { readRegularFile } from '../platform/files';
import { sha256 } from '../platform/hash';
import type { Jobs } from '../platform/jobs/jobs';
import { outputGuard } from '../platform/output-guard';
import { statsOf } from '../platform/outputs/places';
import { workerBundle } from '../platform/paths';
import { counted } from '../platform/terminal';
import { defaultHistoryPath } from '../platform/user-files';
import type { CompileOptions } from '../store/history/compilation';
import { SettingsStore } from '../store/settings';
import { Answers, compileIfSource, type CompileContext } from '../toolchains/compilers/compile';
import { firstUnknownFlag } from '../toolchains/compilers/harmless';
import { chooseCompiler, versionOf } from '../toolchains/compilers/locate';
import { Cache } from './cache';
import { Includes, type Closure } from './includes';
import { shipModule } from './tasks';
import type { Variant } from './variant';

export interface Built {
  readonly bytes: Uint8Array;
  readonly warnings: readonly string[];
}

interface KnownCompiler {
  readonly name: CompilerName;
  /** Tells it from every other build. */
  readonly identity: string;
}

interface BuilderOptions {
  readonly db?: string;
  readonly debugInfo: 'none' | 'lines';
}

/** Makes the modules of one run's variants. Nothing is made twice: not in the run, and not if the cache has it. */
export class Builder {
  private readonly cache = new Cache();
  private readonly includes = new Includes();
  private readonly pending = new Map<string, Promise<Uint8Array>>();
  private readonly compilers = new Map<string, Promise<KnownCompiler>>();
  private readonly context: CompileContext & { answers: Answers };
  private readonly counts = { asked: 0, compiled: 0 };
  /** A header's arrays are asked for one after another. */
  private header: { readonly path: string; readonly arrays: Promise<ModuleArray[]> } | undefined;
  private buildHash: string | undefined;

  constructor(
    private readonly folder: string,
    { db, debugInfo }: BuilderOptions,
  ) {
    this.context = { settings: new SettingsStore(db ?? defaultHistoryPath()), debugInfo, answers: new Answers() };
  }

  /** Undefined if there was no source. */
  get summary(): string | undefined {
    const { asked, compiled } = this.counts;
    if (asked === 0) return undefined;
    const rest = asked > compiled ? `; ${asked - compiled} more unchanged or identical` : '';
    return `compiled ${counted(compiled, 'shader')}${rest}`;
  }

  /** As the file or the compiler gives it. Any error names the file. */
  async build(variant: Variant, signal?: AbortSignal): Promise<Built> {
    const path = join(this.folder, variant.path);
    if (variant.compile) return this.compile(resolve(path), variant.compile, signal);
    if (!variant.isArray) return { bytes: await readRegularFile(path), warnings: [] };
    if (this.header?.path !== path) this.header = { path, arrays: readRegularFile(path).then(arraysIn) };
    const [name] = variant.label!.split(',');
    const array = (await this.header.arrays).find((each) => each.name === name);
    if (!array) throw new InputError(`${path}: it no longer has the array ${name}`);
    return { bytes: await namingFile(path, array.read), warnings: [] };
  }

  /** For a row of a report: the error is one line, and leaves out the file. */
  async bytesOf(variant: Variant, signal?: AbortSignal): Promise<Uint8Array> {
    try {
      return (await this.build(variant, signal)).bytes;
    } catch (error) {
      const isAboutShader =
        (error instanceof InputError || error instanceof UsageError) && !(error instanceof TemporaryFolderError);
      const path = join(this.folder, variant.path);
      throw isAboutShader ? inOneLine(error, [path, resolve(path), basename(path)]) : error;
    }
  }

  /** As the GPU gets it: after the project's optimizer, and with its specialization. */
  async shipped(variant: Variant, jobs: Jobs, options: ReadOptions, signal?: AbortSignal): Promise<Uint8Array> {
    const { optimize, spec } = variant;
    const bytes = await this.bytesOf(variant, signal);
    if (!optimize && !spec) return bytes;
    return this.remembered(['shipped', sha256(bytes), options, optimize, spec], () =>
      jobs.run(shipModule, { bytes, options, optimize, spec }, { signal }),
    );
  }

  /** `facts` are all that the result depends on, besides this build of SpirScope. A failure is not kept. */
  remembered(facts: unknown[], make: () => Promise<Uint8Array>, isStillTrue = () => true): Promise<Uint8Array> {
    // The launcher holds the hash of the whole program.
    this.buildHash ??= sha256(readFileSync(join(dirname(workerBundle), 'launcher.cjs')));
    const key = sha256(JSON.stringify([this.buildHash, facts]));
    return getOrAdd(this.pending, key, async () => {
      try {
        const kept = await Promise.resolve(this.cache.get(key));
        if (kept) return kept;
        const made = await make();
        if (isStillTrue()) this.cache.set(key, made);
        return made;
      } finally {
        this.pending.delete(key);
      }
    });
  }

  private async compile(path: string, given: CompileOptions, signal: AbortSignal | undefined): Promise<Built> {
    this.counts.asked++;
    const closure = this.includes.closureOf(path, given.includeFolders);
    for (const file of closure.files.keys()) outputGuard().noteInput(statsOf(file), { isKept: true });
    const { name, identity } = await this.compilerFor(path, given, signal);
    // An unknown flag may make the compiler read other files.
    const isClosed = closure.hash !== undefined && firstUnknownFlag(name, given.compilerFlags ?? []) < 0;
    const options = isClosed ? { ...given, defines: usedDefines(given.defines, closure) } : given;
    const make = async (): Promise<Uint8Array> => {
      this.counts.compiled++;
      const shader = { fileName: basename(path), filePath: path, bytes: await readRegularFile(path) };
      const { bytes, compilation } = await compileIfSource(shader, options, { ...this.context, signal });
      return Buffer.concat([
        Buffer.from(`${JSON.stringify(compilation?.warnings ?? [])}\n`),
        withoutProcessNotes(bytes),
      ]);
    };
    const facts = ['compiled', identity, closure.hash, options, this.context.debugInfo];
    const entry = Buffer.from(await (isClosed ? this.remembered(facts, make, closure.isCurrent) : make()));
    const end = entry.indexOf('\n');
    return {
      bytes: new Uint8Array(entry.subarray(end + 1)),
      warnings: JSON.parse(entry.toString('utf8', 0, end)) as string[],
    };
  }

  private compilerFor(path: string, options: CompileOptions, signal: AbortSignal | undefined): Promise<KnownCompiler> {
    const language = languageOf(path, options)!;
    return getOrAdd(this.compilers, `${language} ${options.compiler}`, async () => {
      const { settings, answers } = this.context;
      const { compiler, program } = chooseCompiler(language, options.compiler, settings.read());
      // The program may be a script or a stub before a library, so its version counts too.
      const version = await getOrAdd(answers.versions, program, () => versionOf(compiler, program, signal));
      return { name: compiler.name, identity: [compiler.name, version, sha256(await readRegularFile(program))].join() };
    });
  }
}

/** Permutations that differ only in macros that the shader never mentions are one. */
function usedDefines(defines: readonly string[], closure: Closure): string[] {
  const values = defines.map((define) => define.replace(/^\w*/, '')).join(' ');
  return defines.filter((define) => {
    const macro = /^\w*/.exec(define)![0];
    return closure.mayUse(macro) || values.includes(macro) || values.includes('##');
  });
}
