import { ExecutionMode } from '../../../spirv/generated/enums';
import type { Invocation } from './invocation';
import type { Collective, Site } from './site';

/** Where an invocation stands in its quad, and how far its neighbours to the right and below are. */
export function quadOf({ machine: { shader, launch }, index }: Invocation): { corner: number[]; strides: number[] } {
  const row = shader.modes.has(ExecutionMode.DerivativeGroupQuadsKHR) ? launch.size[0] : 2;
  const position = launch.first + index;
  return { corner: [position & 1, Math.floor(position / row) & 1], strides: [1, row] };
}

/** The same for the four invocations of a quad. */
export function firstOfQuad(at: Invocation): number {
  const { corner, strides } = quadOf(at);
  return at.index - corner[0] - corner[1] * strides[1];
}

/** What holds a whole quad. */
export function quadScopeOf({ program }: Site): Collective['scope'] {
  return program.shader.modes.has(ExecutionMode.DerivativeGroupQuadsKHR) ? 'workgroup' : 'subgroup';
}
