import assert from 'node:assert/strict';
import { disassemble, InputError, optimize, verify } from '../../src/core';
import { parseModule } from '../../src/core/ir/parse';
import { loadWords } from '../../src/core/spirv/loading/load';
import { assemble } from '../../src/core/spirv/text/assembler';
import { TraceReader, type Dump } from '../../src/main/toolchains/spirv-opt/trace-reader';
import { byteArray, wordArray } from '../support/c-arrays';
import type { FuzzTarget } from './harness';
import { BYTE_MUTATIONS, TEXT_MUTATIONS, WORD_MUTATIONS } from './mutations';
import { seedModules } from './seeds';
import { session } from './session-target';
import { views } from './views-target';

const binary: FuzzTarget = {
  seeds: seedModules,
  mutations: [...WORD_MUTATIONS, ...WORD_MUTATIONS, ...BYTE_MUTATIONS],
  run(input) {
    // `dis` shows modules that the IR cannot hold, so it gets its turn either way.
    try {
      verify(input);
    } finally {
      disassemble(input);
    }
  },
};

const assembler: FuzzTarget = {
  seeds: () => {
    const modules = seedModules();
    const texts = modules.map((module, index) => disassemble(module, { rawIds: index % 3 === 0 }));
    return [...texts, wordArray(modules[0]), byteArray(modules[1])].map((text) => Buffer.from(text));
  },
  mutations: [...TEXT_MUTATIONS, ...TEXT_MUTATIONS, ...BYTE_MUTATIONS],
  run(input) {
    loadWords(input, { skipValidation: true, preserveNumericIds: true });
    verify(input);
  },
};

/** What spirv-opt writes to stderr for two passes. */
function traceOf(module: Uint8Array) {
  const dump = (title: string, bytes: Uint8Array) =>
    `; IR ${title}\n${disassemble(bytes, { header: false, indent: false })}\n`;
  const time = (pass: string) => `${pass.padStart(30)}        0.00        0.01        0.00        0.00      0      2\n`;
  const after = optimize(module, ['--skip-validation', '--ssa-rewrite']).binary;
  return Buffer.from(
    [
      '                     PASS name    CPU time   WALL time    USR time    SYS time   RSS delta   PGFault delta\n',
      dump('before pass ssa-rewrite', module),
      time('ssa-rewrite'),
      'warning: line 0: Disassembly failed before pass ccp\n',
      time('ccp'),
      dump('after last pass', after),
    ].join(''),
  );
}

function readTrace(pieces: readonly string[]) {
  const reader = new TraceReader();
  const dumps: Dump[] = pieces.flatMap((piece) => reader.read(piece));
  reader.end();
  return { dumps, passes: reader.passes, messages: reader.messages };
}

const trace: FuzzTarget = {
  seeds: () => seedModules().map(traceOf),
  mutations: [...TEXT_MUTATIONS, ...BYTE_MUTATIONS],
  run(input) {
    const text = input.toString();
    const whole = readTrace([text]);
    assert.deepEqual(readTrace(text.match(/[^]{1,97}/g) ?? []), whole, 'it matters where the pipe cuts the text');
    if (whole.dumps.length === 0) throw new InputError('there is no dump');
    for (const { passCount, text: dumped } of whole.dumps) {
      assert.ok(passCount <= whole.passes.length, 'a dump follows a pass that never started');
      if (dumped) parseModule(assemble(dumped, { targetEnv: 'spv1.6', preserveNumericIds: true }).words);
    }
  },
};

/** The passes rely on the verifier, so whatever it lets through must not break them. */
const optimizer: FuzzTarget = {
  seeds: seedModules,
  mutations: WORD_MUTATIONS,
  run(input) {
    const problem = verify(optimize(input, ['-O']).binary).at(0);
    if (problem) throw new Error(`the output is invalid: ${problem.message}`);
  },
};

/** By the names that `npm run fuzz` takes. */
export const TARGETS: Readonly<Record<string, FuzzTarget>> = { binary, assembler, trace, session, views, optimizer };
