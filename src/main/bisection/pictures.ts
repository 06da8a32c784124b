import { LRUCache } from 'lru-cache';
import { InputError } from '../../core/base/errors';
import { formatScalar, type Input, type InputValue } from '../../core/exec';
import { HELPER } from '../../core/exec/interpreter/state/built-ins';
import { numberBits } from '../../core/exec/resources/generate';
import type { LoadedScene } from '../../core/exec/scenes';
import { blankTile, comparePictures, countPixels, createPainter, planPicture } from '../../core/tools/picture';
import type { PictureDifference, PicturePlan, Tile } from '../../core/tools/picture';
import { cached } from '../platform/cached';
import { counted } from '../platform/terminal';
import type { BisectProgress, ChangedPixel, Place } from './models';
import type { RecordedRun } from './recorded-run';

/** The input's, the last one that was right, and the one that is judged. */
const KEPT_PICTURES = 3;

/** By `Coverage`. A shaded pixel has its values. */
const FATES = ['not drawn', undefined, 'discarded', 'failed'];

export type PictureOutcome =
  | { readonly kind: 'changed'; readonly pass: number; readonly since: number }
  | { readonly kind: 'kept' | 'unknown'; readonly reason: string };

function pixelText({ pixels, coverage, width }: Tile, x: number, y: number): string {
  const at = y * width + x;
  const channels = Array.from(pixels.subarray(at * 4, at * 4 + 4), (value) =>
    formatScalar(numberBits(value, 'f32'), 'f32'),
  );
  return FATES[coverage[at]] ?? `(${channels.join(', ')})`;
}

/** Judges the valid modules of a run by their pictures. */
export class Pictures {
  private readonly plan: PicturePlan;
  private readonly drawn = new LRUCache<string, Tile>({ max: KEPT_PICTURES });

  constructor(
    private readonly run: RecordedRun,
    scene: LoadedScene,
    private readonly notes: Set<string>,
    private readonly report: (progress: BisectProgress) => void,
  ) {
    this.plan = planPicture(scene, run.module({ pass: 0 }));
    for (const note of this.plan.notes) notes.add(note);
  }

  /** `stages` are passes in order, from 0. Each is drawn, since a later pass may hide a change. */
  search(stages: readonly number[]): PictureOutcome {
    this.report({ text: 'Drawing the input', share: 0 });
    const input = this.pictureAt({ pass: 0 });
    let rounded = 0;
    for (const [index, pass] of [...stages.entries()].slice(1)) {
      this.report({ text: `Drawing the picture after ${this.run.describe({ pass })}`, share: index / stages.length });
      // Small changes may add up.
      for (const since of new Set([stages[index - 1], 0])) {
        const { verdict, differing } = this.between({ pass: since }, { pass });
        if (verdict === 'changed') return { kind: 'changed', pass, since };
        if (since === 0) rounded = Math.max(rounded, differing);
      }
    }
    const { shaded, nan } = countPixels(input);
    if (input.fault) return { kind: 'unknown', reason: `not all of the picture can be drawn: ${input.fault}` };
    if (shaded <= nan) return { kind: 'unknown', reason: 'the picture shows nothing; the scene may need more values' };
    const kept = rounded > 0 ? `rounding changed at most ${rounded} of them` : 'none of them changed by a bit';
    return { kind: 'kept', reason: `${counted(shaded, 'pixel')} were drawn after each pass, and ${kept}` };
  }

  between(before: Place, after: Place): PictureDifference {
    const [a, b] = [this.pictureAt(before), this.pictureAt(after)];
    const difference = comparePictures(a, b);
    // A vertex or an invocation can fail without a pixel of its own.
    return b.fault && !a.fault ? { ...difference, verdict: 'changed' } : difference;
  }

  /** The pictures must differ. */
  describe(before: Place, after: Place): { message: string; pixel?: ChangedPixel } {
    const { changed, largest } = this.between(before, after);
    const [a, b] = [this.pictureAt(before), this.pictureAt(after)];
    if (!largest) return { message: b.fault! };
    if (b.fault && !a.fault) this.notes.add(`after it, ${b.fault}`);
    const { x, y } = largest;
    const pixel = { x, y, before: pixelText(a, x, y), after: pixelText(b, x, y), changed };
    const count = `${changed} of ${a.width}×${a.height} pixels changed`;
    return { pixel, message: `${count}; pixel ${x}, ${y}: ${pixel.before} before, ${pixel.after} after` };
  }

  /** The input on which the shader runs for a pixel, in the first of the places where it does. */
  inputAt({ x, y }: ChangedPixel, places: readonly Place[], bound: Input['resources']): Input | undefined {
    const place = places.find((candidate) => this.pictureAt(candidate).coverage[y * this.plan.width + x]);
    const found = place && createPainter(this.run.module(place), this.plan).invocationAt(x, y);
    if (!found) return undefined;
    const { input, lane } = found;
    const { values = [], invocations = 1, resources } = input;
    // As helpers, the rest of a quad have no outputs to compare.
    const helpers = Array.from({ length: this.plan.dispatch ? 0 : invocations }, (_, invocation) => invocation)
      .filter((invocation) => invocation !== lane)
      .map((invocation): InputValue => ({ at: HELPER, invocation, type: 'bool', value: true }));
    // An image that only the picture has is left to the seed, but for its size.
    const sizes = [...(resources?.textures ?? [])]
      .filter(([at]) => !bound?.textures.has(at))
      .flatMap(([at, { width, height }]) =>
        [width, height].map((value, axis): InputValue => ({ at: `${at} size[${axis}]`, type: 'u32', value })),
      );
    return {
      ...input,
      values: [...values.filter(({ at }) => at !== HELPER), ...helpers, ...sizes],
      resources: bound,
    };
  }

  private pictureAt(place: Place): Tile {
    const area = { x: 0, y: 0, width: this.plan.width, height: this.plan.height };
    const picture = cached(this.drawn, `${place.pass}.${place.step}`, () => {
      try {
        return createPainter(this.run.module(place), this.plan).draw(area);
      } catch (error) {
        // A pass may have removed the output that is shown.
        if (error instanceof InputError) return { ...blankTile(area), fault: error.message };
        throw error;
      }
    });
    for (const note of picture.notes) this.notes.add(note);
    return picture;
  }
}
