import { expect, it } from 'vitest';
import { optimized, shader } from '../../support/passes';

function indexAfter(flag: string, width: number, value: number) {
  const { text, def } = optimized(
    flag,
    shader({
      header: 'OpCapability Int16\nOpCapability Int64',
      globals: `%wide = OpTypeInt ${width} 1\n%value = OpConstant %wide ${value}\n%local_wide = OpTypePointer Function %wide`,
      main: `%v = OpVariable %local_v4float Function
        %slot = OpVariable %local_wide Function
        OpStore %slot %value
        %loaded = OpLoad %wide %slot
        %copied = OpCopyObject %wide %value
        %p = OpAccessChain %local_float %v ${/local|ssa/.test(flag) ? '%loaded' : '%copied'}
        OpStore %p %float_1
        OpReturn`,
    }),
  );
  return def(/OpAccessChain .* (%\w+)$/m.exec(text)![1])
    ?.split(' ')
    .at(-1);
}

it.each([
  '--ccp',
  '--simplify-instructions',
  '--redundancy-elimination',
  '--ssa-rewrite',
  '--eliminate-local-single-store',
])('%s writes an index that turns out negative as an unsigned constant', (flag) => {
  expect([indexAfter(flag, 16, -1), indexAfter(flag, 64, -2), indexAfter(flag, 16, 1)]).toEqual([
    '65535',
    '18446744073709551614',
    '1',
  ]);
});
