import { readRunnable } from '../../../core/exec';
import type { Module } from '../../../core/ir/module';
import { compareBehaviour, type CompareOptions, type Verdict } from '../../../core/tools/equivalence';
import type { NamedModule } from '../../folders/pairs';
import { namingFile } from '../../platform/file-errors';

interface PairOrder {
  readonly a: NamedModule;
  readonly b: NamedModule;
  readonly targetEnv?: string;
  readonly options: Pick<CompareOptions, 'entry' | 'seed' | 'inputs' | 'maxSteps'>;
}

export async function verifyPair({ a, b, targetEnv, options }: PairOrder): Promise<Verdict> {
  const read = ({ name, bytes }: NamedModule): Promise<Module> =>
    namingFile(name, () => readRunnable(bytes, { targetEnv }).ir);
  const [original, changed] = [await read(a), await read(b)];
  return namingFile(a.name, () => compareBehaviour(original, changed, options));
}
