import { expect } from 'vitest';
import { compareBehaviour } from '../../src/core/tools/equivalence';
import { parseModule } from '../../src/core/ir/parse';
import { verify } from '../../src/core/verifier';
import { runPasses, type DriverOptions } from '../../src/core/pipeline/driver';
import { parsePipeline } from '../../src/core/pipeline/pipelines';
import { assemble } from '../../src/core/spirv/text/assembler';
import { disassemble } from '../../src/core/spirv/text/disassembler';
import { spirvValComplaint } from './spirv-val';

const PRELUDE = `
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 1
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%v2float = OpTypeVector %float 2
%v4float = OpTypeVector %float 4
%fn_void = OpTypeFunction %void
%true = OpConstantTrue %bool
%false = OpConstantFalse %bool
${[0, 1, 2, 3, 4].map((n) => `%int_${n} = OpConstant %int ${n}\n%uint_${n} = OpConstant %uint ${n}\n%float_${n} = OpConstant %float ${n}`).join('\n')}
%local_int = OpTypePointer Function %int
%local_float = OpTypePointer Function %float
%local_v4float = OpTypePointer Function %v4float
${['int', 'float', 'v4float']
  .map(
    (type) => `%input_${type} = OpTypePointer Input %${type}
%output_${type} = OpTypePointer Output %${type}
%in_${type} = OpVariable %input_${type} Input
%out_${type} = OpVariable %output_${type} Output`,
  )
  .join('\n')}
`;

export interface ShaderParts {
  /** The code of `%main`, after its `%entry` label and up to its last terminator. */
  main: string;
  /** Capabilities, extensions and imports, in that order. `%glsl` is always imported. */
  header?: string;
  addressing?: string;
  /** GLSL450 unless given. */
  memoryModel?: string;
  /** More execution modes. */
  modes?: string;
  /** Strings and names. */
  debug?: string;
  decorations?: string;
  globals?: string;
  functions?: string;
  /** More interface variables, which SPIR-V 1.4 and later need. */
  interface?: string;
}

/** A fragment shader with common types, small constants, and `%in_` and `%out_` variables of int, float and v4float. */
export function shader(parts: ShaderParts) {
  return `
OpCapability Shader
${parts.header ?? ''}
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel ${parts.addressing ?? 'Logical'} ${parts.memoryModel ?? 'GLSL450'}
OpEntryPoint Fragment %main "main" %in_int %in_float %in_v4float %out_int %out_float %out_v4float ${parts.interface ?? ''}
OpExecutionMode %main OriginUpperLeft
${parts.modes ?? ''}
${parts.debug ?? ''}
${parts.decorations ?? ''}
${PRELUDE}
${parts.globals ?? ''}
%main = OpFunction %void None %fn_void
%entry = OpLabel
${parts.main}
OpFunctionEnd
${parts.functions ?? ''}
`;
}

export interface FixtureOptions extends DriverOptions {
  /** spv1.3 unless given. */
  env?: string;
  /** For a fixture that is invalid on purpose: neither it nor the result is validated. */
  skipValidation?: boolean;
  /** For HLSL that is yet to be legalized, and may still be afterwards. */
  beforeHlslLegalization?: boolean;
  /** For a pass that is meant to change behaviour: what `verify` must find changed. */
  changes?: string;
}

const FIXTURE_INPUTS = 4;
const FIXTURE_STEPS = 3000;

/**
 * Runs flags over assembly. The input, and the module after every pass, must satisfy our verifier, and input and output
 * must satisfy spirv-val and behave alike in the interpreter.
 * In `text`, ids keep their names from the source and new ids are numbers.
 */
export function optimized(flags: string | string[], source: string, options: FixtureOptions = {}) {
  const { env = 'spv1.3', skipValidation = false, beforeHlslLegalization } = options;
  const { words: input, ids } = assemble(source, { targetEnv: env });
  const names = new Map([...ids].map(([name, id]) => [id, name]));
  const print = (words: Uint32Array) => disassemble(words, { names, rawIds: true, header: false, indent: false });
  const ir = parseModule(input);
  const mustVerify = (when: string) => {
    const messages = skipValidation ? [] : verify(ir, { beforeHlslLegalization }).map(({ message }) => message);
    if (messages.length > 0) expect.fail(`${when}: ${messages.join('\n')}\n${print(ir.toWords())}`);
  };
  const mustValidate = (when: string, words: Uint32Array) => {
    const complaint = skipValidation
      ? undefined
      : spirvValComplaint(words, env, beforeHlslLegalization ? ['--before-hlsl-legalization'] : []);
    if (complaint) expect.fail(`spirv-val rejects ${when}: ${complaint}\n${print(words)}`);
  };
  mustVerify('the fixture');
  mustValidate('the fixture', input);

  const rules: string[] = [];
  const remarks: string[] = [];
  let steps = 0;
  runPasses(ir, parsePipeline(typeof flags === 'string' ? flags.split(' ') : flags), {
    ...options,
    record: true,
    afterPass: ({ invocation, journal, steps: passSteps }) => {
      const declined = journal!.remarks.map(({ rule }) => journal!.rules[rule].name);
      remarks.push(...declined);
      rules.push(...journal!.rules.map(({ name }) => name).filter((name) => !declined.includes(name)));
      steps += passSteps;
      mustVerify(`after --${invocation.pass.name}`);
    },
  });
  const words = ir.toWords();
  const changed = words.length !== input.length || words.some((word, i) => word !== input[i]);
  if (changed) mustValidate('the result', words);
  if (changed && !skipValidation) {
    const result = compareBehaviour(parseModule(input), ir, { inputs: FIXTURE_INPUTS, maxSteps: FIXTURE_STEPS });
    if (options.changes) expect(result).toMatchObject({ difference: { output: options.changes } });
    else if (result.verdict === 'differs')
      expect.fail(`the result behaves differently: ${JSON.stringify(result)}\n${print(words)}`);
  }

  const text = print(words);
  const lines = text.split('\n').map((line) => line.trim());
  return {
    ir,
    words,
    text,
    changed,
    steps,
    /** The names of the rules that fired, and of the remarks that were left. */
    rules,
    remarks,
    /** How often an opcode, such as `OpLoad`, occurs. */
    count: (opcode: string) => lines.filter((line) => line.split(' ').includes(opcode)).length,
    /** What follows `%name = `, or undefined if the id is gone. */
    def: (name: string) => lines.find((line) => line.startsWith(`${name} = `))?.slice(name.length + 3),
    /** The lines of a block after its label. */
    block: (label: string) => {
      const rest = lines.slice(lines.indexOf(`${label} = OpLabel`) + 1 || lines.length);
      return rest.slice(
        0,
        rest.findIndex((line) => /OpLabel$|^OpFunctionEnd/.test(line)),
      );
    },
  };
}
