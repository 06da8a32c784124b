import { z } from 'zod';
import { InputError } from '../../core/base/errors';
import type { PlainInput } from '../../core/exec/resources/input';
import { MAX_INVOCATIONS } from '../../core/exec/interpreter/state/launch';
import { SCALAR_TYPES } from '../../core/exec/shader/types';
import { parseJsonFile } from '../platform/json-file';

const count = z.int().nonnegative();
const literal = z.union([z.number(), z.boolean(), z.string()]);

/** The shape of an `Input`. Whether each value fits its type is checked when a run starts. */
export const inputSchema = z.strictObject({
  seed: count.optional(),
  entry: z.string().optional(),
  invocations: count.min(1).max(MAX_INVOCATIONS).optional(),
  values: z
    .array(
      z.strictObject({
        at: z.string(),
        offset: count.optional(),
        invocation: count.optional(),
        name: z.string().optional(),
        type: z.enum(SCALAR_TYPES),
        value: z.union([literal, z.array(literal)], 'expected a number, a boolean, a string, or a list of them'),
      }),
    )
    .optional(),
});

export function parseInput(bytes: Uint8Array): PlainInput {
  const parsed = inputSchema.safeParse(parseJsonFile(bytes));
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw new InputError(`not a shader's input: ${path.length > 0 ? `${z.core.toDotPath(path)}: ` : ''}${message}`);
}
