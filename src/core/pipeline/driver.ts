import type { PreserveOptions } from '../analysis/pinned-globals';
import { InputError } from '../base/errors';
import { Editor } from '../ir/editor';
import type { PassJournal, Rule } from '../ir/journal';
import type { Module } from '../ir/module';
import { Recorder } from '../ir/recorder';
import { dropRepeatedDecorations } from '../passes/utils/repeated-decorations';
import { opaqueModeOf } from '../semantics/stated';
import { opName } from '../spirv/grammar';
import { rejoinHandles } from './handle-placement';
import { respellNegativeIndices } from './negative-indices';
import type { PassInvocation } from './pipelines';

export interface PassResult {
  readonly invocation: PassInvocation;
  /** Its place in the pipeline, from 0. */
  readonly index: number;
  readonly milliseconds: number;
  readonly steps: number;
  /** Present when the run is recorded. */
  readonly journal: PassJournal | undefined;
}

export interface DriverOptions extends PreserveOptions {
  readonly maxIdBound?: number;
  readonly record?: boolean;
  readonly onWarning?: (message: string) => void;
  readonly beforePass?: (invocation: PassInvocation, index: number) => void;
  /** May read the module, which stands as the pass left it. */
  readonly afterPass?: (result: PassResult) => void;
}

const UNKNOWN_INSTRUCTION: Rule = {
  name: 'unknown-instruction',
  reason: '{0} is newer than the grammar, so the ids that it uses are unknown and no rewrite can be shown to be safe.',
};

const OPAQUE_MODE: Rule = {
  name: 'opaque-execution-mode',
  reason: '{0} may change what any instruction means, so no rewrite can be shown to be safe.',
};

/** Why no pass will change this module, if that is so. */
export function obstacleToOptimizing(ir: Module): string | undefined {
  const [unknown] = ir.unknownInstructions;
  const mode = opaqueModeOf(ir);
  if (mode)
    return `instruction ${mode} sets an execution mode that no pass understands, so the module is left as it is`;
  if (!unknown) return undefined;
  return `instruction ${unknown} (${opName(ir.op(unknown))}) is newer than this version's grammar, so the module is left as it is`;
}

/** Runs passes over a module, in place. */
export function runPasses(ir: Module, pipeline: readonly PassInvocation[], options: DriverOptions = {}): void {
  const recorder = options.record ? new Recorder(ir) : undefined;
  const editor = new Editor(ir, { maxIdBound: options.maxIdBound, recorder });
  pipeline.forEach((invocation, index) => {
    options.beforePass?.(invocation, index);
    const stepsBefore = editor.stepCount;
    const start = performance.now();
    runPass(editor, invocation, index === 0, options);
    const milliseconds = performance.now() - start;
    const steps = editor.stepCount - stepsBefore;
    const journal = recorder?.finishPass();
    options.afterPass?.({ invocation, index, milliseconds, steps, journal });
  });
}

function runPass(editor: Editor, { pass, argument }: PassInvocation, isFirst: boolean, options: DriverOptions): void {
  const { ir } = editor;
  if (ir.unknownInstructions.length > 0) return editor.remark(UNKNOWN_INSTRUCTION, ir.unknownInstructions[0]);
  if (opaqueModeOf(ir)) return editor.remark(OPAQUE_MODE, opaqueModeOf(ir));
  try {
    // As spirv-opt does, so that a build sees the same annotations from either.
    if (isFirst) dropRepeatedDecorations(editor);
    const stepsBefore = editor.stepCount;
    pass.run({ ir, editor, options, argument, warn: (message) => options.onWarning?.(`--${pass.name}: ${message}`) });
    if (editor.stepCount > stepsBefore) {
      respellNegativeIndices(editor);
      rejoinHandles(editor);
    }
  } catch (cause) {
    const message = cause instanceof Error ? cause.message : String(cause);
    if (cause instanceof InputError) throw new InputError(`--${pass.name}: ${message}`, { cause });
    throw new Error(`internal error in --${pass.name}: ${message}`, { cause });
  }
  editor.endStep();
}
