import { InputError } from '../../../core/base/errors';
import { whyNotRunnable } from '../../../core/exec';
import { parseModule } from '../../../core/ir/parse';
import { proveBehaviour, type ProvedVerdict } from '../../../core/tools/prove/verify';
import { withZ3 } from '../../toolchains/z3/z3';

export function proveChange(words: Readonly<Record<'before' | 'after', Uint32Array>>): Promise<ProvedVerdict> {
  const [a, b] = (['before', 'after'] as const).map((side) => {
    const ir = parseModule(words[side], { maxIdBound: Infinity });
    const problem = whyNotRunnable({ ir });
    if (problem) throw new InputError(`${side} it, ${problem}`);
    return ir;
  });
  return withZ3((solver) => proveBehaviour(a, b, solver));
}
