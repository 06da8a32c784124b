import { ADDED_EXTENSION_NOTE } from '../../../core/analysis/source/embedded';
import { runProgram } from '../../platform/processes';

export const INCLUDE_EXTENSION = '#extension GL_GOOGLE_include_directive : enable';

const HELP_SECONDS = 10;
/** Up to the end of the `#version` line. Only comments may come before it, and one may start on it. */
const VERSION_LINE = /^(?:\s|\/\/.*\n|\/\*(?:(?!\*\/)[^])*\*\/)*#[ \t]*version[ \t]+(\d+)(?:\/\/.*|\/\*[^]*?\*\/|.)*\n/;

/** glslc turns the extension on by itself, so shaders that were written for it do not ask. */
export function includesUnasked(text: string): boolean {
  return /^\s*#\s*include\b/m.test(text) && !/^\s*#\s*extension\s+GL_\w+_include/m.test(text);
}

/** Whether it has `-P`, which glslang 12.0 lacks. */
export async function takesPreamble(glslang: string, signal: AbortSignal | undefined): Promise<boolean> {
  const { stdout } = await runProgram(glslang, ['--help'], { signal, timeLimitSeconds: HELP_SECONDS });
  return stdout.includes('--preamble-text');
}

/** The text with the extension turned on, and each of its lines under the number that it had. */
export function withIncludeExtension(given: string): string {
  const text = given.replace(/\r\n?/g, '\n');
  const [head, version] = VERSION_LINE.exec(text) ?? ['', ''];
  // In desktop GLSL before 3.30, `#line` gives the number of its own line, and not of the next.
  const number = head.split('\n').length - Number(/^1[1-5]0$/.test(version));
  return `${head}${INCLUDE_EXTENSION} ${ADDED_EXTENSION_NOTE}\n#line ${number}\n${text.slice(head.length)}`;
}
