import { InputError } from '../../base/errors';
import { NO_ID, type Id } from '../../ir/handles';
import { BuiltIn, ExecutionModel, Op, StorageClass } from '../../spirv/generated/enums';
import { Machine } from '../interpreter/machine';
import { stageInput } from '../interpreter/state/built-ins';
import { QUAD_SIZE } from '../interpreter/state/launch';
import type { Program } from '../interpreter/state/program';
import { build } from '../interpreter/state/values';
import { describePlace, type Input } from '../resources/input';
import type { Place } from '../shader/places';
import type { Shader } from '../shader/shader';
import { imageTypeOf } from '../textures/image-type';
import type { EngineOptions, StageSlot } from './engine';

const MAX_STAGE_SCALARS = 2 ** 14;

/** A slot, and where the module has it. */
export interface PlacedSlot extends StageSlot {
  /** NO_ID if it has none. */
  readonly variable: Id;
  readonly offset: number;
  readonly place: Place;
}

/** What an entry point exchanges with the pipeline, whichever engine runs it. */
export interface Stage {
  readonly program: Program;
  readonly input: Input;
  readonly isFragment: boolean;
  readonly lanes: number;
  readonly size: readonly number[];
  readonly fed: readonly PlacedSlot[];
  readonly unfed: readonly PlacedSlot[];
  readonly outputs: readonly PlacedSlot[];
}

function slotsOf(program: Program, storage: StorageClass): PlacedSlot[] {
  const { ir, shader } = program;
  const slots: PlacedSlot[] = [];
  for (const inst of shader.variables.filter((variable) => ir.literal(variable, 0) === storage)) {
    const whole = program.dataTypeOf(inst);
    if (slots.length + whole.scalars > MAX_STAGE_SCALARS)
      throw new InputError(`the shader has more than ${MAX_STAGE_SCALARS} scalars of inputs or outputs`);
    build(whole, ({ name: type }, offset) => {
      if (!type) return false;
      const place = program.stagePlacesOf(inst)(offset);
      const { at, builtIn, location, index: component } = place;
      const isFlat = place.isFlat || !type.startsWith('f');
      const interpolation = isFlat ? 'flat' : place.isNoPerspective ? 'noperspective' : 'smooth';
      slots.push({ at, type, builtIn, location, component, interpolation, variable: ir.id(inst), offset, place });
      return false;
    });
  }
  return slots;
}

/** An input attachment is read at the fragment, whether or not the shader asks where that is. */
function attachmentSlotsOf({ ir, globals }: Shader, declared: readonly PlacedSlot[]): PlacedSlot[] {
  const builtIn = BuiltIn.FragCoord;
  const isNeeded = globals.some((inst) => ir.op(inst) === Op.TypeImage && imageTypeOf(ir, ir.id(inst)).isAttachment);
  return (isNeeded && !declared.some((slot) => slot.builtIn === builtIn) ? [0, 1] : []).map((index) => {
    const place = { at: `FragCoord[${index}]`, builtIn, index, isFlat: false };
    return { ...place, type: 'f32', component: index, interpolation: 'smooth', variable: NO_ID, offset: 0, place };
  });
}

export function stageOf(shader: Shader, given: Input, { isFed }: EngineOptions): Stage {
  const isFragment = shader.entry.model === ExecutionModel.Fragment;
  const { program, launch } = new Machine(shader, { ...given, invocations: undefined });
  const lanes = shader.hasWorkgroup ? launch.count : isFragment ? QUAD_SIZE : 1;
  const declared = slotsOf(program, StorageClass.Input);
  const inputs = [...declared, ...attachmentSlotsOf(shader, declared)];
  const fed = inputs.filter(
    (slot) => !shader.hasWorkgroup && slot.builtIn !== BuiltIn.HelperInvocation && isFed?.(slot),
  );
  const unfed = inputs.filter((slot) => !fed.includes(slot));

  // One invocation alone settles what all of them get.
  const alone = new Machine(shader, { ...given, invocations: shader.hasWorkgroup ? undefined : 1 });
  for (const { place, type } of unfed) stageInput(place, type, () => '', alone.invocations[0]);
  const common = alone.inputRead().values.map(({ at, type, value }) => ({ at, type, value }));
  const settled = new Set([...fed, ...common].map(({ at }) => at));
  const rest = (given.values ?? []).filter(
    (value) => value.invocation === undefined && !settled.has(describePlace(value)),
  );
  return {
    program,
    input: { ...given, entry: shader.name, invocations: lanes, values: [...rest, ...common] },
    isFragment,
    lanes,
    size: shader.hasWorkgroup ? launch.size : [lanes, 1, 1],
    fed,
    unfed,
    outputs: slotsOf(program, StorageClass.Output),
  };
}
