import { expect, it } from 'vitest';
import { optimize } from '../../../../src/core';
import { writeBinary } from '../../../../src/core/spirv/binary';
import { disassemble } from '../../../../src/core/spirv/text/disassembler';
import { optimized, shader } from '../../../support/passes';
import { forLoop, UNKNOWNS } from '../../../support/snippets';

const main = `${UNKNOWNS} ${forLoop('OpStore %out_int %i')}\nOpReturn`;
const linesOf = (words: Uint32Array) => disassemble(words, { rawIds: true, header: false, indent: false }).split('\n');

it('leaves the ids of other code alone when a module gains a type and some code', () => {
  const plain = optimized('--canonicalize-ids', shader({ main }));
  const extended = optimized(
    '--canonicalize-ids',
    shader({
      debug: '%file = OpString "shader.frag"',
      globals: '%v3float = OpTypeVector %float 3',
      main: `%x = OpLoad %float %in_float\nOpStore %out_float %x\n${main}`,
    }),
  );
  expect(linesOf(extended.words)).toEqual(expect.arrayContaining(linesOf(plain.words)));
  expect(plain.ir.bound).toBeLessThan(2 ** 16);
});

it('does not depend on the ids that it is given, and then has nothing to do', () => {
  const { words } = optimized('--canonicalize-ids', shader({ main }));
  const binary = writeBinary(words);
  expect(optimize(binary, ['--compact-ids', '--canonicalize-ids']).binary).toEqual(binary);
  expect(optimize(binary, ['--canonicalize-ids']).passes[0].steps).toBe(0);
});
