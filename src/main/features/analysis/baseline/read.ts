import { z } from 'zod';
import { InputError } from '../../../../core/base/errors';
import { namingFile } from '../../../platform/file-errors';
import { readRegularFile } from '../../../platform/files';
import { parseJsonFile } from '../../../platform/json-file';
import type { MeasuredEntry } from '../formats/results';
import { digestOf } from './digest';
import type { Baseline } from '../formats/baseline';

const [text, number] = [z.string(), z.number()];
const figures = z.record(text, number);
const place = z.object({
  uid: number,
  opcode: text,
  resultId: number.optional(),
  name: text.optional(),
  function: text.optional(),
  functionId: number.optional(),
});
const binding = { set: number.optional(), binding: number.optional() };
const variables = z.array(
  z.object({
    place,
    type: text,
    builtIn: text.optional(),
    slots: z.array(z.object({ location: number, component: number })),
  }),
);
const finding = z.object({
  id: text,
  place,
  reason: text,
  expression: text.optional(),
  fingerprint: text.optional(),
  resource: z.object({ name: text, ...binding }).optional(),
  chain: z.array(z.object({ place })),
});
const entry = z.object({
  name: text,
  stage: text,
  place,
  metrics: figures,
  cost: z.object({ unknownLoops: number, unbounded: z.array(text).optional() }),
  interface: z.object({
    inputs: variables,
    outputs: variables,
    descriptors: z.array(z.object({ place, kind: text, ...binding })),
  }),
  findings: z.array(finding),
  gpu: z.object({ target: text, metrics: figures }).optional(),
});
/** Only the fields that a digest reads. Those that the first release lacks are optional. */
const report = z.array(
  z.object({ file: text, run: z.object({ folder: text }).optional(), entryPoints: z.array(entry) }),
);

/** `bytes` are what `analyze --json` wrote, in whichever encoding a shell saved it. */
export function parseBaseline(file: string, bytes: Uint8Array): Baseline {
  if (bytes.length === 0)
    throw new InputError('the baseline is empty; a shell empties a file before the command that it redirects there');
  const { data, error } = report.safeParse(parseJsonFile(bytes));
  if (error) {
    const [{ path, message }] = error.issues;
    throw new InputError(
      `not a report of \`analyze --json\`: ${path.length > 0 ? `at ${z.core.toDotPath(path)}: ` : ''}${message}`,
    );
  }
  const modules = data.map((each) =>
    digestOf(each.file, each.run?.folder, each.entryPoints as unknown as MeasuredEntry[]),
  );
  return { file, modules };
}

export async function readBaseline(file: string): Promise<Baseline> {
  const bytes = await readRegularFile(file);
  return namingFile(file, () => parseBaseline(file, bytes));
}
