import { InputError, UsageError } from '../../../core/base/errors';
import { isSceneName } from '../../../core/base/scene-file';
import { readRunnable, type Engine } from '../../../core/exec';
import type { LoadedScene } from '../../../core/exec/scenes';
import { entryPointsOf } from '../../../core/ir/entry-points';
import type { Module } from '../../../core/ir/module';
import { ExecutionModel } from '../../../core/spirv/generated/enums';
import { countPixels, planPicture, type PixelCounts, type Subject } from '../../../core/tools/picture';
import { encodePicture, pictureFormatOf, type PictureFormat } from '../../images/encode';
import { drawPictureHere } from '../../pictures/draw-picture';
import type { PictureOrder } from '../../pictures/pieces';
import { namingFile } from '../../platform/file-errors';
import { checkOneStdin, claimOutput, inputName, isStdout, writeOutput } from '../../platform/io';
import { counted, ExitCode, printJson, say, warnAbout } from '../../platform/terminal';
import { openScene } from '../../scenes/open';
import type { SceneOptions } from '../../scenes/options';
import { casesOf, nameWith, outputsFor, type SceneCase } from '../../scenes/specialize';
import { withModule } from '../../sources/input';
import type { SpecOptions } from '../../sources/spec-option';
import { withProgress } from './progress';

interface RenderOptions extends SceneOptions, SpecOptions {
  readonly output: string;
  readonly format?: PictureFormat;
  readonly size?: readonly [number, number];
  readonly entry?: string;
  readonly seed?: number;
  readonly show?: Subject;
  readonly engine?: Engine['kind'];
  readonly maxSteps?: number;
  readonly targetEnv?: string;
  readonly json?: boolean;
}

/** A module with a vertex and a fragment shader, as Slang and WGSL give, is drawn with both. */
function withBothStages(scene: LoadedScene, ir: Module, module: Uint8Array, file: string): LoadedScene {
  const [vertex, fragment] = [ExecutionModel.Vertex, ExecutionModel.Fragment].map((wanted) =>
    entryPointsOf(ir).find(({ model }) => model === wanted),
  );
  if (!vertex || !fragment || (scene.entry ?? scene.vertex ?? scene.fragment) !== undefined) return scene;
  return { ...scene, entry: `${fragment.name}:Fragment`, vertex: { file, module, entry: vertex.name } };
}

type Job = SceneCase & { readonly order: PictureOrder };

async function jobsFor(path: string, options: RenderOptions): Promise<Job[]> {
  const isScene = isSceneName(path);
  if (isScene && options.input !== undefined)
    throw new UsageError(`${path} is a scene, so --input cannot name another`);
  checkOneStdin(path, options.input);
  const { loaded } = await openScene(isScene ? { ...options, input: path } : options, { hasModule: !isScene });
  const { size = loaded.size, seed = loaded.seed, show: subject, engine: prefers, maxSteps, targetEnv } = options;
  const order = (bytes: Uint8Array, entry: string | undefined): Job[] => {
    const { ir, words } = readRunnable(bytes, { targetEnv });
    const scene = withBothStages({ ...loaded, size, seed, entry: options.entry ?? entry }, ir, bytes, inputName(path));
    return casesOf(scene, ir, options.spec).map((each) => ({
      ...each,
      order: { words, plan: planPicture(each.scene, ir), subject, prefers, maxSteps },
    }));
  };
  if (!isScene) return withModule(path, options, (bytes) => order(bytes, loaded.entry));
  const stage = loaded.shader ?? loaded.fragment ?? loaded.vertex;
  if (!stage) throw new InputError(`${path} names no shader: give it one, or use \`render IN --input ${path}\``);
  return namingFile(path, () => order(stage.module, stage.entry));
}

function notesOn({ shaded, discarded, failed, nan, infinite }: PixelCounts): string[] {
  const are = (count: number): string => `${counted(count, 'pixel')} ${count === 1 ? 'is' : 'are'}`;
  const notes = [];
  if (shaded + failed === 0)
    notes.push(
      discarded > 0
        ? 'every pixel was discarded; the shader may need values from --set or --bind'
        : 'no pixel was drawn; a vertex shader may need its matrices from --set',
    );
  if (nan > 0) notes.push(`${are(nan)} NaN`);
  if (infinite > 0) notes.push(`${are(infinite)} infinite`);
  return notes;
}

export async function render(path: string, options: RenderOptions): Promise<void> {
  const { output, json } = options;
  if (isStdout(output) && json) throw new UsageError('--json and the picture cannot both go to stdout');
  const format = options.format ?? (isStdout(output) ? 'png' : pictureFormatOf(output));
  const jobs = await jobsFor(path, options);
  const outputs = outputsFor(output, jobs);
  for (const each of outputs) await claimOutput(each, {});
  const results: object[] = [];
  for (const [index, job] of jobs.entries()) {
    const facts = await draw(nameWith(inputName(path), job), job.order, outputs[index], format);
    results.push(options.spec ? { specialization: job.specialization, output: outputs[index], ...facts } : facts);
    if (jobs.length > 1 && !json) say(`wrote ${outputs[index]}`);
  }
  if (json) printJson(options.spec ? results : results[0]);
}

/** Returns what `--json` says of the picture. */
async function draw(name: string, order: PictureOrder, output: string, format: PictureFormat): Promise<object> {
  const start = performance.now();
  const picture = await namingFile(name, () =>
    withProgress((onShare) => drawPictureHere(order, ({ share }) => onShare(share))),
  );
  const milliseconds = Math.round(performance.now() - start);
  writeOutput(output, await encodePicture(picture, format));

  const { width, height, fault } = picture;
  const pixels = countPixels(picture);
  const notes = [...picture.notes, ...notesOn(pixels)];
  warnAbout(name, notes);
  if (fault !== undefined) {
    say(`error: ${name}: ${pixels.failed > 0 ? `${counted(pixels.failed, 'pixel')} failed: ` : ''}${fault}`);
    process.exitCode = ExitCode.Failed;
  }
  return { width, height, pixels, milliseconds, fault: fault ?? null, notes };
}
