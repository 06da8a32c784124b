// Finds the quads that a mesh covers, by Vulkan's rules, and takes each through the depth test and the shader.
import type { StageSlot } from '../../exec';
import type { DepthState } from '../../exec/resources/draw';
import { ExecutionMode } from '../../spirv/generated/enums';
import { placesSetBy } from './attributes';
import { Quad, type Canvas } from './canvas';
import { Clipper, SUBPIXELS, type Facet } from './clipping';
import { FragmentRun } from './fragments';
import { Coverage, type PixelInvocation, type Rectangle } from './picture';
import type { PicturePlan } from './plan';
import { laneMaskIn, type Rasterizer } from './rasterizer';
import { writesResources } from './side-effects';
import type { BoundShader } from './stage-run';
import { overlapOf } from './tiles';
import { isGivenByPipeline, Varyings, Weights } from './varyings';
import { measuredColours, outputColours, plainColours, type VertexColours } from './vertex-colours';
import { PRIMITIVE_SIZE, Vertices } from './vertices';

/** The pixels whose centres may lie in some facets. */
function boundsOf(facets: readonly Facet[]): Rectangle {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { corners } of facets) {
    for (const { x, y } of corners) {
      left = Math.min(left, Math.ceil(x / SUBPIXELS - 0.5));
      top = Math.min(top, Math.ceil(y / SUBPIXELS - 0.5));
      right = Math.max(right, Math.floor(x / SUBPIXELS + 0.5));
      bottom = Math.max(bottom, Math.floor(y / SUBPIXELS + 0.5));
    }
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

function depthBiasOf({ corners: [a, b, c], area }: Facet, { bias, bits = 32 }: DepthState): number {
  if (!bias) return 0;
  const slopeBy = (axis: 'x' | 'y'): number =>
    Math.abs((b.depth - a.depth) * (c[axis] - a[axis]) - (c.depth - a.depth) * (b[axis] - a[axis]));
  const slope = (Math.max(slopeBy('x'), slopeBy('y')) * SUBPIXELS) / area;
  const deepest = Math.max(Math.abs(a.depth), Math.abs(b.depth), Math.abs(c.depth));
  const unit = 2 ** (bits === 32 ? Math.floor(Math.log2(deepest)) - 23 : -bits);
  const offset = slope * bias.slope + unit * bias.constant;
  return bias.clamp > 0 ? Math.min(offset, bias.clamp) : bias.clamp < 0 ? Math.max(offset, bias.clamp) : offset;
}

export class MeshRasterizer implements Rasterizer {
  readonly runs: readonly FragmentRun[];
  readonly notes: string[];
  readonly fault: string | undefined;
  readonly showsValues: boolean;
  private readonly vertices: Vertices;
  private readonly clipper: Clipper;
  /** Five numbers for each primitive that may show: where it starts in `primitives`, its left, top, right and bottom. */
  private readonly visible: number[] = [];
  private readonly quad = new Quad();
  private readonly weights = new Weights();
  /** The three edge functions at each lane. */
  private readonly edges = new Float64Array(12);
  private readonly fragment: FragmentRun | undefined;
  private readonly varyings: Varyings | undefined;
  private readonly colours: VertexColours | undefined;
  private readonly depth: DepthState;
  private readonly showsVertices: boolean;
  /** `forced` also writes the depth before the shader runs. */
  private readonly depthTest: 'forced' | 'early' | 'late' = 'early';

  /** `location` is that of the output that is shown. */
  constructor(vertex: BoundShader, fragment: BoundShader | undefined, plan: PicturePlan, location?: number) {
    const vertices = (this.vertices = new Vertices(vertex, plan));
    const clipper = (this.clipper = new Clipper(vertices, plan));
    const { weights } = this;
    this.depth = plan.draw.depth ?? {};
    this.fault = vertices.fault;
    this.notes = vertices.notes;
    this.showsVertices = vertex.subject !== undefined;
    if (vertices.measured > 0) this.colours = measuredColours(vertices, weights);
    else if (!fragment && location !== undefined) this.colours = outputColours(vertices, weights, location);
    else if (!fragment) this.colours = plainColours(vertices, weights, clipper.position[0]);

    if (fragment) {
      const set = placesSetBy(fragment.input);
      const isFed = (slot: StageSlot): boolean => {
        if (isGivenByPipeline(slot, vertices.engine.outputs)) return true;
        const note = `the vertex shader does not write location ${slot.location}, so it is made from the seed`;
        if (slot.location !== undefined && !set.has(slot.at) && !this.notes.includes(note)) this.notes.push(note);
        return false;
      };
      this.fragment = new FragmentRun(fragment, location, isFed);
      this.varyings = new Varyings(this.fragment, vertices, weights);
      if (fragment.shader.modes.has(ExecutionMode.EarlyFragmentTests)) this.depthTest = 'forced';
      else if (this.fragment.writesDepth || writesResources(fragment.shader)) this.depthTest = 'late';
    }
    this.runs = this.fragment ? [this.fragment] : [];
    this.showsValues = vertices.measured > 0 || Boolean(this.fragment?.measured);

    for (let at = 0; at < vertices.primitives.length; at += PRIMITIVE_SIZE) {
      const { x, y, width, height } = boundsOf(this.facetsAt(at));
      if (width > 0 && height > 0) this.visible.push(at, x, y, x + width, y + height);
    }
    if (clipper.hasMetNaN) this.notes.push('some vertices have a position that is NaN or infinite, and are not drawn');
  }

  fill(canvas: Canvas, scissor: Rectangle, step: number): void {
    const { visible, weights } = this;
    const { primitives } = this.vertices;
    const area = overlapOf(scissor, this.clipper.area);
    const [right, bottom] = [area.x + area.width, area.y + area.height];
    for (let i = 0; i < visible.length; i += 5) {
      if (visible[i + 1] >= right || visible[i + 2] >= bottom || visible[i + 3] <= area.x || visible[i + 4] <= area.y)
        continue;
      const at = visible[i];
      for (let corner = 0; corner < 3; corner++) weights.vertices[corner] = primitives[at + corner];
      for (const facet of this.facetsAt(at)) {
        this.varyings?.start(facet, primitives[at + 4]);
        const bias = primitives[at + 3] === 3 ? depthBiasOf(facet, this.depth) : 0;
        this.scan(facet, bias, canvas, overlapOf(area, boundsOf([facet])), step);
      }
    }
  }

  invocationOf(lane: number): PixelInvocation {
    if (this.showsVertices) return this.vertices.invocationOf(this.weights.nearestTo(lane));
    return this.fragment!.invocationOf(lane);
  }

  /** Made anew for each tile, since a large mesh's facets would take far more memory than its vertices. */
  private facetsAt(at: number): Facet[] {
    const { primitives } = this.vertices;
    return this.clipper.facetsOf(primitives.slice(at, at + primitives[at + 3]));
  }

  /** The edge functions are whole numbers below 2^53, so they are exact. */
  private scan(facet: Facet, bias: number, canvas: Canvas, area: Rectangle, step: number): void {
    const { quad, edges } = this;
    const { corners } = facet;
    for (quad.y = area.y - (area.y % step); quad.y < area.y + area.height; quad.y += step) {
      for (quad.x = area.x - (area.x % step); quad.x < area.x + area.width; quad.x += step) {
        let mask = laneMaskIn(area, quad.x, quad.y);
        for (let edge = 0; edge < 3 && mask; edge++) {
          const from = corners[(edge + 1) % 3];
          const to = corners[(edge + 2) % 3];
          const dx = to.x - from.x;
          const dy = to.y - from.y;
          // A centre that lies on an edge belongs to the facet only if that is a top or a left edge.
          const least = dy < 0 || (dy === 0 && dx > 0) ? 0 : 1;
          const first = dx * ((quad.y + 0.5) * SUBPIXELS - from.y) - dy * ((quad.x + 0.5) * SUBPIXELS - from.x);
          for (let lane = 0; lane < 4; lane++) {
            const value = (edges[lane * 3 + edge] = first + (dx * (lane >> 1) - dy * (lane & 1)) * SUBPIXELS);
            if (value < least) mask &= ~(1 << lane);
          }
        }
        if (mask === 0) continue;
        quad.mask = mask;
        this.weigh(facet, bias);
        this.shade(canvas);
      }
    }
  }

  private weigh({ corners, area }: Facet, bias: number): void {
    const { quad, edges } = this;
    const { perspective, linear, inverseW, vertices } = this.weights;
    const { floats, stride } = this.vertices;
    const a = corners[0];
    const b = corners[1];
    const c = corners[2];
    for (let lane = 0; lane < 4; lane++) {
      const at = lane * 3;
      const ofB = edges[at + 1] / area;
      const ofC = edges[at + 2] / area;
      quad.depths[lane] = a.depth + ofB * (b.depth - a.depth) + ofC * (c.depth - a.depth) + bias;
      let sum = 0;
      for (let i = 0; i < 3; i++) {
        sum += perspective[at + i] = (1 - ofB - ofC) * a.shares[i] + ofB * b.shares[i] + ofC * c.shares[i];
        linear[at + i] = perspective[at + i] * floats[vertices[i] * stride + this.clipper.position[3]];
      }
      inverseW[lane] = sum;
      for (let i = 0; i < 3; i++) perspective[at + i] /= sum;
    }
  }

  private shade(canvas: Canvas): void {
    const { quad, fragment, depthTest } = this;
    this.varyings?.feed(quad);
    for (let lane = 0; lane < 4; lane++) quad.fates[lane] = Coverage.Shaded;
    if (depthTest !== 'late') this.testDepth(canvas);
    if (quad.mask === 0) return;
    if (depthTest === 'forced') canvas.writeDepth(quad);
    fragment?.shade(quad);
    if (depthTest === 'late') this.testDepth(canvas);
    if (depthTest !== 'forced') canvas.writeDepth(quad);
    this.colours?.(quad);
    canvas.merge(quad);
  }

  private testDepth(canvas: Canvas): void {
    const { depths } = this.quad;
    const least = this.depth.clamp ? this.clipper.depthRange[0] : 0;
    const most = this.depth.clamp ? this.clipper.depthRange[1] : 1;
    for (let lane = 0; lane < 4; lane++) depths[lane] = Math.min(Math.max(depths[lane], least), most);
    canvas.testDepth(this.quad);
  }
}
