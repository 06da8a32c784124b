import { describe, expect, it } from 'vitest';
import { optimized, shader, type ShaderParts } from '../../../support/passes';
import { forLoop, ifElse, leaveIf, UNKNOWNS } from '../../../support/snippets';

const run = (main: string, parts: Partial<ShaderParts> = {}) =>
  optimized('--eliminate-dead-branches', shader({ ...parts, main }));

describe('constant conditions', () => {
  const choose = (condition: string) =>
    `${ifElse(condition, '')}\n%x = OpPhi %int %int_1 %then %int_2 %else\nOpStore %out_int %x\nOpReturn`;

  it.each([
    ['%true', '%int_1'],
    ['%false', '%int_2'],
    ['%null', '%int_2'],
  ])('takes the side that %s picks', (condition, value) => {
    const { block, count } = run(choose(condition), { globals: '%null = OpConstantNull %bool' });
    expect(block('%join')[0]).toBe(`OpStore %out_int ${value}`);
    expect([count('OpSelectionMerge'), count('OpLabel')]).toEqual([0, 3]);
  });

  it('leaves a specialization constant alone', () => {
    expect(run(choose('%tunable'), { globals: '%tunable = OpSpecConstantTrue %bool' }).changed).toBe(false);
  });

  it.each([
    ['32 1', '-1', '%first'],
    ['16 1', '-1', '%first'],
    ['64 1', '-1', '%first'],
    ['64 1', '4294967295', '%default'],
    ['64 1', '7', '%second'],
  ])('matches a selector of type %s and value %s', (type, value, taken) => {
    const { block } = run(
      `OpSelectionMerge %join None
       OpSwitch %selector %default -1 %first 7 %second
       ${['%default', '%first', '%second'].map((label) => `${label} = OpLabel\nOpBranch %join`).join('\n')}
       %join = OpLabel
       OpReturn`,
      {
        header: 'OpCapability Int16\nOpCapability Int64',
        globals:
          type === '32 1'
            ? `%selector = OpConstant %int ${value}`
            : `%wide = OpTypeInt ${type}\n%selector = OpConstant %wide ${value}`,
      },
    );
    expect(block('%entry')).toEqual([`OpBranch ${taken}`]);
  });

  it('removes a loop that is never entered', () => {
    const { count } = run(
      `${UNKNOWNS} ${forLoop('OpStore %out_int %i').replace('Conditional %more', 'Conditional %false')}\nOpReturn`,
    );
    expect([count('OpLoopMerge'), count('OpStore'), count('OpPhi')]).toEqual([0, 0, 0]);
  });

  it('keeps the unreachable merge block of a loop that becomes endless, without its code', () => {
    const { block } = run(
      `${UNKNOWNS} ${forLoop('').replace('Conditional %more', 'Conditional %true')}\nOpStore %out_int %i\nOpReturn`,
    );
    expect(block('%done')).toEqual(['OpUnreachable']);
  });
});

