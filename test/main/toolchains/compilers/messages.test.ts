import { expect, it } from 'vitest';
import { formatMessage, parseMessages } from '../../../../src/main/toolchains/compilers/messages';

it.each([
  [
    'glslang, without what follows from the first error',
    `WARNING: ./m.frag:2: '#extension' : extension not supported: GL_X\r
ERROR: C:\\my shaders\\a.glsl:12:3: 'K' : undeclared identifier \r
ERROR: ./m.frag:4: '' : compilation terminated \r
ERROR: 2 compilation errors.  No code generated.\r
ERROR: Linking fragment stage: Missing entry point: Each stage requires one entry point`,
    [
      "./m.frag:2: warning: '#extension' : extension not supported: GL_X",
      "C:\\my shaders\\a.glsl:12: error: 'K' : undeclared identifier",
    ],
  ],
  [
    "glslang's linker",
    'ERROR: Linking fragment stage: Missing entry point: Each stage requires one entry point',
    ['error: Linking fragment stage: Missing entry point: Each stage requires one entry point'],
  ],
  [
    'DXC',
    `In file included from ./m.hlsl:1:
./a.hlsli:3:10: error: use of undeclared identifier 'k'
  return k; // x:1:1: error: quoted
         ^
./m.hlsl:2:10: fatal error: 'b.hlsli' file not found
error: missing entry point definition`,
    [
      "./a.hlsli:3: error: use of undeclared identifier 'k'",
      "./m.hlsl:2: error: 'b.hlsli' file not found",
      'error: missing entry point definition',
    ],
  ],
  [
    "Slang's one-line form",
    `a (2).slang(18): error 30015: undefined identifier 'k'.
  x = k;
      ^
a (2).slang(7): note: see declaration
(0): error 38000: no function found`,
    [
      "a (2).slang:18: error: undefined identifier 'k'.",
      'a (2).slang:7: note: see declaration',
      'error: no function found',
    ],
  ],
  [
    "Slang's long form",
    `\u001b[31merror[E30015]\u001b[0m: undefined identifier
 --> ./a.slang:8:5
  |
8 | x = k;
  |     ^ undefined identifier 'k'.
--'
fatal error[E40003]: compilation ceased`,
    ["./a.slang:8: error: undefined identifier: undefined identifier 'k'.", 'error: compilation ceased'],
  ],
])('reads the messages of %s', (_, output, expected) => {
  expect(parseMessages(output).map(formatMessage)).toEqual(expected);
});
