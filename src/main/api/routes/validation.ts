import { z } from 'zod';
import { UsageError } from '../../../core/errors';

/** A whole number from 0 up, as a path or a query gives it. */
export const natural = z
  .string()
  .regex(/^\d{1,10}$/)
  .transform(Number);

/** For `zValidator`: a malformed request fails like any other wrong usage. */
export function refuseInvalid(result: { success: true } | { success: false; error: z.core.$ZodError }): void {
  if (!result.success) throw new UsageError(z.prettifyError(result.error));
}