describe('constructs that go one way', () => {
  const inSwitch = (body: string) =>
    `${UNKNOWNS}\nOpSelectionMerge %end None\nOpSwitch %int_0 %case\n%case = OpLabel\n${body}\nOpStore %out_int %n\nOpBranch %end\n%end = OpLabel\nOpReturn`;

  it('moves the merge of a folded selection to its conditional exit', () => {
    const { block } = run(
      `${UNKNOWNS} ${ifElse('%true', 'OpBranchConditional %c %join %rest\n%rest = OpLabel\nOpStore %out_int %n')}\nOpReturn`,
    );
    expect(block('%then')).toEqual(['OpSelectionMerge %join None', 'OpBranchConditional %c %join %rest']);
  });

  it('finds the first exit inside a construct that is taken apart too', () => {
    const exit = (rest: string) => `OpBranchConditional %c %end ${rest}\n${rest} = OpLabel`;
    const { block } = run(
      inSwitch(`${ifElse('%true', `OpBranch %inner\n%inner = OpLabel\n${exit('%a')}`)}\n${exit('%b')}`),
    );
    expect(block('%inner')[0]).toBe('OpSelectionMerge %end None');
  });

  it('turns the only break from a one-case switch into an arm', () => {
    const { block, count } = run(inSwitch(leaveIf('early', '%c', 'OpBranch %end')));
    expect(block('%case')[0]).toBe('OpSelectionMerge %end None');
    expect(count('OpSwitch')).toBe(0);
  });

  it('keeps the switch for a break that is nested deeper, or for two', () => {
    const breakOut = leaveIf('early', '%c', 'OpBranch %end');
    expect(run(inSwitch(ifElse('%d', breakOut))).changed).toBe(false);
    expect(run(inSwitch(breakOut + leaveIf('later', '%d', 'OpBranch %end'))).changed).toBe(false);
  });

  const doOnce = (body: string) => `${UNKNOWNS}
    OpBranch %loop
    %loop = OpLabel
    %x = OpPhi %int %n %entry %int_1 %latch
    OpLoopMerge %end %latch None
    OpBranch %body
    %body = OpLabel
    ${body}
    OpStore %out_int %x
    OpBranch %latch
    %latch = OpLabel
    OpBranchConditional %false %loop %end
    %end = OpLabel
    OpReturn`;

  it.each(['', leaveIf('early', '%c', 'OpBranch %end')])('takes apart do-while(false)', (body) => {
    const { count, text } = run(doOnce(body));
    expect(count('OpLoopMerge')).toBe(0);
    expect(text).toContain('OpStore %out_int %n');
  });

  it('keeps its back edge where a continue needs the loop', () => {
    expect(run(doOnce(leaveIf('early', '%c', 'OpBranch %latch'))).changed).toBe(false);
  });

  it('gives the header an undefined value from a continue target that loses its code', () => {
    const { def } = run(
      `${UNKNOWNS} ${forLoop(`${leaveIf('a', '%c', 'OpBranch %done')} ${leaveIf('b', '%true', 'OpBranch %done')}`)}\nOpReturn`,
    );
    expect([def('%next'), def('%i')]).toEqual([undefined, undefined]);
  });

  it('leads an unreachable merge block in a continue construct on to the back edge', () => {
    const { block } = run(`${UNKNOWNS}
      OpBranch %loop
      %loop = OpLabel
      OpLoopMerge %end %continue None
      OpBranchConditional %c %continue %end
      %continue = OpLabel
      OpSelectionMerge %latch None
      OpSwitch %n %case 1 %latch
      %case = OpLabel
      OpSelectionMerge %join None
      OpBranchConditional %d %then %else
      %then = OpLabel
      OpBranch %latch
      %else = OpLabel
      OpBranchConditional %true %latch %join
      %join = OpLabel
      OpStore %out_int %n
      OpBranch %latch
      %latch = OpLabel
      OpBranch %loop
      %end = OpLabel
      OpReturn`);
    expect(block('%join')).toEqual(['OpBranch %latch']);
  });
});

it('reorders blocks when a later one comes to dominate an earlier one', () => {
  const kernel = (condition: string) => `
    OpCapability Kernel
    OpCapability Addresses
    OpMemoryModel Physical32 OpenCL
    OpEntryPoint Kernel %main "main"
    %void = OpTypeVoid
    %bool = OpTypeBool
    %condition = ${condition} %bool
    %fn = OpTypeFunction %void
    %main = OpFunction %void None %fn
    %entry = OpLabel
    OpBranchConditional %condition %late %early
    %early = OpLabel
    OpReturn
    %late = OpLabel
    OpBranch %early
    OpFunctionEnd`;
  expect(optimized('--eliminate-dead-branches', kernel('OpConstantTrue')).text).toMatch(
    /%late = OpLabel[^]*%early = OpLabel/,
  );
  expect(optimized('--eliminate-dead-branches', kernel('OpUndef')).changed).toBe(false);
});
