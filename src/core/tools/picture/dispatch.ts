import { InputError } from '../../base/errors';
import { Ending, inputForLanes, Machine } from '../../exec';
import { isPlain, leavesOf } from '../../exec/interpreter/state/values';
import type { Texels } from '../../exec/textures/texture';
import { Op } from '../../spirv/generated/enums';
import { Coverage, type Painter, type PixelInvocation, type Rectangle, type Tile } from './picture';
import type { PicturePlan } from './plan';
import { StageRun, type BoundShader } from './stage-run';
import type { DispatchPlan } from './storage-images';
import { blankTile, pasted } from './tiles';

const MAX_INVOCATIONS = 2 ** 28;

/** Shows an image that a compute shader writes. A value, the steps or a failure lie at the GlobalInvocationId. */
export class DispatchPainter implements Painter {
  readonly isWhole = true;
  private readonly dispatch: DispatchPlan;

  constructor(
    private readonly bound: BoundShader,
    private readonly plan: PicturePlan,
  ) {
    this.dispatch = plan.dispatch!;
  }

  draw(area: Rectangle): Tile {
    const { width, height } = this.plan;
    const run = new StageRun(this.bound);
    const { engine, measured } = run;
    const [columns, rows] = engine.size;
    const tile = blankTile({ x: 0, y: 0, width, height });
    const { pixels, coverage } = tile;
    if (!measured) coverage.fill(Coverage.Shaded);
    this.eachGroup(run, (group) => {
      for (let lane = 0; lane < engine.lanes; lane++) {
        const isFailed = engine.endings[lane] !== Ending.Finished;
        if (!isFailed && !measured) continue;
        const x = group[0] * columns + (lane % columns);
        const y = group[1] * rows + (Math.floor(lane / columns) % rows);
        const z = group[2] * engine.size[2] + Math.floor(lane / columns / rows);
        if (x >= width || y >= height || z !== this.dispatch.layer) continue;
        const at = y * width + x;
        if (isFailed) coverage[at] = Coverage.Failed;
        else if (run.measure(lane, pixels, at * 4)) coverage[at] = Coverage.Shaded;
      }
    });
    if (!measured) pixels.set(this.texelsOf(run, 0, width * height));
    const picture = { ...tile, notes: run.notes, fault: run.fault };
    return area.width === width && area.height === height ? picture : pasted(blankTile(area), picture);
  }

  invocationAt(x: number, y: number): PixelInvocation | undefined {
    const run = new StageRun(this.bound);
    const { size } = run.engine;
    const [position, groups] = [[x, y, this.dispatch.layer], this.groupsOf(run)];
    const inputOf = (group: readonly number[]): PixelInvocation['input'] =>
      inputForLanes(run.engine, { group, groups });
    const home = position.map((at, axis) => Math.floor(at / size[axis]));
    const homeLane = position.reduceRight((lane, at, axis) => lane * size[axis] + (at % size[axis]), 0);
    const isDispatched = home.every((at, axis) => at < groups[axis]);
    const atHome = isDispatched ? { input: inputOf(home), lane: homeLane } : undefined;
    if (run.measured) return atHome;

    const texel = (): string => this.texelsOf(run, y * this.plan.width + x, 1).join();
    let [latest, hasFailed] = [texel(), false];
    let writer: readonly number[] = home;
    this.eachGroup(run, (group) => {
      hasFailed ||= group.every((at, axis) => at === home[axis]) && run.engine.endings[homeLane] !== Ending.Finished;
      if (latest !== texel()) [latest, writer] = [texel(), group];
    });
    if (hasFailed || (writer === home && !isDispatched)) return atHome;
    const input = inputOf(writer);
    const lane = this.lastWriterIn(input, position);
    return lane === undefined ? atHome : { input, lane };
  }

  private groupsOf({ engine: { size } }: StageRun): number[] {
    const { place, groups: given } = this.dispatch;
    const { width, height, depth, layers } = this.bound.input.resources!.textures.get(place)!;
    const groups = [width, height, depth * layers].map((side, axis) =>
      given ? (given[axis] ?? 1) : Math.ceil(side / size[axis]),
    );
    if ([...groups, ...size].reduce((product, side) => product * side) > MAX_INVOCATIONS)
      throw new InputError(`a dispatch of ${groups.join('×')} groups has more than ${MAX_INVOCATIONS} invocations`);
    return groups;
  }

  private eachGroup(run: StageRun, after: (group: readonly number[]) => void): void {
    const groups = this.groupsOf(run);
    const [columns, rows, slices] = groups;
    for (let i = 0; i < columns * rows * slices && !run.isHopeless; i++) {
      const group = [i % columns, Math.floor(i / columns) % rows, Math.floor(i / columns / rows)];
      run.engine.dispatch(group, groups);
      run.ended(run.engine.endings.reduce((worst, ending) => Math.max(worst, ending)));
      after(group);
    }
  }

  private texelsOf({ engine }: StageRun, first: number, count: number): Texels {
    const { levels, width, height } = engine.imageAt(this.dispatch.place)!;
    const start = this.dispatch.layer * width * height + first;
    const texels = levels[0].subarray(start * 4, (start + count) * 4);
    // An image that nothing wrote is still as its file has it.
    return texels instanceof Uint8Array ? Float32Array.from(texels, (byte) => byte / 255) : texels;
  }

  /** Only the interpreter tells which invocation of a workgroup writes where. */
  private lastWriterIn(input: PixelInvocation['input'], position: readonly number[]): number | undefined {
    const { shader } = this.bound;
    const { ir } = shader;
    let lane: number | undefined;
    const machine: Machine = new Machine(shader, input, {
      standsIn: true,
      observer: ({ inst, invocation }) => {
        if (ir.op(inst) !== Op.ImageWrite && ir.op(inst) !== Op.ImageTexelPointer) return;
        const coordinates = leavesOf(machine.latestValueOf(ir.arg(inst, 1), invocation)!.value);
        if (coordinates.every((value, axis) => isPlain(value) && Number(value) === position[axis])) lane = invocation;
      },
    });
    machine.run();
    return lane;
  }
}
