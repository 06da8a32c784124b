import { dirname, join, resolve } from 'node:path';
import { InputError } from '../../../core/base/errors';
import { withScratchFolder } from '../../platform/scratch';
import { writeTemporaryFile } from '../../platform/temporary-space';
import type { Session } from '../../store/history/session';
import { compileIfSource, type CompileContext, type Input } from '../../toolchains/compilers/compile';
import { requireHarmless } from '../../toolchains/compilers/harmless';
import type { HeldSource } from './held-source';
import type { EditedText, TextKind } from './models';
import { requireUserFile } from './original';
import { sealed } from './sealing';

/** Compiles the text as if it stood in the session's file, which stays as it is. */
export async function compileInPlace(
  session: Session,
  { text, fileHash }: Required<EditedText>,
  context: CompileContext,
): Promise<Input> {
  const filePath = requireUserFile(session);
  const { options, files } = session.compilation!;
  const includeFolders = ['.', ...options.includeFolders].map((folder) => resolve(dirname(filePath), folder));
  const shader = { fileName: session.fileName, bytes: Buffer.from(text) };
  const { compilation, ...input } = await compileIfSource(shader, { ...options, includeFolders }, context);
  const versions = files.map((file) => (file.path === filePath ? { ...file, hash: fileHash } : file));
  return { ...input, filePath, compilation: { ...requireCompiled(compilation), options, files: versions } };
}

/** Compiles GLSL that came from the module, and reads no file of this machine. */
export async function compileSealed(
  session: Session,
  held: HeldSource,
  { kind, text }: { kind: TextKind; text: string },
  context: CompileContext,
): Promise<Input> {
  const isOriginal = kind === 'original';
  const { defines = [], compiler, compilerFlags } = (isOriginal && session.compilation?.options) || {};
  // Flags are for one compiler, so another may not stand in for it.
  const options = { ...held.options, defines, compiler: compiler ?? (compilerFlags && 'glslang'), compilerFlags };
  if (session.importedAt !== undefined) requireHarmless(options);
  if (!options.stage) throw new InputError('GLSL has no stage for the entry point of this module');
  const stem = session.fileName.replace(/\..*/s, '').replace(/[^\p{Letter}\p{Number}_-]/gu, '_');
  const fileName = `${stem.slice(0, 100)}-${isOriginal ? 'edited' : 'decompiled'}.${options.stage}`;
  const source = sealed(text, isOriginal ? held.others : []);
  // More debug info than the session had would swamp a comparison with it.
  const alike = held.hasLinesOnly ? ({ ...context, debugInfo: 'lines' } as const) : context;
  return withScratchFolder(async (folder) => {
    for (const file of source.files) await writeTemporaryFile(join(folder, file.name), Buffer.from(file.text));
    const shader = { fileName, bytes: Buffer.from(source.text) };
    const { compilation, ...input } = await compileIfSource(shader, { ...options, includeFolders: [folder] }, alike);
    return { ...input, compilation: { ...requireCompiled(compilation), options } };
  });
}

function requireCompiled(compilation: Input['compilation']): NonNullable<Input['compilation']> {
  if (!compilation) throw new InputError('the text is SPIR-V, and not shader source');
  return compilation;
}
