// Decides which files below a folder are shaders, and what modules each stands for.
import { basename, dirname, extname, join, resolve } from 'node:path';
import { languageOf, languageOfFile, STAGE_NAMES, stageOf } from '../../core/analysis/source/languages';
import { InputError } from '../../core/base/errors';
import { append } from '../../core/base/maps';
import { namingFile } from '../platform/file-errors';
import { findModules, sortFile, type FoundFile, type FoundModules } from '../platform/find-modules';
import { describeLeftOut, groupLeftOut, type Reason } from '../platform/left-out';
import type { CompileOptions } from '../store/history/compilation';
import { Includes, type Closure } from './includes';
import { hasCompileOptions, type SourceOptions } from './options';
import { compileOptionsOf, permutationsOf, specialized } from './permutations';
import { PROJECT_FILE, projectFileFor } from './project/locate';
import type { Project } from './project/project';
import type { Settings } from './project/schema';
import type { FoundVariants, Shelf, Variant } from './variant';

const VERSION_FIRST = /^\s*#\s*version\b/;
/** For a file whose extension does not say that it is source. */
const SHADER_SIGNS = /^\s*#\s*version\b|:\s*SV_\w|\[\s*(?:numthreads|shader)\s*\(/i;

export interface Search extends Shelf {
  readonly options: SourceOptions;
  /** An output folder. */
  readonly except?: string;
  /** Whether each value of a project's specialization constants is a variant. */
  readonly isSpecialized?: boolean;
  /** The constants that the command line varies in place of the project. */
  readonly pinned?: readonly string[];
}

interface Candidate {
  readonly file: FoundFile;
  readonly project: Project | undefined;
  readonly settings: Settings;
  /** Undefined unless the project has a list. */
  readonly isListed?: boolean;
  /** If it is text. */
  readonly compile?: CompileOptions;
}

interface Source extends Candidate {
  readonly compile: CompileOptions;
  readonly closure: Closure;
}

