// Ten times the input, on shapes that make careless analyses quadratic.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { corpusPath, printTable, scratch, spirscope, tool } from '../harness.js';
import { usageOf } from './shared.js';

const SIZES = { ifs: 1000, 'nested-ifs': 100, 'nested-loops': 100, calls: 200, unroll: 1000 };

function measure(shape, count) {
  const [source, binary] = [join(scratch, 'stress.comp'), join(scratch, 'stress.spv')];
  const text = execFileSync(process.execPath, [corpusPath('../tools/stress-shader.mjs'), shape, count], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  // Every branch diverges, which is the most work.
  writeFileSync(
    source,
    text
      .replace('local_size_x = 1', 'local_size_x = 64')
      .replace('x = src[0]', 'x = src[gl_LocalInvocationID.x]')
      .replaceAll(/< src\[\d+]/g, '< x'),
  );
  execFileSync(tool('glslangValidator'), ['-V', source, '-o', binary]);
  return usageOf([...spirscope, 'analyze', binary]);
}

printTable(
  Object.entries(SIZES).map(([shape, count]) => {
    const [small, large] = [measure(shape, count), measure(shape, count * 10)];
    return {
      Shape: shape,
      Sizes: `${count}, ${count * 10}`,
      CPU: `${small.seconds.toFixed(2)} s, ${large.seconds.toFixed(2)} s`,
      'Times the CPU': (large.seconds / small.seconds).toFixed(1),
      'Times the memory': (large.megabytes / small.megabytes).toFixed(1),
    };
  }),
);
