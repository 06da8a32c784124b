import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { analyze, optimize } from '../../../../src/core';
import { hasTool, runTool } from '../../../support/tools';

export const hasGlslang = hasTool('glslangValidator');

/** With line numbers, which count from the first line of `source`. */
export function compile(stage: string, source: string) {
  const folder = mkdtempSync(join(tmpdir(), 'spirscope-analysis-'));
  try {
    const [input, output] = [join(folder, `shader.${stage}`), join(folder, 'shader.spv')];
    writeFileSync(input, source);
    const { status, stdout } = runTool('glslangValidator', ['-g', '--target-env', 'vulkan1.1', input, '-o', output]);
    expect(status, stdout.toString()).toBe(0);
    return new Uint8Array(readFileSync(output));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function entryOf(module: Uint8Array | string) {
  return analyze(module, { detail: true }).entryPoints[0];
}

export function optimized(binary: Uint8Array) {
  return optimize(binary, ['-O']).binary;
}

/** What the comments that start with `//!` say, as "LINE word". */
export function marksOf(source: string) {
  return source.split('\n').flatMap(
    (text, index) =>
      /\/\/! (.*)/
        .exec(text)?.[1]
        .split(' ')
        .map((word) => `${index + 1} ${word}`) ?? [],
  );
}
