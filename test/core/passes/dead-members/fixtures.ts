import { optimized, shader, type FixtureOptions, type ShaderParts } from '../../../support/passes';

export const run = (source: string, options?: FixtureOptions) => optimized('--eliminate-dead-members', source, options);

export const offsets = (struct: string, ...bytes: number[]) =>
  bytes.map((offset, member) => `OpMemberDecorate ${struct} ${member} Offset ${offset}`).join('\n');

export const BLOCK = `OpDecorate %S Block\n${offsets('%S', 0, 4, 8)}`;
export const WHOLE = 'OpTypeStruct %float %float %float';
export const TRIMMED = 'OpTypeStruct %float';

export const READ_LAST = `
%last = OpAccessChain %ptr_float %var %int_2
%value = OpLoad %float %last
OpStore %out_float %value`;

/** A shader with `%var`, a global struct `%S` of three floats. `main` needs no terminator, and reads the last by default. */
export function withStruct(storage: string, parts: Partial<ShaderParts> = {}) {
  return shader({
    ...parts,
    globals: `
      %S = ${WHOLE}
      %ptr_S = OpTypePointer ${storage} %S
      %ptr_float = OpTypePointer ${storage} %float
      %var = OpVariable %ptr_S ${storage}
      ${parts.globals ?? ''}`,
    main: `${parts.main ?? READ_LAST}\nOpReturn`,
  });
}