/** It is an error if there is none. */
export async function findVariants(search: Search): Promise<FoundVariants> {
  const { folder, only, options } = search;
  if (only !== undefined) return { variants: await variantsOfFile(search, only), unreadable: [], leftOut: [] };
  const found = findModules(folder, search.except);
  const leaveOut = (file: FoundFile, reason: Reason): void => append(found.passedOver, reason, file.path);
  const { modules, texts, unreadable } = await withProjects(folder, found, leaveOut);

  const isAsked = options.sources === true || hasCompileOptions(options) || found.modules.length === 0;
  const moduleNames = new Set(found.modules.map(({ path }) => basename(path)));
  // In any folder, since builds often have one of their own.
  const isBuilt = ({ path }: FoundFile): boolean => productsOf(basename(path)).some((name) => moduleNames.has(name));
  const includes = new Includes();
  const sources = texts.flatMap(({ file, project, settings, isListed }): Source[] => {
    const compile = compileOptionsOf(settings, options);
    const isNamed = languageOfFile(file.path) !== undefined;
    const isTaken = isAsked || project !== undefined;
    // A project that lists a file of its own extension has said that it is source.
    const language = languageOf(file.path, compile) ?? (isListed && compile.stage ? 'glsl' : undefined);
    const closure = isTaken && language && includes.closureOf(resolve(folder, file.path), compile.includeFolders);
    if (closure && (isNamed || [...closure.files.values()].some(({ code }) => SHADER_SIGNS.test(code))))
      return [{ file, project, settings, compile: isNamed ? compile : { ...compile, language }, closure }];
    const isMissed = !isTaken && isNamed && stageOf(basename(file.path), '') && !isBuilt(file);
    leaveOut(file, isMissed ? 'uncompiled' : 'text');
    return [];
  });
  const included = new Set(sources.flatMap(({ closure }) => [...closure.files.keys()].slice(1)));
  const shaders = sources.filter((source) => {
    const reason = reasonAgainst(source, included.has(resolve(folder, source.file.path)));
    if (reason) leaveOut(source.file, reason);
    return !reason;
  });
  const products = new Set(shaders.flatMap(({ file }) => productsOf(file.path)));
  const productNames = new Set(shaders.map(({ file }) => `${basename(file.path)}.spv`));
  const others = modules.filter(({ file, isListed }) => {
    const path = file.path.replace(/#[^/\\]*(?=\.spv$)/, '');
    // With the source's whole name it may lie in a build's own folder.
    const isProduct = products.has(path) || (!isListed && productNames.has(basename(path)));
    if (isProduct || isListed === false) leaveOut(file, isProduct ? 'product' : 'unlisted');
    return !isProduct && isListed !== false;
  });

  const variants: Variant[] = [];
  for (const candidate of [...others, ...shaders])
    for (const variant of await expand(candidate, search)) variants.push(variant);
  const leftOut = groupLeftOut(found.passedOver);
  if (variants.length > 0) return { variants: variants.sort((a, b) => b.size - a.size), unreadable, leftOut };
  const lack = `${folder}: there is no .spv or .spvasm file below it, no shader source, and no other SPIR-V`;
  throw unreadable.at(0)?.error ?? new InputError([lack, ...leftOut.map(describeLeftOut)].join('; '));
}

/** A file that the user names is a shader, whatever a search of its folder would make of it. */
async function variantsOfFile(search: Search, name: string): Promise<Variant[]> {
  const path = resolve(search.folder, name);
  const project = await readProject(projectFileFor(search.folder));
  const listed = project?.settingsOf(path);
  const own = typeof listed === 'object' ? { project, settings: listed } : { project: undefined, settings: {} };
  const { kind, ...file } = await namingFile(join(search.folder, name), () => sortFile(search.folder, name));
  const compile = compileOptionsOf(own.settings, search.options);
  const language = languageOf(name, compile) ?? (compile.stage && kind === 'text' ? 'glsl' : undefined);
  if (kind === 'module' || !language) return expand({ file, ...own }, search);
  return expand({ file, ...own, compile: languageOf(name, compile) ? compile : { ...compile, language } }, search);
}

async function readProject(file: string | undefined): Promise<Project | undefined> {
  return file === undefined ? undefined : (await import('./project/project')).Project.read(file);
}

/** Gives each file what its nearest project says, and leaves out what that does not want. */
async function withProjects(
  folder: string,
  found: FoundModules,
  leaveOut: (file: FoundFile, reason: Reason) => void,
): Promise<{ modules: Candidate[]; texts: Candidate[]; unreadable: FoundVariants['unreadable'] }> {
  const projects = new Map<string, Project | undefined>([['.', await readProject(projectFileFor(folder))]]);
  const all = [...found.modules, ...found.texts, ...found.unreadable].map(({ path }) => path);
  const projectOf = (path: string): Project | undefined =>
    projects.has(dirname(path)) ? projects.get(dirname(path)) : projectOf(dirname(path));
  const isExcluded = (path: string): boolean => projectOf(path)?.settingsOf(resolve(folder, path)) === 'excluded';
  for (const path of all.filter((each) => basename(each) === PROJECT_FILE).sort((a, b) => a.length - b.length)) {
    // What a project excludes stays out, with any project of its own.
    if (dirname(path) !== '.' && isExcluded(path)) continue;
    const project = await readProject(resolve(folder, path));
    project?.requireMatches(all.map((each) => resolve(folder, each)));
    projects.set(dirname(path), project);
  }
  const candidates = (files: readonly FoundFile[], isModule: boolean): Candidate[] =>
    files.flatMap((file) => {
      const project = projectOf(file.path);
      const settings = project?.settingsOf(resolve(folder, file.path)) ?? {};
      if (typeof settings === 'object') return { file, project, settings, isListed: project?.hasList || undefined };
      if (isModule && settings === 'unlisted') return { file, project, settings: {}, isListed: false };
      const isShader = languageOfFile(file.path) && stageOf(basename(file.path), '');
      leaveOut(file, settings === 'excluded' || isShader ? settings : 'text');
      return [];
    });
  for (const { path } of found.unreadable) if (isExcluded(path)) leaveOut({ path, size: 0 }, 'excluded');
  const unreadable = found.unreadable.filter(({ path }) => !isExcluded(path));
  return { modules: candidates(found.modules, true), texts: candidates(found.texts, false), unreadable };
}

/** Why a source file is no shader of its own. What is meant as one is compiled even if it is broken, and so fails. */
function reasonAgainst({ file, project, settings, compile, closure }: Source, isIncluded: boolean): Reason | undefined {
  const codes = Array.from(closure.files.values(), ({ code }) => code);
  const [language, own] = [languageOf(file.path, compile), codes.at(0)];
  if (own === undefined) return undefined;
  const named = Object.keys(settings.entryPoints ?? {}).join('|') || compile.entryPoint;
  const entry = new RegExp(String.raw`\b(?:${(language !== 'glsl' && named) || 'main'})\s*\(|\[\s*shader\s*\(`);
  const hasEntry = codes.some((code) => entry.test(code));
  const ownStage = stageOf(basename(file.path), own);
  const hasStage = language === 'slang' || (compile.stage ?? settings.entryPoints ?? ownStage) !== undefined;
  const isWhole = language !== 'glsl' || VERSION_FIRST.test(own);
  if (isIncluded) return hasEntry && hasStage && isWhole ? undefined : 'include';
  if (hasEntry) return hasStage || project ? undefined : 'no-stage';
  if (language === 'glsl' ? isWhole && ownStage : project && named && hasStage) return undefined;
  return ownStage || SHADER_SIGNS.test(own) ? 'no-entry' : 'include';
}

/** What builds call the module of `a.frag`. */
function productsOf(path: string): string[] {
  const stem = path.slice(0, path.length - extname(path).length);
  const stage = STAGE_NAMES.find((name) => path.endsWith(`.${name}`));
  const ofStage = stage ? [`${stem}_${stage}.spv`, join(dirname(path), `${stage}.spv`)] : [];
  return [`${path}.spv`, `${path}.spvasm`, `${path}.h`, `${path}.spv.h`, `${stem}.spv`, ...ofStage];
}

async function expand({ file, project, settings, compile }: Candidate, search: Search): Promise<Variant[]> {
  const { path, size, arrays } = file;
  const { optimize, budgets, disable } = settings;
  return namingFile(`${project ? `${project.file}: ` : ''}${path}`, () => {
    const plain: Pick<Variant, 'label' | 'isArray' | 'compile'>[] = compile
      ? permutationsOf(compile, settings, search.options)
      : (arrays?.map((label) => ({ label, isArray: true })) ?? [{}]);
    const all = search.isSpecialized ? specialized(plain, settings, search.pinned) : plain;
    return all.map((each) => ({ path, size, project: project?.file, optimize, budgets, disable, ...each }));
  });
}
