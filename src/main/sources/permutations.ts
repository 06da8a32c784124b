// Turns a file, what its project says and what the command line says into the modules that it stands for.
import { resolve } from 'node:path';
import { VULKAN_VERSIONS } from '../../core/analysis/source/languages';
import { InputError } from '../../core/base/errors';
import type { CompileOptions } from '../store/history/compilation';
import { parseCompileOptions } from '../toolchains/compilers/compile';
import type { SourceOptions } from './options';
import type { Settings } from './project/schema';
import type { Variant } from './variant';

/** Of one file. */
const MAX_PERMUTATIONS = 65_536;

type Value = string | number | boolean | null;
type Choice = readonly (readonly [name: string, value: Value])[];

export type Permutation = Pick<Variant, 'label' | 'compile' | 'spec'>;

const macroOf = (define: string): string => /^\w*/.exec(define)![0];

function checkCount(count: number): void {
  if (count > MAX_PERMUTATIONS) throw new InputError(`it has more than the limit of ${MAX_PERMUTATIONS} permutations`);
}

function combinations(axes: Readonly<Record<string, readonly Value[]>>): Choice[] {
  checkCount(Object.values(axes).reduce((count, values) => count * values.length, 1));
  return Object.entries(axes).reduce<Choice[]>(
    (choices, [name, values]) =>
      choices.flatMap((choice) => [...new Set(values)].map((value) => [...choice, [name, value] as const])),
    [[]],
  );
}

/** The command line's options lie over the project's. */
export function compileOptionsOf(settings: Settings, options: SourceOptions): CompileOptions {
  const { define = [], include = [], compiler = settings.compiler, targetEnv } = options;
  const flags = [
    ...((compiler === settings.compiler && settings.compilerFlags) || []),
    ...(options.compilerFlags ?? []),
  ];
  return parseCompileOptions({
    stage: options.stage ?? settings.stage,
    entryPoint: options.entryPoint ?? settings.entryPoint,
    defines: lastOfEach([...(settings.defines ?? []), ...define]),
    includeFolders: [...include.map((folder) => resolve(folder)), ...(settings.includeFolders ?? [])],
    vulkan:
      options.vulkan ?? settings.vulkan ?? VULKAN_VERSIONS.find((version) => targetEnv?.startsWith(`vulkan${version}`)),
    language: options.language ?? settings.language,
    compiler,
    compilerFlags: flags.length > 0 ? flags : undefined,
  });
}

/** Compilers refuse a macro that is defined twice. */
function lastOfEach(defines: readonly string[]): string[] {
  return [...new Map(defines.map((define) => [macroOf(define), define])).values()];
}

/** Each once. A macro or an entry point that the command line gives is not varied. */
export function permutationsOf(base: CompileOptions, settings: Settings, options: SourceOptions): Permutation[] {
  const pinned = new Set(options.define?.map(macroOf));
  const choices = new Map<string, string[]>();
  for (const axes of [settings.permutations ?? {}].flat()) {
    const free = Object.entries(axes).filter(([name]) => !pinned.has(name));
    for (const choice of combinations(Object.fromEntries(free))) {
      const defines = choice.flatMap(([name, value]) =>
        value === null ? [] : `${name}=${typeof value === 'boolean' ? Number(value) : value}`,
      );
      const key = defines.toSorted().join();
      if (!choices.has(key)) choices.set(key, defines);
    }
    checkCount(choices.size);
  }
  const varied = new Set([settings.permutations ?? {}].flat().flatMap((axes) => Object.keys(axes)));
  const fixed = base.defines.filter((define) => pinned.has(macroOf(define)) || !varied.has(macroOf(define)));
  const entries = Object.entries(settings.entryPoints ?? {}).filter(
    ([name, stage]) => (options.entryPoint ?? name) === name && (options.stage ?? stage) === stage,
  );
  return (entries.length > 0 ? entries : [undefined]).flatMap((entry) =>
    Array.from(choices.values(), (defines): Permutation => {
      const parts = [...(entry ? [entry[0]] : []), ...defines];
      return {
        label: parts.join() || (choices.size > 1 ? 'default' : undefined),
        compile: { ...base, ...(entry && { entryPoint: entry[0], stage: entry[1] }), defines: [...fixed, ...defines] },
      };
    }),
  );
}

/** Each permutation with each combination of the project's specialization constants. */
export function specialized<Each extends Permutation>(
  permutations: readonly Each[],
  settings: Settings,
  pinned: readonly string[] = [],
): Each[] {
  const spec = Object.fromEntries(Object.entries(settings.spec ?? {}).filter(([key]) => !pinned.includes(key)));
  if (Object.keys(spec).length === 0) return [...permutations];
  const choices = combinations(spec);
  checkCount(choices.length * permutations.length);
  return permutations.flatMap((permutation) =>
    choices.map((choice) => ({
      ...permutation,
      label: [permutation.label ?? [], choice.map((pair) => pair.join('='))].flat().join(),
      spec: Object.fromEntries(choice.map(([name, value]) => [name, String(value)])),
    })),
  );
}
