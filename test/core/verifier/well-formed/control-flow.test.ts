import { describe, expect, it } from 'vitest';
import { parseModule } from '../../../../src/core/ir/parse';
import { verify } from '../../../../src/core/verifier';
import { MAX_NESTING_DEPTH } from '../../../../src/core/base/limits';
import { assemble } from '../../../../src/core/spirv/text/assembler';
import { accepts, diagnose, rejects, sourceOf } from '../faults';

/** Spells out `name:` as a label, `-> a` and `-> a b` as branches, and `if m` and `loop m c` as merges. */
function flow(text: string) {
  return text
    .replace(/(\w+):/g, '; %$1 = OpLabel;')
    .replace(/-> (\w+) (\w+)/g, '; OpBranchConditional %true %$1 %$2;')
    .replace(/-> (\w+)/g, '; OpBranch %$1;')
    .replace(/\bif (\w+)/g, '; OpSelectionMerge %$1 None;')
    .replace(/\bloop (\w+) (\w+)/g, '; OpLoopMerge %$1 %$2 None;');
}

const DIAMOND = flow('if m -> a b; a: %x = OpUndef %int -> m; b: -> m; m:');

describe('dominance', () => {
  rejects(
    'a value from one arm',
    '%y =',
    '%x is defined in block %a, which does not dominate its use in block %m',
    `${DIAMOND} %y = OpCopyObject %int [[%int_1|%x]]; OpReturn`,
  );
  rejects(
    'a phi value from the other arm',
    'OpPhi',
    "does not dominate the phi's predecessor %b",
    `${DIAMOND} %p = OpPhi %int %x %a [[%int_1|%x]] %b; OpReturn`,
  );
  rejects(
    'a block before its dominator',
    '%b = OpLabel',
    'before its dominator %a',
    flow('-> a; [[a: -> b;|]] b: OpReturn; [[|a: -> b]]'),
  );
  accepts(
    'any earlier value in unreachable code',
    `${DIAMOND} OpReturn; %dead = OpLabel; %y = OpCopyObject %int %x; OpReturn`,
  );
});

describe('phis', () => {
  rejects(
    'a missing entry',
    'OpPhi',
    'no entry for its predecessor %b',
    `${DIAMOND} %p = OpPhi %int %x %a [[%int_1 %b|]]; OpReturn`,
  );
  rejects(
    'a stale entry',
    'OpPhi',
    'block %entry, which does not branch to %m',
    `${DIAMOND} %p = OpPhi %int %x %a %int_1 [[%b|%entry]]; OpReturn`,
  );
  rejects(
    'an entry per edge',
    'OpPhi',
    'two entries for block %entry',
    flow('if m -> m m; m: %p = OpPhi %int %int_1 %entry [[|%int_1 %entry]]; OpReturn'),
  );
  rejects(
    'a value of another type',
    'OpPhi',
    '%uint_1 is u32, but the phi is i32',
    `${DIAMOND} %p = OpPhi %int %x %a [[%int_1|%uint_1]] %b; OpReturn`,
  );
  rejects(
    'no entry for an unreachable predecessor',
    'OpPhi',
    'predecessor %dead',
    flow('-> m; dead: -> m; m: %p = OpPhi %int %int_1 %entry [[%int_2 %dead|]]; OpReturn'),
  );
});

describe('branches', () => {
  rejects(
    'an integer condition',
    'OpBranchConditional',
    'needs a boolean scalar',
    flow('if m; OpBranchConditional [[%true|%int_1]] %m %m; m: OpReturn'),
  );
  rejects('equal targets in SPIR-V 1.6', 'OpBranchConditional', 'must differ', {
    env: 'spv1.6',
    main: flow('if m [[-> a m|-> m m]]; a: -> m; m: OpReturn'),
  });
  rejects(
    'a branch to the entry block',
    'OpBranch %entry',
    'entry block',
    flow('OpReturn; dead: [[OpReturn|-> entry]]'),
  );
  rejects(
    'a merge block of two headers',
    'OpSelectionMerge %m',
    'merge block of both',
    flow('if m -> a m; a: [[if n|if m]] -> b n; b: -> n; n: -> m; m: OpReturn'),
  );
  rejects(
    'a continue target that is the merge block',
    'OpLoopMerge',
    'both the merge block and the continue target',
    flow('-> h; h: [[loop m h|loop m m]] -> h m; m: OpReturn'),
  );
});

