import type { Inst } from '../../../../ir/handles';
import type { Invocation } from '../../../interpreter/state/invocation';
import { MachineState } from '../../../interpreter/state/machine-state';
import type { Program } from '../../../interpreter/state/program';
import { Halt } from '../../../interpreter/state/results';
import type { InputSource } from '../../../resources/source';

/** Over all runs of one engine. */
const MAX_CELLS = 2 ** 22;

/** The interpreter's state, for the instructions and the memory that compiled code leaves to it. It keeps no findings. */
export class Host extends MachineState {
  /** For each lane, whether its writes do not count. */
  readonly helpers: Uint8Array;
  private touched = 0;

  constructor(program: Program, inputs: InputSource) {
    super(program, inputs, undefined, undefined, true);
    this.helpers = new Uint8Array(this.launch.count);
  }

  get hasTextures(): boolean {
    return Boolean(this.inputs.input.resources?.textures.size);
  }

  /** The invocation of a lane, about to run an instruction. */
  at(lane: number, inst: Inst): Invocation {
    const at = this.invocations[lane];
    at.inst = inst;
    at.isHelper = this.helpers[lane] !== 0;
    return at;
  }

  override report(): void {}

  override allocate(cells = 1): void {
    if ((this.touched += cells) + this.inputs.size > MAX_CELLS)
      throw new Halt('unsupported', `it touches more than ${MAX_CELLS} scalars of memory that is not bound`);
  }
}
