import { zValidator } from '@hono/zod-validator';
import { z } from 'zod';
import { natural, refuseInvalid } from '../platform/api/validation';
import type { Moment } from './open-sessions';
import type { Viewpoint } from './pairs';

/** `8` is a pass, and `8.120` one of its steps. */
export const passOrStep = z
  .string()
  .regex(/^\d{1,10}(\.\d{1,10})?$/)
  .transform((text): Omit<Moment, 'id'> => {
    const [pass, step] = text.split('.').map(Number);
    return { pass, step };
  });

/** For the routes under `/:id/passes/:pass`. */
export const moment = zValidator(
  'param',
  z.object({ id: natural, pass: passOrStep }).transform(({ id, pass }): Moment => ({ id, ...pass })),
  refuseInvalid,
);

/** Also takes an id such as `3-4`, for sessions 3 and 4 beside each other. The pass is then a row of their pipelines. */
export const viewpoint = zValidator(
  'param',
  z
    .object({ id: z.string().regex(/^(\d{1,10}-)?\d{1,10}$/), pass: passOrStep })
    .transform(({ id, pass }): Viewpoint => {
      const ids = id.split('-').map(Number);
      return { id: ids.pop()!, against: ids.pop(), ...pass };
    }),
  refuseInvalid,
);

/** Values for specialization constants, by their ids. */
export const specialization = z.record(z.string().regex(/^\d+$/), z.string().regex(/^[\w.+-]+$/));
