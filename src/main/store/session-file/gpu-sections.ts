// Drivers' results in a session file: one section of JSON for each.
import { z } from 'zod';
import { withoutCode, type Measurement } from '../../../core/tools/gpu/measurement';
import { GPU_METRICS } from '../../../core/tools/gpu/metrics';
import { packGpuResult, unpackGpuResult } from '../history/gpu-results';
import type { RecordedGpuResult } from '../history/session';
import { damaged, MAX_CONTENT_BYTES } from './container';

/** Machine code must not make a session too large to export. Results beyond this go without theirs. */
const MAX_BYTES_WITH_CODE = 32 << 20;

/** It stops at the first wrong element, where zod would keep an issue for each. */
function listOf<Element>(element: z.ZodType<Element>): z.ZodType<Element[]> {
  return z.array(z.unknown()).transform((all, context) => {
    const list: Element[] = [];
    for (const each of all) {
      const result = element.safeParse(each);
      if (!result.success) break;
      list.push(result.data);
    }
    if (list.length < all.length) context.addIssue('an element is wrong');
    return list;
  });
}

const short = z.string().max(1000);
const metrics = z.object(Object.fromEntries(GPU_METRICS.map(({ name }) => [name, z.number().min(0).optional()])));

const executable = z.object({
  name: short,
  subgroupSize: z.int().optional(),
  statistics: listOf(z.object({ name: short, description: short, value: z.union([z.number(), z.boolean(), short]) })),
  code: z.string().optional(),
});

const entryPoint = z.object({
  name: z.string(),
  stage: short,
  metrics,
  executables: listOf(executable),
  assumed: listOf(short),
  failure: z.string().optional(),
});

const measurement: z.ZodType<Measurement> = z.object({
  moduleHash: short,
  target: z.object({ name: short, description: short, driver: short, kind: z.enum(['gpu', 'family']) }),
  metrics,
  entryPoints: listOf(entryPoint),
  failure: z.string().optional(),
  hasCode: z.boolean(),
  wasInterrupted: z.boolean(),
});

const section = z.object({ passes: listOf(z.int()), measurement });

/** `otherBytes` is the size of the file's other sections. */
export function gpuSectionsOf(results: readonly RecordedGpuResult[], otherBytes: number): Buffer[] {
  let room = Math.min(MAX_BYTES_WITH_CODE, (MAX_CONTENT_BYTES - otherBytes) / 2);
  return results.map(({ passes, chunk }) => {
    const whole = unpackGpuResult(chunk);
    const fits = chunk.size <= room;
    if (fits) room -= chunk.size;
    return Buffer.from(JSON.stringify({ passes, measurement: fits ? whole : withoutCode(whole) }));
  });
}

/** `moduleHashes` has that of each pass. Whether a driver really gave the figures cannot be checked. */
export function readGpuSection(bytes: Buffer, moduleHashes: readonly string[]): RecordedGpuResult {
  let result: z.output<typeof section>;
  try {
    result = section.parse(JSON.parse(bytes.toString()));
  } catch (cause) {
    throw damaged("a driver's result cannot be read", cause);
  }
  const passes = [...new Set(result.passes)];
  if (passes.length === 0 || passes.some((pass) => moduleHashes[pass] !== result.measurement.moduleHash))
    throw damaged("a driver's result is not for the module of its pass");
  return packGpuResult(result.measurement, passes);
}
