import { Shader } from '../../exec';
import { moduleOf } from '../../exec/scenes';
import type { Module } from '../../ir/module';
import { ExecutionModel } from '../../spirv/generated/enums';
import { DispatchPainter } from './dispatch';
import { MeshRasterizer } from './mesh';
import type { Painter } from './picture';
import type { PicturePlan } from './plan';
import { DrawPainter } from './rasterizer';
import { ScreenRasterizer } from './screen';
import { writesResources } from './side-effects';
import type { BoundShader, PaintOptions } from './stage-run';
import { blankTile, pasted } from './tiles';

/** An engine keeps what was written, so each use starts afresh, and draws every pixel in one order. */
function wholePainter(start: () => Painter, { width, height }: PicturePlan): Painter {
  return {
    isWhole: true,
    draw: (area) => pasted(blankTile(area), start().draw({ x: 0, y: 0, width, height })),
    invocationAt: (x, y) => start().invocationAt(x, y),
  };
}

/** The module must be able to run, and is the plan's own or one that passes made of it. It compiles the shaders once. */
export function createPainter(ir: Module, plan: PicturePlan, options: PaintOptions = {}): Painter {
  const { subject = { kind: 'output' }, ...settings } = options;
  const own: BoundShader = { shader: new Shader(ir, plan.input.entry), input: plan.input, subject, ...settings };
  if (plan.dispatch) return new DispatchPainter(own, plan);

  const other: BoundShader | undefined = plan.other && {
    shader: new Shader(moduleOf(plan.other.stage), plan.other.input.entry),
    input: plan.other.input,
    ...settings,
  };
  const [vertex, fragment] = own.shader.entry.model === ExecutionModel.Vertex ? [own, other] : [other, own];
  const location = (subject.kind === 'output' ? subject.location : undefined) ?? plan.draw.target?.location;
  const start = (): Painter =>
    new DrawPainter(
      vertex ? new MeshRasterizer(vertex, fragment, plan, location) : new ScreenRasterizer(own, plan, location),
      plan,
    );
  return fragment && writesResources(fragment.shader) ? wholePainter(start, plan) : start();
}
