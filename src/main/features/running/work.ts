import { readRunnable } from '../../../core/exec';
import type { Module } from '../../../core/ir/module';
import type { CompareOptions, Verdict } from '../../../core/tools/equivalence';
import type { NamedModule } from '../../folders/pairs';
import { namingFile } from '../../platform/file-errors';
import { comparerFor } from './comparer';

interface PairOrder {
  readonly a: NamedModule;
  readonly b: NamedModule;
  readonly targetEnv?: string;
  readonly prove?: boolean;
  readonly options: Pick<CompareOptions, 'entry' | 'seed' | 'inputs' | 'maxSteps'>;
}

export async function verifyPair({ a, b, targetEnv, prove, options }: PairOrder): Promise<Verdict> {
  const read = ({ name, bytes }: NamedModule): Promise<Module> =>
    namingFile(name, () => readRunnable(bytes, { targetEnv }).ir);
  const [original, changed] = [await read(a), await read(b)];
  const compare = await comparerFor(prove);
  return namingFile(a.name, () => compare(original, changed, options));
}
