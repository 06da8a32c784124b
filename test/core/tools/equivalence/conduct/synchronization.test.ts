import { describe, expect, it } from 'vitest';
import { run, verifyBehaviour } from '../../../../../src/core';
import { kernel, written, type KernelParts } from '../../../exec/support';

type Parts = Partial<KernelParts>;

const SEMANTICS = { buffers: 0x48, release: 0x44, acquire: 0x42, images: 0x808, both: 0x148 };
const GLOBALS = `%u33 = OpConstant %uint 33  %u63 = OpConstant %uint 63  %u64 = OpConstant %uint 64
${Object.entries(SEMANTICS)
  .map(([name, bits]) => `%${name} = OpConstant %uint ${bits}`)
  .join('\n')}
%Tile = OpTypeArray %uint %u64  %p_Tile = OpTypePointer Workgroup %Tile  %tile = OpVariable %p_Tile Workgroup`;
const START = `%mine = OpAccessChain %shared_uint %tile %id  %sum = OpIAdd %uint %id %u33
%far = OpBitwiseAnd %uint %sum %u63  %theirs = OpAccessChain %shared_uint %tile %far
%first = OpAccessChain %p_uint %ints %u0 %u64  %across = OpAccessChain %p_uint %ints %u0 %far`;

function source(main: string, parts: Parts = {}) {
  const globals = `${GLOBALS}\n${parts.globals ?? ''}`;
  return kernel({ size: '64 1 1', ...parts, globals, main: `${START}\n${main}\nOpReturn` });
}

/** The kind of the difference, or else the verdict. */
function outcome(a: string, b: string, parts: Parts = {}, others = parts) {
  const result = verifyBehaviour(source(a, parts), source(b, others), { inputs: 3 });
  return result.verdict === 'differs' ? result.difference.kind : result.verdict;
}

const BARRIER = 'OpControlBarrier %u2 %u2 %fence';
const COHERENT = { size: '1 1 1', decorations: 'OpMemberDecorate %Ints 0 Coherent' };

describe('barriers', () => {
  const rotate = (between: string) => `OpStore %mine %m  ${between}  %v = OpLoad %uint %theirs  OpStore %out %v`;
  const publish = (before: string, between: string, semantics = '%u0') =>
    `${before}  OpStore %out %m  ${between}  %old = OpAtomicIAdd %uint %first %u1 ${semantics} %u1`;
  const FENCE = 'OpMemoryBarrier %u1 %buffers';

  it.each([
    ['execution scope', 'OpControlBarrier %u3 %u2 %fence'],
    ['memory scope', 'OpControlBarrier %u2 %u3 %fence'],
    ['storage', 'OpControlBarrier %u2 %u2 %buffers'],
  ])('orders nothing beyond its %s', (_, weaker) => {
    expect(run(source(rotate(weaker))).findings.map(({ kind }) => kind)).toEqual(['race']);
    expect(outcome(rotate(BARRIER), rotate(weaker))).toBe('synchronization');
  });

  it('may be strengthened, or merged with its neighbour', () => {
    expect(run(source(rotate(BARRIER))).findings).toEqual([]);
    expect(outcome(rotate(BARRIER), rotate('OpControlBarrier %u2 %u1 %both'))).toBe('same');
    expect(outcome(rotate(`OpMemoryBarrier %u1 %fence  ${BARRIER}  ${BARRIER}`), rotate(BARRIER))).toBe('same');
    expect(outcome(publish('', '', '%release'), publish('', FENCE))).toBe('same');
  });

  it.each([
    ['removed', publish('', '')],
    ['moved', publish(FENCE, '')],
    ['narrowed', publish('', 'OpMemoryBarrier %u2 %buffers')],
    ['made an acquire', publish('', 'OpMemoryBarrier %u1 %acquire')],
    ['turned on images', publish('', 'OpMemoryBarrier %u1 %images')],
  ])('a memory barrier may not be %s', (_, weaker) => {
    expect(outcome(publish('', FENCE), weaker)).toBe('synchronization');
  });

  it('a release after the control barrier comes too late', () => {
    const pass = (between: string) =>
      `OpStore %out %m  ${between}  %v = OpLoad %uint %across  %f = OpBitcast %float %v  OpStore %fout %f`;
    expect(outcome(pass(`${FENCE}  ${BARRIER}`), pass(`${BARRIER}  ${FENCE}`))).toBe('race');
  });
});

