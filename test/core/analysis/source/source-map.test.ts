import { describe, expect, it } from 'vitest';
import { parseModule } from '../../../../src/core/ir/parse';
import { guessStage, languageOfFile } from '../../../../src/core/analysis/source/languages';
import { SourceFiles } from '../../../../src/core/analysis/source/source-files';
import { SourceMap } from '../../../../src/core/analysis/source/source-map';
import { opName } from '../../../../src/core/spirv/grammar';
import { assemble } from '../../../../src/core/spirv/text/assembler';

const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&')}"`;

function wordsOf({ imports = '', sources = '', globals = '', body = '' }) {
  return assemble(`OpCapability Shader
    ${imports}
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    ${sources}
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %ptr = OpTypePointer Function %uint
    %u0 = OpConstant %uint 0
    %u1 = OpConstant %uint 1
    %u2 = OpConstant %uint 2
    ${globals}
    %main = OpFunction %void None %fn
    %entry = OpLabel
    ${body}
    OpReturn
    OpFunctionEnd`);
}

/** `costs` has a row for each line that costs something: its place, its text and its instructions. */
function mapped(parts: Parameters<typeof wordsOf>[0]) {
  const { words, ids } = wordsOf(parts);
  const ir = parseModule(words);
  const map = new SourceMap(ir);
  const costs = map.files.all.flatMap(({ name, lines }, file) =>
    [...map.linesOf(file)].map(
      ([line, insts]) =>
        `${name}:${line} ${lines?.[line - 1] ?? '?'} ${insts.map((inst) => opName(ir.op(inst))).join()}`,
    ),
  );
  return { map, costs, inst: (name: string) => ir.def(ids.get(name) as never) };
}

describe('OpSource and OpLine', () => {
  const sources = `%a = OpString "a" %b = OpString "b"
    OpSource GLSL 450 %a "one\r\ntw" OpSourceContinued "o\r\n" OpSource GLSL 450 %b "inc"`;

  it('follows lines across files, up to OpNoLine and the end of the block', () => {
    const { map, costs, inst } = mapped({
      sources,
      body: `OpLine %a 2 0 %x = OpIAdd %uint %u1 %u1 OpNoLine %y = OpISub %uint %x %x
        OpLine %b 1 0 OpBranch %next
        %next = OpLabel %phi = OpPhi %uint %x %entry OpLine %a 1 0`,
    });
    expect(map.files.all[0].lines).toEqual(['one', 'two']);
    expect(costs).toEqual(['a:2 two OpIAdd', 'a:1 one OpReturn', 'b:1 inc OpBranch']);
    expect(map.placeOf(inst('phi'))).toBeUndefined();
    expect(map.placeNear(inst('phi'))).toEqual({ file: 0, line: 1 });
    expect(map.placeNear(inst('entry'))).toEqual({ file: 0, line: 2 });
    expect(map.placeNear(inst('uint'))).toBeUndefined();
  });

  it("gives a global's line to it alone, and a function's to its start even past a new constant", () => {
    const globals = `%private = OpTypePointer Private %uint
      OpLine %a 1 0 %g = OpVariable %private Private %h = OpVariable %private Private
      OpLine %a 2 0 %u7 = OpConstant %uint 7`;
    expect(mapped({ sources, globals }).costs).toEqual(['a:1 one OpVariable', 'a:2 two OpFunction,OpReturn']);
  });

  it('lists lines that have no text, and takes line 0 for none', () => {
    const { costs } = mapped({
      sources: `%c = OpString "c" ${sources}`,
      body: 'OpLine %c 4000000000 0 %x = OpIAdd %uint %u1 %u1 OpLine %a 9 0 %y = OpISub %uint %x %x OpLine %a 0 0',
    });
    expect(costs).toEqual(['a:9 ? OpISub', 'c:4000000000 ? OpIAdd']);
  });

  it("drops glslang's preamble", () => {
    const text =
      '// OpModuleProcessed client vulkan100\n// OpModuleProcessed entry-point main\n#line 1\n\uFEFFone\ntwo\n';
    const { map, costs } = mapped({
      sources: `%a = OpString "a" OpSource GLSL 450 %a "${text}"`,
      body: 'OpLine %a 2 0',
    });
    expect(map.files.all[0].lines).toEqual(['one', 'two']);
    expect(costs).toEqual(['a:2 two OpReturn']);
  });

  it('joins a character that was cut between two instructions', () => {
    const { words } = wordsOf({ sources: '%a = OpString "a" OpSource GLSL 450 %a "caf@" OpSourceContinued "@!"' });
    const bytes = Buffer.from(words.buffer, words.byteOffset, words.byteLength);
    bytes[bytes.indexOf('caf@') + 3] = 0xc3;
    bytes[bytes.indexOf('@!')] = 0xa9;
    expect(new SourceMap(parseModule(words)).files.all[0].lines).toEqual(['café!']);
  });

  it("obeys the directives in DXC's preprocessed text, except for the releases that did not", () => {
    const hlsl = `%a = OpString "a" OpSource HLSL 600 %a ${quoted('#line 1 "a"\none\ntwo\n')}`;
    expect(mapped({ sources: hlsl, body: 'OpLine %a 2 1' }).costs).toEqual(['a:2 one OpReturn']);
    expect(mapped({ sources: hlsl, globals: 'OpLine %a 2 1' }).costs).toEqual(['a:3 two OpFunction,OpReturn']);
  });

  it("keeps the input's numbers for files after a pass has dropped one", () => {
    const input = mapped({ sources }).map;
    const { words } = wordsOf({ sources: '%b = OpString "b"', body: 'OpLine %b 1 0' });
    expect([...new SourceMap(parseModule(words), input).linesOf(1).keys()]).toEqual([1]);
  });
});

