import { describe, expect, it } from 'vitest';
import type { Id, Inst } from '../../../src/core/ir/handles';
import { parseModule } from '../../../src/core/ir/parse';
import { runPasses } from '../../../src/core/pipeline/driver';
import { parsePipeline } from '../../../src/core/pipeline/pipelines';
import { Op } from '../../../src/core/spirv/generated/enums';
import { opName } from '../../../src/core/spirv/grammar';
import { assemble } from '../../../src/core/spirv/text/assembler';
import { keepersOf } from '../../../src/core/session/keepers';
import { shader, type ShaderParts } from '../../support/passes';
import { randomProgram } from '../../support/random-program';

/** For a name, its chain as `service holder`s and then the ending. */
function chainsOf(parts: ShaderParts, options = {}) {
  const { words, ids } = assemble(shader(parts), { targetEnv: 'spv1.3' });
  const ir = parseModule(words);
  const nameOf = (inst: Inst) => [...ids].find(([, id]) => id === ir.id(inst))?.[0] ?? opName(ir.op(inst));
  return (name: string) => {
    const chain = keepersOf(words, ir.def(ids.get(name) as Id), options);
    return chain && [...chain.links.map(({ inst, service }) => `${service} ${nameOf(inst)}`), chain.ending];
  };
}

describe('what keeps an instruction alive', () => {
  it('is the shortest chain of uses to an effect', () => {
    const chainOf = chainsOf({
      main: `%a = OpLoad %int %in_int
        %long = OpIAdd %int %a %int_1  %longer = OpIAdd %int %long %int_1  OpStore %out_int %longer
        %short = OpConvertSToF %float %a  OpStore %out_float %short
        %unused = OpIMul %int %a %a  %usedByUnused = OpIMul %int %unused %a
        OpReturn`,
    });
    expect(chainOf('a')).toEqual(['operand short', 'operand OpStore', 'write']);
    expect(chainOf('void')).toEqual(['type main', 'entry']);
    expect(chainOf('unused')).toBeUndefined();
    expect(chainOf('main')).toEqual(['entry']);
    expect(chainOf('entry')).toEqual(['passenger main', 'entry']);
  });

  it('leads through a variable only if that is read', () => {
    const main = (use: string) => `%v = OpVariable %local_int Function
      %a = OpLoad %int %in_int  OpStore %v %a  %read = OpLoad %int %v  ${use}  OpReturn`;
    expect(chainsOf({ main: main('OpStore %out_int %read') })('a')).toEqual([
      'operand OpStore',
      'write v',
      'operand read',
      'operand OpStore',
      'write',
    ]);
    expect(chainsOf({ main: main('') })('a')).toBeUndefined();
  });

  it('follows control dependence, and the way to a phi', () => {
    const main = (arm: string, after: string) => `%a = OpLoad %int %in_int  %c = OpIEqual %bool %a %int_0
      OpSelectionMerge %end None  OpBranchConditional %c %arm %end
      %arm = OpLabel  ${arm}  OpBranch %end
      %end = OpLabel  %phi = OpPhi %int %int_1 %entry %int_2 %arm  ${after}  OpReturn`;
    expect(chainsOf({ main: main('OpStore %out_int %int_1', '') })('c')).toEqual([
      'operand OpBranchConditional',
      'construct OpSelectionMerge',
      'control OpStore',
      'write',
    ]);
    expect(chainsOf({ main: main('', 'OpStore %out_int %phi') })('c')).toEqual([
      'operand OpBranchConditional',
      'path phi',
      'operand OpStore',
      'write',
    ]);
    const chainOf = chainsOf({ main: main('', '') });
    expect([chainOf('c'), chainOf('arm')]).toEqual([undefined, undefined]);
  });

  it('is nothing in a block that cannot run', () => {
    const main = 'OpReturn  %lost = OpLabel  %a = OpLoad %int %in_int  OpStore %out_int %a  OpReturn';
    expect(chainsOf({ main })('a')).toBeUndefined();
  });

  it("heeds the session's options", () => {
    expect(chainsOf({ main: 'OpReturn' })('in_int')).toBeUndefined();
    expect(chainsOf({ main: 'OpReturn' }, { preserveInterface: true })('in_int')).toEqual(['interface']);
  });

  it.each([1, 2, 3, 4])('is nothing for just those values that the pass removes from random program %i', (seed) => {
    const { words } = assemble(randomProgram(seed), { targetEnv: 'spv1.3' });
    const [before, after] = [parseModule(words), parseModule(words)];
    runPasses(after, parsePipeline(['--eliminate-dead-code-aggressive']));
    const values = before.instructions().filter((inst) => before.id(inst) || before.op(inst) === Op.Store);
    const dead = values.filter((inst) => !keepersOf(words, inst, {}));
    expect(dead.length).toBeGreaterThan(0);
    expect(dead).toEqual(values.filter((inst) => !after.isAttached(inst)));
  });
});