describe('atomics', () => {
  const add = (scope = '%u1', semantics = '%u0') => `%old = OpAtomicIAdd %uint %first ${scope} ${semantics} %u1`;
  const SPLIT = '%v = OpAtomicLoad %uint %first %u1 %u0  %w = OpIAdd %uint %v %u1  OpAtomicStore %first %u1 %u0 %w';

  it.each([
    ['made plain', add(), '%v = OpLoad %uint %first  %w = OpIAdd %uint %v %u1  OpStore %first %w'],
    ['split', add(), SPLIT],
    ['narrowed', add(), add('%u2')],
    ['relaxed', add('%u1', '%buffers'), add()],
  ])('may not be %s, but the other way round', (_, strong, weak) => {
    expect(outcome(strong, weak, { size: '1 1 1' })).toBe('synchronization');
    expect(outcome(weak, strong, { size: '1 1 1' })).toBe('same');
  });

  it('may go if nothing needs them', () => {
    const dead = '%v = OpAtomicLoad %uint %first %u1 %acquire  OpAtomicStore %mine %u2 %u0 %m';
    expect(outcome(`${dead}  OpStore %out %m`, 'OpStore %out %m')).toBe('same');
  });
});

describe('races', () => {
  const rewrite = (pointer: string) => `%same = OpLoad %uint ${pointer}  OpStore ${pointer} %same`;

  it('finds one with an invocation that the input did not run', () => {
    expect(outcome('OpStore %out %m', `${rewrite('%across')}  OpStore %out %m`)).toBe('race');
    expect(outcome('OpStore %out %m', `${rewrite('%out')}  OpStore %out %m`)).toBe('same');
  });

  it('finds one between workgroups', () => {
    const parts = {
      size: '1 1 1',
      decorations: 'OpDecorate %group BuiltIn WorkgroupId',
      globals: '%u3v = OpTypeVector %uint 3  %in_u3v = OpTypePointer Input %u3v  %group = OpVariable %in_u3v Input',
    };
    const main = `%ids = OpLoad %u3v %group  %g = OpCompositeExtract %uint %ids 0
      %own = OpAccessChain %p_uint %ints %u0 %g  OpStore %own %m`;
    const [a, b] = [main, `${main}  ${rewrite('%first')}`].map((text) =>
      source(text, parts).replace('"main" %index', '"main" %index %group'),
    );
    expect(verifyBehaviour(a, b, { inputs: 1 })).toMatchObject({
      difference: { kind: 'race', b: { value: expect.stringContaining('another workgroup') as string } },
    });
  });

  it('accepts one that both modules have', () => {
    expect(outcome('OpStore %first %m  OpStore %first %m', 'OpStore %first %m')).toBe('same');
  });
});