describe('debug-info sets', () => {
  it('reads DebugSource, its continuations, DebugLine and where variables are declared', () => {
    const { costs } = mapped({
      imports: '%d = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"',
      sources: '%a = OpString "a" %start = OpString "one\ntw" %rest = OpString "o" OpSource HLSL 600 %a',
      globals: `%src = OpExtInst %void %d DebugSource %a %start
        %more = OpExtInst %void %d DebugSourceContinued %rest
        %none = OpExtInst %void %d DebugInfoNone
        %local = OpExtInst %void %d DebugLocalVariable %a %none %src %u1 %u0 %none %u0`,
      body: `%v = OpVariable %ptr Function
        %l = OpExtInst %void %d DebugLine %src %u2 %u2 %u0 %u0
        %declare = OpExtInst %void %d DebugDeclare %local %v %none
        OpStore %v %u1
        %n = OpExtInst %void %d DebugNoLine`,
    });
    expect(costs).toEqual(['a:1 one OpVariable', 'a:2 two OpStore']);
  });

  it("reads OpenCL.DebugInfo.100's text and literal lines", () => {
    const { costs } = mapped({
      imports: '%d = OpExtInstImport "OpenCL.DebugInfo.100"',
      sources: '%a = OpString "a" %text = OpString "one\ntwo"',
      globals: `%src = OpExtInst %void %d DebugSource %a %text
        %none = OpExtInst %void %d DebugInfoNone
        %local = OpExtInst %void %d DebugLocalVariable %a %none %src 1 0 %none FlagIsLocal`,
      body: `%v = OpVariable %ptr Function
        %declare = OpExtInst %void %d DebugDeclare %local %v %none
        OpLine %a 2 0`,
    });
    expect(costs).toEqual(['a:1 one OpVariable', 'a:2 two OpReturn']);
  });
});

describe('#line', () => {
  function textAt(text: string, name: string, number: number) {
    const files = new SourceFiles([{ name: 'a', text }]);
    const { file, line } = files.locate({ name, text: undefined }, number);
    return `${files.all[file].lines?.[line - 1] ?? '?'}${files.ambiguous.has(file) ? ' (ambiguous)' : ''}`;
  }

  it.each([
    ['renumbers', 'x\n#line 100\ny\nz', 'a', 101, 'z'],
    ['leaves what comes before it', 'x\n#line 100\ny', 'a', 1, 'x'],
    ['renames, with CRLF', 'x\r\n  # line 7 "gen" // why\r\ny\r\n', 'gen', 7, 'y'],
    ['unescapes a Windows path', '#line 7 "c:\\\\gen"\ny', 'c:\\gen', 7, 'y'],
    ['takes a string number', 'x\n#line 20 3\ny', '3', 20, 'y'],
    ['keeps the name beside a string number', 'x\n#line 20 3\ny', 'a', 20, 'y'],
    ['numbers its own line before GLSL 3.30', '#version 150\n#line 10\ny\nz', 'a', 11, 'y'],
    ['does not count in a comment', '/*\n#line 1\n*/\ny\nz\nw', 'a', 4, 'y'],
    ['prefers code to a directive or a comment', 'x\n#line 1\n// y', 'a', 1, 'x'],
    ['restarts after a header of directives', '#version 450\n#define A\n#line 1\nx', 'a', 1, 'x'],
    ['admits that a number names two lines', 'x\n#line 1\ny', 'a', 1, 'y (ambiguous)'],
    ['has no text for another name', 'x', 'b', 1, '?'],
  ])('%s', (_, text, name, number, expected) => expect(textAt(text, name, number)).toBe(expected));

  it('tells apart two texts of one name', () => {
    const texts = ['x', 'y'].map((text) => ({ name: '', text }));
    expect(texts.map((file) => new SourceFiles(texts).locate(file, 1).file)).toEqual([0, 1]);
  });
});

it.each([
  ['sky.frag', 'glsl', 'frag'],
  ['SKY.VERT', 'glsl', 'vert'],
  ['mesh.frag.glsl', 'glsl', 'frag'],
  ['grass.mesh', 'glsl', 'mesh'],
  ['blur_cs.hlsl', 'hlsl', 'comp'],
  ['MeshPS.hlsl', 'hlsl', 'frag'],
  ['mesh.hlsl', 'hlsl', undefined],
  ['lamps.slang', 'slang', undefined],
  ['sky.frag.spv', undefined, 'frag'],
])('reads the name %s', (name, language, stage) => {
  expect([languageOfFile(name), guessStage(name)]).toEqual([language, stage]);
});
