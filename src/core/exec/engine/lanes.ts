import { HELPER } from '../interpreter/state/built-ins';
import type { Input, InputValue } from '../resources/input';
import { toLiteral } from '../resources/literals';
import type { Engine, EngineOptions, StageSlot } from './engine';
import type { Stage } from './stage';
import { bitsOfWord } from './words';

export interface Workgroup {
  readonly group: readonly number[];
  readonly groups: readonly number[];
}

/**
 * The `Input` with which the interpreter runs what `run(covered)` would now, or `dispatch(group, groups)`. A lane is the
 * invocation of the same number. What earlier runs wrote to buffers and images is not in it.
 */
export function inputForLanes(
  { input, lanes, inputs, inputWords }: Pick<Engine, 'input' | 'lanes' | 'inputs' | 'inputWords'>,
  which: number | Workgroup,
): Input {
  const values: InputValue[] = [];
  if (typeof which === 'number') {
    for (let invocation = 0; invocation < lanes; invocation++) {
      inputs.forEach(({ at, type }, i) => {
        const value = toLiteral(bitsOfWord(inputWords[invocation * inputs.length + i], type), type);
        values.push({ at, invocation, type, value });
      });
      if (!((which >> invocation) & 1)) values.push({ at: HELPER, invocation, type: 'bool', value: true });
    }
  } else {
    for (const axis of [0, 1, 2]) {
      values.push({ at: `WorkgroupId[${axis}]`, type: 'u32', value: which.group[axis] ?? 0 });
      values.push({ at: `NumWorkgroups[${axis}]`, type: 'u32', value: which.groups[axis] ?? 1 });
    }
  }
  const places = new Set(values.map(({ at }) => at));
  return { ...input, values: [...values, ...(input.values ?? []).filter(({ at }) => !places.has(at))] };
}

/** The arrays through which an engine meets its caller. */
export class Lanes {
  fault: string | undefined;
  readonly input: Input;
  readonly lanes: number;
  readonly size: readonly number[];
  readonly inputs: readonly StageSlot[];
  readonly inputWords: Uint32Array;
  readonly outputs: readonly StageSlot[];
  readonly outputWords: Uint32Array;
  readonly endings: Uint8Array;
  readonly probed: Float64Array;
  readonly isProbed: Uint8Array;
  readonly steps: Uint32Array;

  constructor(
    protected readonly stage: Stage,
    protected readonly options: EngineOptions,
  ) {
    const { lanes, fed, outputs } = stage;
    this.input = stage.input;
    this.lanes = lanes;
    this.size = stage.size;
    this.inputs = fed;
    this.inputWords = new Uint32Array(lanes * fed.length);
    this.outputs = outputs;
    this.outputWords = new Uint32Array(lanes * outputs.length);
    this.endings = new Uint8Array(lanes);
    this.probed = new Float64Array(lanes * 4);
    this.isProbed = new Uint8Array(lanes);
    this.steps = new Uint32Array(lanes);
  }
}
