import { z } from 'zod';
import { inputSchema } from '../../store/input-file';

export const count = z.int().nonnegative();
export const line = z.object({ file: count, line: count });
export const pixel = z.object({ x: count, y: count });
export const breakpoints = z.object({ uids: z.array(count).readonly(), lines: z.array(line).readonly() });

export const setup = z.object({
  input: inputSchema,
  invocation: count,
  pixel: pixel.optional(),
  pixelInput: inputSchema.optional(),
  breakpoints,
  isBySource: z.boolean(),
  isDecompiled: z.boolean().optional(),
  notes: z.array(z.string()).readonly(),
});
