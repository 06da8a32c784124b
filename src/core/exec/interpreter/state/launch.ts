import { InputError } from '../../../base/errors';
import { ExecutionMode, ExecutionModel } from '../../../spirv/generated/enums';
import { anIndex } from '../../resources/generate';
import type { Input } from '../../resources/input';
import type { InputSource } from '../../resources/source';
import type { Shader } from '../../shader/shader';
import type { Program } from './program';
import { leavesOf } from './values';

export const SUBGROUP_SIZE = 32;
export const QUAD_SIZE = 4;
export const MAX_INVOCATIONS = 1024;

/** Which invocations run. */
export interface Launch {
  /** Of the workgroup. A patch, or the instances of a geometry shader, lie along x. */
  readonly size: readonly number[];
  /** The position of invocation 0 in the workgroup. */
  readonly first: number;
  readonly count: number;
}

/** Undefined for a stage that declares none. */
export function groupSizeOf(program: Program): number[] | undefined {
  const { shader, ir } = program;
  const [{ model }, { modes }] = [shader.entry, shader];
  if (model === ExecutionModel.TessellationControl) return [modes.get(ExecutionMode.OutputVertices)?.[0] ?? 4, 1, 1];
  if (model === ExecutionModel.Geometry) return [modes.get(ExecutionMode.Invocations)?.[0] ?? 1, 1, 1];
  if (!shader.hasWorkgroup) return undefined;
  const constant = shader.catalog.groupSizes.at(0);
  const size = constant
    ? leavesOf(program.constantOf(ir.id(constant))).map(Number)
    : (modes.get(ExecutionMode.LocalSizeId)?.map((id) => program.types.numberOf(id)) ??
      modes.get(ExecutionMode.LocalSize));
  return [0, 1, 2].map((axis) => size?.[axis] || 1);
}

/** An implicit level of detail needs the quad only where a texture is bound. */
export function samplesInQuads(shader: Shader, { resources }: Input): boolean {
  return shader.hasImplicitLod && Boolean(resources?.textures.size);
}

/** Whether invocations need each other. */
export function cooperates(shader: Shader, input: Input): boolean {
  return shader.isCooperative || samplesInQuads(shader, input);
}

export function launchOf(program: Program, inputs: InputSource): Launch {
  const { shader } = program;
  const wanted = inputs.input.invocations;
  if (wanted !== undefined && !(Number.isInteger(wanted) && wanted >= 1 && wanted <= MAX_INVOCATIONS))
    throw new InputError(`the number of invocations must be from 1 to ${MAX_INVOCATIONS}, not ${wanted}`);
  const size = groupSizeOf(program);
  if (!size) {
    const count = wanted ?? (cooperates(shader, inputs.input) ? QUAD_SIZE : 1);
    return { size: [count, 1, 1], first: 0, count };
  }
  const whole = size[0] * size[1] * size[2];
  const count = Math.min(wanted ?? whole, whole, MAX_INVOCATIONS);
  const room = Math.min(whole - count, 2 ** 30);
  const first = room > 0 ? Number(inputs.scalar('first invocation', 'u32', '', undefined, anIndex(room))) : 0;
  return { size, first: Math.min(first, room), count };
}
