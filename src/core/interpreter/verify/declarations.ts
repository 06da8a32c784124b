import { NO_INST } from '../../ir/handles';
import { InputSource } from '../inputs/source';
import { groupSizeOf } from '../launch';
import { programOf } from '../program';
import type { Shader } from '../shader';
import type { Difference } from './verdict';

/** What the second entry point declares otherwise than the first, which shows without a run. */
export function declaredDifferenceOf(a: Shader, b: Shader): Difference | undefined {
  if (!a.hasEffects && !b.hasEffects) return undefined;
  const [size, otherSize] = [a, b].map((shader) => groupSizeOf(programOf(shader, new InputSource({})))?.join(' x '));
  if (size === otherSize) return undefined;
  const sides = { a: { value: size!, inst: NO_INST }, b: { value: otherSize!, inst: NO_INST } };
  return { kind: 'interface', output: 'the number of invocations', ...sides };
}