describe('structured control flow', () => {
  const loop = (body: string, continuing = '-> h') =>
    flow(`-> h; h: loop m c -> body; body: ${body}; c: ${continuing}; m: OpReturn`);

  rejects(
    'a selection without a merge',
    'OpBranchConditional',
    'needs an OpSelectionMerge',
    flow('[[if m|]] -> a m; a: -> m; m: OpReturn'),
  );
  rejects(
    'a selection that a loop merge declares',
    'OpBranchConditional',
    'needs an OpSelectionMerge',
    flow('-> h; h: loop m c [[-> a m|-> a b]]; a: -> c; b: -> c; c: -> h; m: OpReturn'),
  );
  rejects(
    'a selection around a one-block loop without a merge',
    'OpBranchConditional %true %h %n',
    'needs an OpSelectionMerge',
    flow('[[if n|]] -> h n; h: loop m h -> h m; m: -> n; n: OpReturn'),
  );
  rejects(
    'a switch without a merge',
    'OpSwitch',
    'needs an OpSelectionMerge',
    flow('[[if m|]]; OpSwitch %int_0 %m; m: OpReturn'),
  );
  rejects(
    'a merge block that is reached around its header',
    'OpSelectionMerge %n',
    'does not strictly dominate its merge block %n',
    flow('if m -> a b; a: if n -> x n; x: -> n; b: [[-> m|-> n]]; n: -> m; m: OpReturn'),
  );
  rejects(
    'a back edge to a plain block',
    'OpBranchConditional',
    'not a loop header',
    flow('-> h; h: [[loop m h|]] -> h m; m: OpReturn'),
  );
  rejects('two back edges', 'OpBranch', 'branches back to %h', loop('if n -> a n; a: [[-> c|-> h]]; n: -> c'));
  rejects(
    'a loop without a back edge',
    'OpLoopMerge',
    'no block branches back',
    loop('-> m', '[[-> h|OpUnreachable]]'),
  );
  rejects(
    'a back edge outside the continue construct',
    'OpBranch %h',
    'without passing the continue target %c',
    loop('[[-> c|-> h]]', '[[-> h|-> m]]'),
  );
  rejects(
    'a long loop that continues at its header',
    'OpBranch %h',
    'its own continue target',
    flow('-> h; h: [[loop m c|loop m h]] -> c m; c: -> h; m: OpReturn'),
  );
  rejects(
    'a continue target that is entered from outside',
    'OpLoopMerge',
    'does not dominate its continue target',
    flow('if n [[-> h n|-> h c]]; h: loop m c -> c m; c: -> h; m: -> n; n: OpReturn'),
  );
  rejects(
    'a break from the middle of a continue construct',
    'OpBranchConditional',
    'only the back-edge block may leave',
    loop('-> c', '[[-> d|-> d m]]; d: -> h m'),
  );
  rejects(
    'OpKill in a continue construct',
    'OpKill',
    'every path must reach the back edge',
    loop('-> c', 'if d -> k d; k: [[-> d|OpKill]]; d: -> h'),
  );
  rejects(
    'a back-edge block that goes on',
    'OpBranchConditional',
    'may only go to the header or the merge block',
    loop('-> c', '[[-> h m|-> h x]]; x: -> m'),
  );
  rejects(
    'a break out of two loops',
    'OpBranch %m',
    'no legal way out of the loop headed by %body',
    loop('loop n d -> a d; a: [[-> n|-> m]]; d: -> body; n: -> c'),
  );
  rejects(
    'a jump out of two selections',
    'OpBranch %m',
    'no legal way out of the selection headed by %a',
    flow('if m -> a m; a: if n -> b n; b: [[-> n|-> m]]; n: -> m; m: OpReturn'),
  );
  rejects('an unreachable cycle', 'OpBranch %x', 'no loop header', flow('OpReturn; x: -> y; y: [[OpReturn|-> x]]'));
  rejects('a join that maximal reconvergence forbids', '%j = OpLabel', 'paths may not join at %j', {
    header: 'OpExtension "SPV_KHR_maximal_reconvergence"',
    debug: '[[|OpExecutionMode %main MaximallyReconvergesKHR]]',
    main: flow('if m -> a b; a: -> j; b: -> j; j: -> m; m: OpReturn'),
  });
  accepts(
    'a break and a continue from a selection in a switch',
    loop('if n; OpSwitch %int_0 %a; a: if j -> x y; x: -> m c; y: -> n j; j: -> n; n: -> c'),
  );
  accepts('an unreachable merge block and continue target', loop('OpReturn'));
  accepts(
    'unreachable code that enters a loop before its continue target does',
    flow('-> h; h: loop m entry -> m; dead: -> h; m: OpReturn'),
  );

  it('leaves the control flow of kernels free', () => {
    const kernel = `OpCapability Kernel; OpCapability Addresses; OpCapability Linkage; OpMemoryModel Physical32 OpenCL
      %void = OpTypeVoid; %fn = OpTypeFunction %void; %bool = OpTypeBool; %true = OpConstantTrue %bool; %f = OpFunction %void None %fn
      ${flow('entry: -> a b; a: -> b; b: -> a end; end: OpReturn')}; OpFunctionEnd`;
    expect(diagnose(kernel.replaceAll(';', '\n'))).toEqual([]);
  });

  it('allows nesting up to the limit', () => {
    // spirv-val agrees, but takes many seconds to say so.
    const messagesAt = (depth: number) => {
      const levels = Array.from({ length: depth }, (_, i) => i);
      const opening = levels.map((i) => `if m${i} -> b${i} m${i}; b${i}:`);
      const closing = levels.map((i) => `-> m${i}; m${i}:`).reverse();
      const { words } = assemble(sourceOf({ main: flow([...opening, ...closing, 'OpReturn'].join(' ')) }));
      return verify(parseModule(words)).map(({ message }) => message);
    };
    expect(messagesAt(MAX_NESTING_DEPTH)).toEqual([]);
    expect(messagesAt(MAX_NESTING_DEPTH + 1)).toEqual(['control flow is nested deeper than the limit of 1023']);
  });
});

