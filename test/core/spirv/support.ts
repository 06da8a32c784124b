import { expect } from 'vitest';
import { InputError } from '../../../src/core/base/errors';
import { HEADER_WORDS, HeaderWord, readBinary, writeBinary } from '../../../src/core/spirv/binary';
import { assemble } from '../../../src/core/spirv/text/assembler';
import { runTool } from '../../support/tools';

export const SHADER = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%file = OpString "a.comp"
OpSource GLSL 450 %file "// größe
void main() {}"
OpName %main "main"
%void = OpTypeVoid
%fn = OpTypeFunction %void
%main = OpFunction %void None %fn
%entry = OpLabel
OpReturn
OpFunctionEnd
`;

/** The words after the header. */
export function body(text: string) {
  return [...assemble(text).words.subarray(HEADER_WORDS)];
}

/** The message of the InputError that must be thrown. */
export function refusal(action: () => unknown) {
  try {
    action();
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
  return expect.fail('the input was accepted');
}

function output(tool: string, args: string[], input: string | Uint8Array) {
  const { status, stdout, stderr } = runTool(tool, [...args, '-', '-o', '-'], input);
  expect(status, stderr).toBe(0);
  return stdout;
}

/** With the generator word cleared, as our assembler leaves it. */
export function spirvAs(text: string, ...args: string[]) {
  const words = readBinary(output('spirv-as', args, text));
  words[HeaderWord.Generator] = 0;
  return words;
}

export function spirvDis(words: Uint32Array, ...args: string[]) {
  return output('spirv-dis', args, writeBinary(words)).toString();
}

/** Quick on large modules, where `toEqual` is not. */
export function expectSameWords(actual: Uint32Array, expected: Uint32Array, label = '') {
  const at = expected.findIndex((word, i) => word !== actual[i]);
  expect(at, `${label}: word ${at} is ${actual[at]}, not ${expected[at]}`).toBe(-1);
  expect(actual.length, label).toBe(expected.length);
}

/** Shows only the first line that differs. */
export function expectSameText(actual: string, expected: string, label = '') {
  if (actual === expected) return;
  const [ours, theirs] = [actual.split('\n'), expected.split('\n')];
  const at = theirs.findIndex((line, i) => line !== ours[i]);
  expect.fail(`${label}: line ${at + 1} of ${ours.length} is\n${ours[at]}\nand not\n${theirs[at]}`);
}
