import { join, relative } from 'node:path';
import { UsageError } from '../../../core/base/errors';
import { formOfFile, type FileForm } from '../../platform/outputs/file-forms';
import { outputGuard } from '../../platform/output-guard';
import { identityOf, ignoresCase, isWithin, placeOf, statsOf } from '../../platform/outputs/places';
import { nameOf, type Variant } from '../../sources/variant';

export interface FolderOutput {
  readonly variant: Variant;
  readonly input: string;
  readonly output: string;
  /** The output's place holds something, and that is not the input. */
  readonly isTaken: boolean;
}

/** The output folder by the path at which a scan of the input folder comes to it, if it does. */
export function seenFrom(folder: string, outDir: string): string | undefined {
  const [from, to] = [placeOf(folder), placeOf(outDir)];
  return isWithin(to, from) ? join(folder, relative(from, to)) : undefined;
}

/** Whether one lies below the other. */
export function areNested(folder: string, outDir: string): boolean {
  return (seenFrom(folder, outDir) === undefined) !== (seenFrom(outDir, folder) === undefined);
}

/** Where each module goes: a file keeps its name, and source gets `.spv` added. Throws if the guard refuses one place, or two modules would go to the same. */
export function planOutputs(folder: string, outDir: string, variants: readonly Variant[]): FolderOutput[] {
  const guard = outputGuard();
  for (const { path } of variants) guard.noteInput(statsOf(join(folder, path)));
  const isCaseIgnored = ignoresCase(placeOf(outDir));
  const byPlace = new Map<string, FolderOutput>();
  for (const variant of variants) {
    const { path, size, compile } = variant;
    const input = join(folder, compile ? nameOf(variant) : path);
    const output = join(outDir, compile ? `${nameOf(variant)}.spv` : path);
    const older = statsOf(output);
    const isInPlace = older !== undefined && isSameFile(input, output);
    const form = compile ? 'binary' : formOfInput(input, size);
    if (form) guard.check(output, { form, isInPlace });
    const place = isCaseIgnored ? placeOf(output).normalize().toLowerCase() : placeOf(output);
    const rival = byPlace.get(place);
    if (!rival)
      byPlace.set(place, { variant, input, output, isTaken: older !== undefined && older.size > 0 && !isInPlace });
    else if (!isSameFile(rival.input, input))
      throw new UsageError(`${rival.input} and ${input} would both be written to ${output}`);
  }
  return [...byPlace.values()];
}

function isSameFile(a: string, b: string): boolean {
  const identity = identityOf(statsOf(a));
  return identity ? identity === identityOf(statsOf(b)) : placeOf(a) === placeOf(b);
}

/** Undefined for what cannot be read as a module. That fails by itself, writes nothing, and holds up no other. */
function formOfInput(input: string, size: number): FileForm | undefined {
  try {
    const form = formOfFile(input, size);
    return form === 'other' ? undefined : form;
  } catch {
    return undefined;
  }
}