describe('switches', () => {
  const cases = (targets: string, blocks: string) => flow(`if m; OpSwitch %int_0 ${targets}; ${blocks}; m: OpReturn`);

  rejects(
    'a fall-through against the order',
    'OpSwitch',
    'case %a falls through to %b',
    cases('%m [[1 %a 2 %a 3 %b|3 %b 1 %a 2 %a]]', 'a: -> b; b: -> m'),
  );
  rejects(
    'a fall-through the default against the order',
    'OpSwitch',
    'case %a falls through to %b',
    cases('%d [[1 %a 2 %b|2 %b 1 %a]]', 'a: -> d; d: -> b; b: -> m'),
  );
  rejects(
    'a case that falls into two',
    'OpBranchConditional',
    'also falls through',
    cases('%m 1 %a 2 %b 3 %c', 'a: [[-> b m|-> b c]]; b: -> m; c: -> m'),
  );
  rejects(
    'two cases that fall into one',
    'OpBranch %d',
    'falls through to it too',
    cases('%d 1 %a 2 %b', 'a: -> d; b: [[-> m|-> d]]; d: -> m'),
  );
  rejects(
    'a tail that cases share',
    'OpBranch %t',
    'neither a case nor the merge block',
    cases('%m 1 %a 2 %b', 'a: -> t; b: [[-> m|-> t]]; t: -> m'),
  );
  rejects(
    'a fall-through from a nested selection',
    'OpBranch %b',
    'no legal way out',
    cases('%m 1 %a 2 %b', 'a: if n -> x n; x: [[-> m|-> b]]; n: -> b; b: -> m'),
  );
  rejects(
    'a case that is the merge block of the loop',
    'OpSwitch',
    'does not dominate its case %end',
    flow(
      '-> h; h: loop end c -> s; s: if m; OpSwitch %int_0 %m 1 [[%a|%end]]; a: -> end; m: -> c; c: -> h; end: OpReturn',
    ),
  );
});
