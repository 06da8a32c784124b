import { z } from 'zod';
import { MAX_INVOCATIONS } from '../../core/exec/interpreter/state/launch';
import { SCALAR_TYPES } from '../../core/exec/shader/types';

const count = z.int().nonnegative();
const literal = z.union([z.number(), z.boolean(), z.string()]);

/** The shape of an `Input`. Whether each value fits its type is checked when a run starts. */
export const inputSchema = z.strictObject({
  seed: count.optional().describe('Derives every value that nothing gives. The default is 1.'),
  entry: z.string().optional().describe('The entry point, or NAME:Stage. The default is the first.'),
  invocations: count.min(1).max(MAX_INVOCATIONS).optional().describe('How many invocations a run has.'),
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
    .optional()
    .describe('Scalars by place, as `run --save-input` writes them.'),
});