describe('memory that others may change', () => {
  const twice = (between: string, second = '%w') => `%v = OpLoad %uint %first  ${between}
    %w = ${second === '%w' ? 'OpLoad %uint %first' : 'OpCopyObject %uint %v'}  %d = OpIAdd %uint %v %w  OpStore %out %d`;
  const ACQUIRE = 'OpMemoryBarrier %u1 %acquire';

  it('is read again after an acquire, and need not be otherwise', () => {
    expect(outcome(twice(ACQUIRE), twice(ACQUIRE, '%v'), COHERENT)).toBe('synchronization');
    expect(outcome(twice(''), twice('', '%v'), COHERENT)).toBe('same');
  });

  it('need not be read for nothing', () => {
    const dead = '%v = OpLoad %uint %first  %w = OpIAdd %uint %v %v';
    expect(outcome(`${dead}  OpStore %out %m`, 'OpStore %out %m', COHERENT)).toBe('same');
  });

  it('need not be read for what only changes the rounding', () => {
    const parts = { size: '1 1 1', decorations: 'OpMemberDecorate %Floats 0 Coherent' };
    const read = '%at = OpAccessChain %p_float %floats %u0 %u4  %v = OpLoad %float %at';
    const cancels = `${read}  %s = OpFAdd %float %tenth %v  %d = OpFSub %float %s %v  OpStore %fout %d`;
    expect(outcome(cancels, 'OpStore %fout %tenth', parts)).not.toBe('synchronization');
    const vanishes = `${read}  %q = OpFDiv %float %f3 %v  %d = OpFMul %float %f0 %q  OpStore %fout %d`;
    expect(outcome(vanishes, 'OpStore %fout %f0', parts)).not.toBe('synchronization');
    const again = (second: string) => `${read}  ${ACQUIRE}  %w = ${second}  %s = OpFAdd %float %v %w  OpStore %fout %s`;
    expect(outcome(again('OpLoad %float %at'), again('OpCopyObject %float %v'), parts)).toBe('synchronization');
  });

  it('is still polled', () => {
    const poll = (before: string, within: string) => `${before}  OpBranch %head
      %head = OpLabel  ${within}  %waits = OpIEqual %bool %v %u0
      OpLoopMerge %done %head None  OpBranchConditional %waits %head %done  %done = OpLabel  OpStore %out %m`;
    const read = '%v = OpLoad %uint %first';
    expect(outcome(poll('', read), 'OpStore %out %m', COHERENT)).toBe('synchronization');
    expect(outcome(poll('', read), poll(read, ''), COHERENT)).toBe('synchronization');
    expect(outcome(poll('', read), poll(read, ''), { size: '1 1 1' })).toBe('same');
  });

  it('keeps each volatile access', () => {
    const read = (name: string, mask = 'Volatile') => `%${name} = OpLoad %uint %first ${mask}`;
    const use = 'OpStore %out %v';
    expect(outcome(`${read('w')}  ${read('v')}  ${use}`, `${read('v')}  ${use}`)).toBe('synchronization');
    expect(outcome(`${read('v')}  ${use}`, `${read('v', '')}  ${use}`)).toBe('synchronization');
    expect(outcome(`${read('v', '')}  ${use}`, `${read('v')}  ${use}`)).toBe('same');
  });

  it('keeps its availability in the Vulkan model, which may stand for Coherent', () => {
    const vulkan = (mask: string) =>
      source(`OpStore %out %m ${mask}`, {
        header: 'OpCapability VulkanMemoryModel  OpExtension "SPV_KHR_vulkan_memory_model"',
        globals: '%family = OpConstant %uint 5',
        size: '1 1 1',
      }).replace('GLSL450', 'Vulkan');
    const available = (scope: string) => vulkan(`MakePointerAvailable|NonPrivatePointer ${scope}`);
    const verdict = (a: string, b: string) => verifyBehaviour(a, b, { inputs: 2 }).verdict;
    expect(verdict(available('%family'), available('%u2'))).toBe('differs');
    expect(verdict(available('%family'), vulkan('NonPrivatePointer'))).toBe('differs');
    expect(verdict(source('OpStore %out %m', COHERENT), available('%family'))).toBe('same');
    expect(verdict(source('OpStore %out %m', COHERENT), vulkan(''))).toBe('differs');
  });
});

it('a write out of range may go, but none may come', () => {
  const stray = (name: string) => `%${name} = OpAccessChain %shared_uint %tile %sum  OpStore %${name} %m`;
  const main = (...names: string[]) =>
    `${names.map(stray).join('  ')}  OpControlBarrier %u2 %u2 %fence  OpStore %out %m`;
  expect([outcome(main(), main('p')), outcome(main('p'), main('p', 'q'))]).toEqual(['hazard', 'hazard']);
  expect(outcome(main('p'), main())).toBe('same');
});

it('invocations reconverge after a call', () => {
  const functions = `%weight = OpFunction %uint None %fn_uint  %lane = OpFunctionParameter %uint
    %start = OpLabel  %low = OpULessThan %bool %lane %u2  OpSelectionMerge %join None  OpBranchConditional %low %then %join
    %then = OpLabel  %pair = OpGroupNonUniformIAdd %uint %u3 Reduce %u4  OpReturnValue %pair
    %join = OpLabel  OpReturnValue %u1  OpFunctionEnd`;
  const main =
    '%r = OpFunctionCall %uint %weight %id  %all = OpGroupNonUniformIAdd %uint %u3 Reduce %r  OpStore %out %all';
  const header = 'OpCapability GroupNonUniformArithmetic';
  const parts = { functions, header, size: '4 1 1', globals: '%fn_uint = OpTypeFunction %uint %uint' };
  expect(written(source(main, parts))).toEqual([18, 18, 18, 18]);
});
