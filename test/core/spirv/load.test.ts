import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/base/errors';
import { MAX_INPUT_BYTES } from '../../../src/core/base/limits';
import { loadWords } from '../../../src/core/spirv/loading/load';
import { writeBinary } from '../../../src/core/spirv/binary';
import { assemble } from '../../../src/core/spirv/text/assembler';
import { disassemble } from '../../../src/core/spirv/text/disassembler';
import { byteArray, hexWords, wordArray } from '../../support/c-arrays';
import { refusal, SHADER } from './support';

const { words } = assemble(SHADER);
const binary = Buffer.from(writeBinary(words));
const crlf = SHADER.replaceAll('\n', '\r\n');
const load = (content: string | Uint8Array) => loadWords(Buffer.from(content));

describe('loadWords', () => {
  test.each([
    ['a binary', binary],
    ['a big-endian binary', Buffer.from(binary).swap32()],
    ['a binary at an odd address', Buffer.concat([Buffer.of(0), binary]).subarray(1)],
    ['text', Buffer.from(SHADER)],
    ['text with CRLF', Buffer.from(crlf)],
    ['text with tabs', Buffer.from(SHADER.replaceAll(' %', '\t%'))],
    ['text without a final newline', Buffer.from(SHADER.trimEnd())],
    ['text with a byte-order mark', Buffer.from(`\ufeff${SHADER}`)],
    ['UTF-16 from PowerShell', Buffer.from(`\ufeff${crlf}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${SHADER}`, 'utf16le').swap16()],
    ['a C array of words', Buffer.from(wordArray(binary))],
    ['a C array of bytes', Buffer.from(byteArray(binary))],
    ['a C array of a big-endian binary', Buffer.from(byteArray(Buffer.from(binary).swap32()))],
    ['a C array in UTF-16', Buffer.from(`\ufeff${wordArray(binary).replaceAll('\n', '\r\n')}`, 'utf16le')],
    ["glslc's -mfmt=c", Buffer.from(`{${hexWords(binary).join(',\n')}}\n`)],
    ["glslc's -mfmt=num", Buffer.from(`${hexWords(binary).join(',')}\n`)],
    ['words with suffixes and comments', Buffer.from(`a[] = { ${hexWords(binary).join('u, /* 0x1, } */ ')}, };`)],
    ['a list in square brackets', Buffer.from(`const A: [u32; 9] = [${hexWords(binary).join(', ')}];`)],
    ['bytes without 0x', Buffer.from(binary.toString('hex').replace(/../g, '$& '))],
    ["a header with DXC's listing in front", Buffer.from(`#if 0\n${SHADER}#endif\n${byteArray(binary)}`)],
  ])('reads %s', (_, bytes) => {
    expect(loadWords(bytes).words).toEqual(words);
  });

  test("keeps the CRLF of a shader's own source", () => {
    const text = 'OpSourceContinued "a\r\nb"\n';
    for (const saved of [text, text.replaceAll('\n', '\r\n')]) expect(disassemble(load(saved).words)).toContain(text);
  });

  test('gives lines and names for text', () => {
    const { lines, ids } = load(SHADER);
    expect([lines?.at(-1), ids?.get('entry')]).toEqual([14, 5]);
  });

  test.each<[string, string | Uint8Array, string]>([
    ['no bytes', '', 'word 0: the file is empty'],
    ['only comments', '; SPIR-V\n', 'line 2, column 1: the file is empty: it has no instructions'],
    ['half a magic number', binary.subarray(0, 2), 'word 0: the file is truncated in the middle of a word'],
    ['half a header', binary.subarray(0, 12), 'word 3: the file is truncated inside the header'],
    ['only a header', binary.subarray(0, 20), 'word 5: the file is truncated after the header'],
    [
      'half an instruction',
      binary.subarray(0, 24),
      'word 5: the file is truncated: OpCapability needs 2 words, 1 are left',
    ],
    ['half a function', binary.subarray(0, -4), `word ${words.length - 1}: the file is truncated inside a function`],
    ['a zero word', Buffer.concat([binary, Buffer.alloc(4)]), `word ${words.length}: OpNop has a word count of 0`],
    ['a later version', writeBinary(words.with(1, 0x20000)), 'word 1: SPIR-V 2.0 is not supported, only 1.0 to 1.6'],
    [
      'half a function of text',
      SHADER.replace('OpFunctionEnd', ''),
      'line 13, column 9: the text is truncated: expected OpFunctionEnd',
    ],
    [
      'half an array',
      '{0x07230203,\n0x10000',
      'line 2, column 8: the text is truncated: the array has no closing bracket',
    ],
    ['a name in an array', '{0x07230203, VERSION}', "line 1, column 14: expected a word, found 'VERSION'"],
    ['a word among bytes', '0x03, 0x02, 0x23, 0x107', "line 1, column 19: expected a byte, found '0x107'"],
    [
      'two arrays',
      'a = {0x07230203};\nb = {0x07230203};',
      'line 2, column 6: a second module starts here; only a header on disk may hold several',
    ],
    ['an undefined id', SHADER.replace('None %fn', 'None %fun'), "line 11, column 31: undefined id '%fun'"],
    ['an id defined twice', SHADER.replace('%entry', '%fn'), "line 12, column 1: '%fn' is defined twice"],
    [
      'a string in Latin-1',
      Buffer.from(SHADER, 'latin1'),
      'line 6, column 25: this string is not valid UTF-8 or holds U+FFFD; save the file as UTF-8',
    ],
  ])('refuses %s', (_, content, message) => {
    expect(refusal(() => load(content))).toBe(message);
  });

  test.each<[string, string | Uint8Array, RegExp]>([
    ['GLSL', '// blur\n#version 450\nvoid main() {}', /^line 1, column 1: not SPIR-V: this looks like shader source/],
    ['HLSL', 'float4 ps() : SV_Target { return 0; }', /^line 1, column 1: not SPIR-V: this looks like shader source/],
    ['DXIL', Buffer.from('DXBC\x01\x00\xfeISG1\0DXIL', 'latin1'), /^word 0: .* shader in DXIL; .*dxc -spirv/],
    ['DXBC', Buffer.from('DXBC\x01\x00\xfeSHEX', 'latin1'), /^word 0: .* shader in DXBC.*dxc -spirv/],
    ['bitcode', Buffer.from('BC\xc0\xde!\x0c\0', 'latin1'), /^word 0: .* LLVM bitcode/],
    ["DXC's listing", ';\n; Input signature:\n;\ntarget datalayout = ""', /listing of a DirectX shader in DXIL/],
    ["glslang's listing", 'a.vert\n// Module Version 10000\n  Capability Shader', /glslang's -H listing.*-V/],
    ['coloured text', '\x1b[1;30m; SPIR-V', /--no-color/],
    ['another array', wordArray(Buffer.alloc(64)), /list of numbers that does not start with SPIR-V's magic/],
    ['a PNG', Buffer.from('\x89PNG\r\n\x1a\n\0', 'latin1'), /^word 0: not SPIR-V: .* PNG image/],
    ['zeros', Buffer.alloc(64), /^word 0: not SPIR-V: .* binary data/],
    ['junk that starts with a quote', '"\x01\x02', /^word 0: not SPIR-V: .* binary data/],
    ['UTF-16 without a mark', Buffer.from(SHADER, 'utf16le'), /^word 0: not SPIR-V: .* without a byte-order mark/],
    ['a PDF', '%PDF-1.7\n1 0 obj', /^line 1, column 1: not SPIR-V: expected an instruction, found '%PDF-1.7'$/],
  ])('says that %s is foreign', (_, content, message) => {
    expect(refusal(() => load(content))).toMatch(message);
  });

  test('lets undefined ids through when validation is skipped', () => {
    expect(loadWords(Buffer.from('OpName %gone "x"'), { skipValidation: true }).words).toHaveLength(8);
  });

  test('refuses a file over the limit', () => {
    expect(refusal(() => loadWords(new Uint8Array(MAX_INPUT_BYTES + 1)))).toBe('the file is over the limit of 256 MB');
  });

  test('answers any damage with a module or with one clean line that names a place', () => {
    const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 4 });
    fc.assert(
      fc.property(fc.constantFrom(binary, Buffer.from(SHADER)), damage, fc.nat(600), (original, changes, length) => {
        const bytes = Buffer.from(original);
        for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
        try {
          disassemble(loadWords(bytes.subarray(0, length)).words);
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
          expect((error as InputError).message).toMatch(/^(word \d+|line \d+, column \d+): \P{C}{1,250}$/u);
        }
      }),
      { seed: 1, numRuns: 3000 },
    );
  });
});
