import { InputError } from '../../base/errors';
import { describePlace, Machine, stageOf, type Input, type Output, type PlainInput, type Shader } from '../../exec';
import type { Writers } from '../../exec/traces/memory-log';
import { MAX_TRACED_INSTRUCTIONS, Recorder } from '../../exec/traces/recorder';
import { showScalar } from '../../exec/traces/scalars';
import type { FollowedScalar } from '../../exec/traces/trace';
import type { TracedEffect, TracedRun, ValueRow } from './outcome';

/** Of the outputs, and of the effects with their operands. */
const MAX_KEPT_SCALARS = 100_000;
const INSTRUCTIONS_PER_REPORT = 100_000;

export interface TraceOptions {
  readonly maxSteps?: number;
  /** How many instructions the trace may hold. */
  readonly limit?: number;
  /** Whether all that SPIR-V leaves undefined stays so, as it does for a verdict. */
  readonly isStrict?: boolean;
  readonly onProgress?: (steps: number) => void;
}

/** Runs all invocations, and traces one. */
export function traceRun(shader: Shader, input: Input, invocation: number, options: TraceOptions = {}): TracedRun {
  const { maxSteps, limit = MAX_TRACED_INSTRUCTIONS, isStrict, onProgress } = options;
  const effects: TracedEffect[] = [];
  /** Of the findings, each in its own invocation. */
  const positions: number[] = [];
  let effectScalars = 0;
  const machine: Machine = new Machine(shader, input, {
    maxSteps,
    standsIn: !isStrict,
    observer(executed) {
      while (positions.length < machine.findings.length)
        positions.push(recorder.counts[machine.findings[positions.length].invocation]);
      recorder.observe(executed);
      while (effects.length < machine.effects.length && effectScalars < MAX_KEPT_SCALARS) {
        const { name, operands } = machine.effects[effects.length];
        effects.push({ name, ...recorder.effects[effects.length], operands: rowsOf(operands, recorder.writers) });
        effectScalars += 1 + operands.length;
      }
    },
  });
  const { count } = machine.launch;
  if (invocation >= count)
    throw new InputError(`there is no invocation ${invocation}: the run has ${count}, and they count from 0`);
  const recorder = new Recorder(machine, invocation, limit);

  while (machine.advance(INSTRUCTIONS_PER_REPORT)) onProgress?.(machine.steps);
  const { status, stop, outputs, findings, covered, input: read } = machine.finish();
  return {
    trace: recorder.finish(),
    outcome: {
      status,
      stop: stop && { ...stop, position: Math.max(0, recorder.counts[stop.invocation] - 1) },
      stage: stageOf(shader.entry),
      input: read as Required<PlainInput>,
      unreadPlaces: machine.inputs.unreadPlaces(),
      invocations: count,
      coverage: { covered: covered.size, blocks: shader.blocks.length },
      outputs: rowsOf(outputs.slice(0, MAX_KEPT_SCALARS), recorder.writers),
      effects,
      omitted: {
        outputs: Math.max(0, outputs.length - MAX_KEPT_SCALARS),
        effects: machine.effects.length - effects.length,
      },
      findings: findings.map((finding, i) => ({ ...finding, position: positions.at(i) ?? 0 })),
    },
  };
}

/** The components of a vector share a row, if they were all written from the first on. */
function rowsOf(outputs: readonly Output[], writers: Writers): ValueRow[] {
  const rows: ValueRow[] = [];
  const scalarOf = ({ value, type, cell }: Output): FollowedScalar => ({
    ...showScalar(value, type),
    from: cell && writers.ofOutput(cell),
  });
  for (let start = 0, end: number; start < outputs.length; start = end) {
    const { name, invocation, at, offset } = outputs[start];
    const stem = name.slice(0, -'.x'.length);
    const isLane = (output: Output | undefined, lane: number): boolean =>
      output?.name === `${stem}.${'xyzw'[lane]}` && output.invocation === invocation;
    for (end = start + 1; isLane(outputs[start], 0) && isLane(outputs.at(end), end - start);) end++;
    const isVector = end - start > 1;
    const note = describePlace({ at: isVector ? at.replace(/ component 0$|\[0\]$/, '') : at, offset });
    rows.push({ name: isVector ? stem : name, note, invocation, scalars: outputs.slice(start, end).map(scalarOf) });
  }
  return rows;
}
