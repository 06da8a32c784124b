import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { originOf, scalarOf } from '../../../../src/core/tools/debugger/origin';
import { IndexedTrace, TraceReader } from '../../../../src/core/exec/traces/reader';
import { traceRun } from '../../../../src/core/tools/debugger/trace-run';
import { formatValue, readRunnable, runShader, Shader, type Executed } from '../../../../src/core/exec';
import { SAMPLES, samplePath } from '../../../../src/main/features/record/samples';

const shaderOf = (fileName: string) => new Shader(readRunnable(readFileSync(samplePath(fileName))).ir);
const INPUT = { seed: 4, invocations: 2 };

test.for(SAMPLES.map(({ fileName }) => fileName))('the trace of %s holds what the interpreter saw', (fileName) => {
  const shader = shaderOf(fileName);
  const seen: Executed[] = [];
  runShader(shader, INPUT, { observer: (executed) => executed.invocation === 1 && seen.push(executed) });
  const reader = new TraceReader(shader.ir, new IndexedTrace(traceRun(shader, INPUT, 1).trace));
  expect(seen.length).toBeGreaterThan(10);
  const kept = Array.from({ length: reader.length }, (_, position) => {
    const result = reader.resultAt(position);
    return [reader.instAt(position), reader.stackAt(position).length - 1, result && reader.textOf(result)].join();
  });
  expect(kept).toEqual(
    seen.map(({ inst, depth, value, type }) =>
      [inst, depth, value === undefined ? '' : formatValue(value, type)].join(),
    ),
  );

  // A finite number is only followed through what moves it, so a trail that picks a wrong component changes its value.
  const strays = seen.slice(0, 1500).flatMap((_, position) =>
    Array.from({ length: reader.resultAt(position)?.count ?? 0 }, (_, index) => {
      const start = { invocation: 1, position, part: 'result' as const, index };
      const { text, flaw } = scalarOf(reader, start)!;
      return flaw ? [] : originOf(reader, start).links.filter((link) => link.text !== text);
    }).flat(),
  );
  expect(strays).toEqual([]);
});

test('an array of empty structs takes no place among the scalars of a value', () => {
  const text = `
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %two = OpConstant %int 2
    %empty = OpTypeStruct
    %empties = OpTypeArray %empty %two
    %mixed = OpTypeStruct %empties %int %int
    %none = OpConstantNull %empties
    %main = OpFunction %void None %action
    %entry = OpLabel
    %four = OpIAdd %int %two %two
    %whole = OpCompositeConstruct %mixed %none %four %two
    %part = OpCompositeExtract %int %whole 1
    OpReturn
    OpFunctionEnd`;
  const shader = new Shader(readRunnable(new TextEncoder().encode(text)).ir);
  const reader = new TraceReader(shader.ir, new IndexedTrace(traceRun(shader, {}, 0).trace));
  expect(reader.textOf(reader.resultAt(2)!)).toBe('{[{}, {}], 4, 2}');
  const { links } = originOf(reader, { invocation: 0, position: 3, part: 'result', index: 0 });
  expect(links.map(({ position, text }) => [position, text])).toEqual([
    [3, '4'],
    [2, '4'],
    [1, '4'],
  ]);
});

test('a trace that is full stops growing, and the run goes on to its outputs', () => {
  const shader = shaderOf('raymarch.frag.spv');
  const [whole, cut] = [traceRun(shader, INPUT, 0), traceRun(shader, INPUT, 0, { limit: 50 })];
  expect(cut.trace.insts).toEqual(whole.trace.insts.slice(0, 50));
  expect(cut.trace.executed).toBe(whole.trace.insts.length);
  expect(cut.outcome).toEqual(whole.outcome);
});

test('a run that is out of steps says where it stood', () => {
  const { trace, outcome } = traceRun(shaderOf('raymarch.frag.spv'), INPUT, 0, { maxSteps: 30 });
  expect(outcome).toMatchObject({ status: 'out-of-steps', stop: { invocation: 0, position: trace.insts.length - 1 } });
});
