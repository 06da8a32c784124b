// Makes a valid module from a seed. Indices are in range, divisors are not zero, memory is initialized, loops end, and
// invocations touch each other's memory only through atomics or between barriers.
import { assemble } from '../../../../src/core/spirv/text/assembler';
import { Interface } from './interface';
import { Statements } from './statements';
import { Writer } from './writer';

export interface Generated {
  readonly text: string;
  readonly words: Uint32Array;
  readonly isFragment: boolean;
  /** Its results must be the same bit for bit after any pass, and it needs nothing that the CPU driver lacks. */
  readonly suitsDriver: boolean;
  /** Enough for each of its buffers. */
  readonly bufferBytes: number;
}

const MIN_BUFFER_BYTES = 64;

export function generate(seed: number): Generated {
  const w = new Writer(seed);
  const io = new Interface(w);
  new Statements(w, io).main();
  const bufferBytes = Math.max(io.finish(), MIN_BUFFER_BYTES);
  const listed = w.minorVersion >= 4 ? /^OpVariable/ : /^OpVariable .* (Input|Output)$/;
  const variables = [...w.globals].filter(([, definition]) => listed.test(definition)).map(([id]) => id);
  const preservesSpecials = !w.suitsDriver && !w.hasFastMathFlags && w.oneIn(8);
  if (preservesSpecials) w.require('SignedZeroInfNanPreserve', 'SPV_KHR_float_controls');
  const text = [
    ...[...w.capabilities].map((name) => `OpCapability ${name}`),
    ...[...w.extensions].map((name) => `OpExtension "${name}"`),
    '%glsl = OpExtInstImport "GLSL.std.450"',
    'OpMemoryModel Logical GLSL450',
    `OpEntryPoint ${w.isFragment ? 'Fragment' : 'GLCompute'} %main "main" ${variables.join(' ')}`,
    `OpExecutionMode %main ${w.isFragment ? 'OriginUpperLeft' : `LocalSize ${w.invocations} 1 1`}`,
    ...(preservesSpecials ? ['OpExecutionMode %main SignedZeroInfNanPreserve 32'] : []),
    'OpName %main "main"',
    ...w.decorations,
    ...[...w.globals].map(([id, definition]) => `${id} = ${definition}`),
    ...w.functions,
  ].join('\n');
  const { words } = assemble(text, { targetEnv: `spv1.${w.minorVersion}` });
  return { text, words, isFragment: w.isFragment, suitsDriver: w.suitsDriver, bufferBytes };
}
