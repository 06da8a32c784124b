import { describe, expect, it } from 'vitest';
import { optimized } from '../../../support/passes';
import { aggregateShader, block, operands } from './support';

const uses = (...paths: string[]) =>
  paths.map((path, n) => `%e${n} = OpCompositeExtract %float %all ${path}\nOpStore %out_float %e${n}`).join('\n');
const reduce = (main: string, flag = '--reduce-load-size', storage = 'Uniform') =>
  optimized(flag, aggregateShader({ ...block(storage), main }));
const chains = (text: string) => (text.match(/OpAccessChain .*/g) ?? []).map((chain) => operands(chain).join(' '));
const LOAD = '%all = OpLoad %block %ubo';

describe('reduce-load-size', () => {
  it('loads each used part once, and a vector for several of its components', () => {
    const result = reduce(`${LOAD}\n${uses('2 3', '0 1', '2 0', '0 1')}`);
    expect(chains(result.text)).toEqual(['%ubo %uint_0 %uint_1', '%ubo %uint_2']);
    expect([result.def('%all'), operands(result.def('%e0'))[1], operands(result.def('%e2'))[1]]).toEqual([
      undefined,
      '3',
      '0',
    ]);
  });

  it('narrows what it has loaded in turn', () => {
    const result = reduce(`${LOAD}
      %inner = OpCompositeExtract %laid_inner %all 1
      %e = OpCompositeExtract %float %inner 1 2
      OpStore %out_float %e`);
    expect(chains(result.text)).toEqual(['%ubo %uint_1 %uint_1 %uint_2']);
  });

  it('reads a buffer before a store that followed the load', () => {
    const main = `${LOAD}\n%p = OpAccessChain %to_float %ubo %int_0 %int_1\nOpStore %p %x\n${uses('0 1')}`;
    expect(reduce(main, '--reduce-load-size', 'StorageBuffer').text).toMatch(
      /(%\d+) = OpLoad %float %\d+\n%p = .*\nOpStore %p %x\nOpStore %out_float \1\n/,
    );
  });

  it('obeys its threshold', () => {
    const all = `${LOAD}\n${uses('0 0', '1 0', '2 0')}`;
    expect(reduce(all).remarks).toEqual(['load-mostly-used']);
    expect(reduce(all, '--reduce-load-size=1.1').changed).toBe(true);
    expect(reduce(`${LOAD}\n${uses('0 0')}`, '--reduce-load-size=0.3').changed).toBe(false);
    expect(() => reduce(all, '--reduce-load-size=half')).toThrow('needs a number');
  });

  it.each([
    [`${LOAD} Volatile`, 'load-must-stay-whole'],
    [`${LOAD}\n%copy = OpCopyObject %block %all`, 'load-used-whole'],
  ])('keeps %s', (load, remark) => {
    const result = reduce(`${load}\n${uses('0 1')}`);
    expect([result.changed, result.remarks]).toEqual([false, [remark]]);
  });
});
