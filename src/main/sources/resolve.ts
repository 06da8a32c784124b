import { statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError, UsageError } from '../../core/base/errors';
import { foreignFormatOf } from '../../core/spirv/loading/foreign-formats';
import { HEAD_BYTES, moduleFormOf } from '../../core/spirv/loading/load';
import { inputName, isStdin } from '../platform/io';
import { counted, warnAbout } from '../platform/terminal';
import { defaultHistoryPath } from '../platform/user-files';
import { SettingsStore } from '../store/settings';
import { compileIfSource } from '../toolchains/compilers/compile';
import { Builder } from './builder';
import { findVariants } from './find';
import type { ModuleInput, Needs } from './input';
import type { SourceOptions } from './options';
import { compileOptionsOf } from './permutations';
import { nameOf, type Variant } from './variant';

const MAX_NAMED = 5;

interface Named {
  readonly path: string;
  readonly label?: string;
}

/** The variant of that label, or else all that the file has. */
export async function variantsNamed(
  { path, label }: Named,
  options: SourceOptions,
  isSpecialized = false,
): Promise<readonly Variant[]> {
  const find = async (isSpecialized: boolean): Promise<readonly Variant[]> =>
    (await findVariants({ folder: dirname(path), only: basename(path), options, isSpecialized })).variants;
  if (label === undefined) return find(isSpecialized);
  const [plain, special] = [await find(false), await find(true)];
  const named = special.find((each) => each.label === label) ?? plain.find((each) => each.label === label);
  if (!named) throw new UsageError(`${path} has no ${label}; it has ${listed(path, plain)}`);
  // Without its constants' values, a label stands for all of them.
  const own = isSpecialized && !named.spec ? special.filter((each) => each.label?.startsWith(`${label},`)) : [];
  return own.length > 0 ? own : [named];
}

function listed(path: string, variants: readonly Variant[]): string {
  const names = variants.slice(0, MAX_NAMED).map(({ label }) => nameOf({ path, label }));
  return names.join(', ') + (variants.length > MAX_NAMED ? ` and ${variants.length - MAX_NAMED} more` : '');
}

/** `bytes` are the file's. */
export async function resolveInput(
  { path, label, bytes }: Named & { readonly bytes: Uint8Array },
  given: SourceOptions,
  { debugInfo = 'none', isShipped, isRecorded, takesArrays }: Needs,
): Promise<ModuleInput> {
  const options = { ...given, entryPoint: given.entryPoint ?? /^[A-Za-z_]\w*(?=:|$)/.exec(given.entry ?? '')?.[0] };
  const context = { settings: new SettingsStore(options.db ?? defaultHistoryPath()), debugInfo };
  const name = inputName(nameOf({ path, label }));
  // What cannot be read again, and has no folder of its own.
  if (isStdin(path) || !statSync(path).isFile()) {
    if (moduleFormOf(bytes)) return { bytes };
    const { include = [], stage, compiler, language = stage && !compiler ? 'glsl' : undefined } = options;
    const compile = compileOptionsOf({}, { ...options, language, include: ['.', ...include] });
    const module = await compileIfSource({ fileName: basename(name), bytes }, compile, context);
    warnAbout(name, module.compilation?.warnings ?? []);
    return module;
  }

  const variants = await variantsNamed({ path, label }, options, isShipped);
  const [variant] = variants;
  if (takesArrays && variant.isArray && label === undefined) return { bytes, optimize: variant.optimize };
  if (variants.length > 1 && (variant.isArray ?? isShipped))
    throw new UsageError(`${name} holds ${counted(variants.length, 'module')}; name one: ${listed(path, variants)}`);
  if (variants.length > 1)
    warnAbout(name, [
      `of its ${variants.length} permutations this is the first, ${nameOf({ path, label: variant.label })}`,
    ]);
  const { optimize, spec, budgets, disable, compile } = variant;
  if (
    !compile &&
    !moduleFormOf(bytes) &&
    foreignFormatOf(legacyHookDecode(bytes.subarray(0, HEAD_BYTES)))?.description.startsWith('shader source')
  )
    throw new InputError(
      `${name}: line 1: not SPIR-V: this looks like shader source; --language or --stage has it compiled`,
    );
  const settings = { optimize, spec, budgets, disable, path: variant.isArray ? undefined : path };
  if (compile && isRecorded) {
    const module = await compileIfSource(
      { fileName: basename(path), filePath: resolve(path), bytes },
      compile,
      context,
    );
    warnAbout(name, module.compilation?.warnings ?? []);
    return { ...module, ...settings };
  }
  const builder = new Builder(dirname(path), { db: options.db, debugInfo: debugInfo === 'none' ? 'none' : 'lines' });
  const built = await builder.build(variant);
  warnAbout(name, built.warnings);
  return { bytes: built.bytes, ...settings };
}
