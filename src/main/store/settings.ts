import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../core/base/errors';
import { aboutFile } from '../platform/file-errors';
import { writeOutputFile } from '../platform/files';
import { parseJsonFile } from '../platform/json-file';
import { settingsPathOf } from '../platform/user-files';
import { BUILT_IN } from './history/session';

/** Empty to have the program looked for. */
const programPath = z.string().trim().default('');

/** `--optimizer` must be able to tell it from a path, and from the built-in optimizer. */
export const optimizerName = z
  .string()
  .trim()
  .regex(/^[^/\\\p{Cc}]{1,60}$/u, 'a name has 1 to 60 characters, and no slash')
  .refine((name) => name !== BUILT_IN, `${BUILT_IN} is the name of the built-in optimizer`);

const addedOptimizer = z.object({
  path: z.string().refine(isAbsolute, 'an optimizer needs a full path'),
  name: optimizerName.optional(),
});

export const settingsSchema = z.object({
  compilers: z.object({ glslang: programPath, glslc: programPath, dxc: programPath, slangc: programPath }).prefault({}),
  optimizers: z.array(addedOptimizer).default([]),
  /** The name of the target for real GPU figures, or empty for none. */
  gpu: z.string().trim().default(''),
});

export type Settings = z.infer<typeof settingsSchema>;

/** A JSON file beside the history. It is read anew each time, since several processes and the user share it. */
export class SettingsStore {
  readonly path: string;

  constructor(historyPath: string) {
    this.path = settingsPathOf(historyPath);
  }

  read(): Settings {
    return settingsSchema.parse(this.readFile());
  }

  /** Sections that this version does not know are kept. */
  write(settings: Settings): void {
    const text = JSON.stringify({ ...this.readFile(), ...settings }, undefined, 2);
    mkdirSync(dirname(this.path), { recursive: true });
    writeOutputFile(this.path, `${text}\n`, { form: 'settings' });
  }

  private readFile(): object {
    if (!existsSync(this.path)) return {};
    try {
      const content = parseJsonFile(readFileSync(this.path));
      const { error } = settingsSchema.safeParse(content);
      if (error) throw new InputError(z.prettifyError(error).replace(/\n\s*/g, ' '));
      return content as object;
    } catch (error) {
      throw aboutFile(this.path, error);
    }
  }
}
