import { namedPlaceOf, withPlace, type NamedPlace } from '../../analysis/source/named-places';
import { SourceMap } from '../../analysis/source/source-map';
import type { Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { opName } from '../../spirv/grammar';
import type { Input } from '../resources/input';
import { toLiteral, type Literal } from '../resources/literals';
import { stageOf } from '../shader/catalog';
import type { Shader } from '../shader/shader';
import type { ScalarType } from '../shader/types';
import { formatScalar } from './state/format';
import type { Coverage, Finding, Output, RunResult, Status } from './state/results';
import { bitsOf, isNumeric, Undefined } from './state/values';

export interface ReportedOutput extends Pick<Output, 'at' | 'offset' | 'invocation' | 'name'> {
  readonly type: ScalarType | undefined;
  /** Null if it is undefined. */
  readonly value: Literal | null;
  /** Why it is undefined, and at which instruction that began. */
  readonly because?: string;
}

/** A run as plain data that needs no module to be understood. */
export interface RunReport {
  readonly status: Status;
  /** Why and where the run stopped, unless it finished. */
  readonly reason?: string;
  readonly entry: string;
  readonly stage: string;
  readonly invocations: number;
  readonly steps: number;
  readonly coverage: Coverage;
  readonly outputs: readonly ReportedOutput[];
  readonly effects: readonly { name: string; invocation: number; operands: readonly ReportedOutput[] }[];
  readonly findings: readonly (Pick<Finding, 'kind' | 'message' | 'invocation' | 'count'> & {
    instruction: string;
    source?: NamedPlace;
  })[];
  readonly input: Input;
}

/** Such as `%12 = OpLoad`, or `OpStore in block %5`. */
export function describeInstruction(ir: Module, inst: Inst): string {
  const name = opName(ir.op(inst));
  if (ir.id(inst)) return `%${ir.id(inst)} = ${name}`;
  return ir.blockOf(inst) ? `${name} in block %${ir.blockOf(inst)}` : name;
}

export function reportOf(shader: Shader, result: RunResult): RunReport {
  const { ir } = shader;
  const { status, stop, invocations, steps, input } = result;
  let map: SourceMap | undefined;
  const sourceOf = (inst: Inst): NamedPlace | undefined => namedPlaceOf((map ??= new SourceMap(ir)), inst);
  const located = (inst: Inst): string => withPlace(describeInstruction(ir, inst), sourceOf(inst));
  const reported = ({ at, offset, invocation, name, type, value }: Output): ReportedOutput => {
    const place = { at, offset, invocation, name, type };
    if (value instanceof Undefined)
      return { ...place, value: null, because: `${value.cause}, at ${located(value.inst)}` };
    return {
      ...place,
      value: type && isNumeric(value) ? toLiteral(BigInt(bitsOf(value)), type) : formatScalar(value, type),
    };
  };
  return {
    status,
    reason:
      stop && `${stop.message}, at ${located(stop.inst)}${invocations > 1 ? ` of invocation ${stop.invocation}` : ''}`,
    entry: shader.name,
    stage: stageOf(shader.entry),
    invocations,
    steps,
    coverage: { covered: result.covered.size, blocks: shader.blocks.length },
    outputs: result.outputs.map(reported),
    effects: result.effects.map(({ name, invocation, operands }) => ({
      name,
      invocation,
      operands: operands.map(reported),
    })),
    findings: result.findings.map(({ inst, ...finding }) => ({
      ...finding,
      instruction: describeInstruction(ir, inst),
      source: sourceOf(inst),
    })),
    input,
  };
}
