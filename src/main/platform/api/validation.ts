/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { zValidator } from '@hono/zod-validator';
import { z } from 'zod';
import { UsageError } from '../../../core/base/errors';

/** A whole number from 0 up, as a path or a query gives it. */
export const natural = z
  .string()
  .regex(/^\d{1,10}$/)
  .transform(Number);

/** Up to 1,000 of them, with commas between. */
export const naturals = z
  .string()
  .regex(/^\d{1,10}(,\d{1,10}){0,999}$/)
  .transform((list) => list.split(',').map(Number));

export const query = <Shape extends z.ZodRawShape>(shape: Shape) => zValidator('query', z.object(shape), refuseInvalid);
export const json = <Schema extends z.ZodType>(schema: Schema) => zValidator('json', schema, refuseInvalid);
export const form = <Schema extends z.ZodType>(schema: Schema) => zValidator('form', schema, refuseInvalid);
/** For the routes under `/:id`. */
export const sessionId = zValidator('param', z.object({ id: natural }), refuseInvalid);

/** For `zValidator`: a malformed request fails like any other wrong usage. */
export function refuseInvalid(result: { success: true } | { success: false; error: z.core.$ZodError }): void {
  if (!result.success) throw new UsageError(z.prettifyError(result.error));
}

/** As typed: seconds, or nothing for the default. */
export function timeLimitOf(text: string): number | undefined {
  if (text.trim() === '') return undefined;
  if (Number(text) > 0) return Number(text);
  throw new UsageError(`the time limit must be a number of seconds above 0, not ${text}`);
}
