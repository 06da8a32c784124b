import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { binaryError, checkFileSize, isBinary, readBinary } from './spirv/binary';
import { assemble } from './spirv/text/assembler';
import { Lexer, quoted } from './spirv/text/lexer';

export interface LoadOptions {
  readonly targetEnv?: string;
  readonly preserveNumericIds?: boolean;
  /** Lets text through that has undefined ids or an unfinished function, as spirv-as does. */
  readonly skipValidation?: boolean;
}

export interface LoadedModule {
  readonly words: Uint32Array;
  /** For text, the line of each instruction and the id of each name. */
  readonly lines?: readonly number[];
  readonly ids?: ReadonlyMap<string, number>;
}

/** What is most often mistaken for SPIR-V, by how it starts. */
const FOREIGN_FORMATS: readonly (readonly [RegExp, string])[] = [
  [/^DXBC/, 'a DirectX shader (DXBC or DXIL)'],
  [/^MTLB/, 'a Metal library'],
  [/^.PNG\r?\n/, 'a PNG image'],
  [/(?![\t\n\r\f])\p{Cc}/u, 'binary data, or UTF-16 without a byte-order mark'],
];

const SHADER_SOURCE = /^[ \t]*#[ \t]*(?:version|include|define|pragma)\b|\bmain\s*\(|\b(?:cbuffer|float4|vec4)\b/m;

/** How much of a foreign file is looked at to say what it is. */
const SAMPLE_LENGTH = 4096;

/** Reads a file's bytes: a binary of either byte order, or assembly text. Anything else is an InputError. */
export function loadWords(bytes: Uint8Array, options: LoadOptions = {}): LoadedModule {
  checkFileSize(bytes);
  if (isBinary(bytes)) return { words: readBinary(bytes) };
  const text = legacyHookDecode(bytes);
  checkIsAssembly(text);
  return assemble(text, { ...options, strict: !options.skipValidation });
}

function checkIsAssembly(text: string): void {
  const lexer = new Lexer(text);
  if (lexer.atOpcode() || lexer.atResult() || /^!\d/.test(lexer.token)) return;
  const sample = text.slice(0, SAMPLE_LENGTH);
  const format = FOREIGN_FORMATS.find(([start]) => start.test(sample))?.[1];
  if (format) throw binaryError(0, `not SPIR-V: no magic number; this looks like ${format}`);
  if (!lexer.token) throw lexer.error('the file is empty: it has no instructions');
  const cause = SHADER_SOURCE.test(sample)
    ? 'this looks like shader source; compile it to SPIR-V first'
    : `expected an instruction, found ${quoted(lexer.token)}`;
  throw lexer.error(`not SPIR-V: ${cause}`);
}
