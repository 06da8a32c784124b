import { nameOf } from '../../../../src/core/ir/decorations';
import type { Id } from '../../../../src/core/ir/handles';
import type { Module } from '../../../../src/core/ir/module';
import { parseModule } from '../../../../src/core/ir/parse';
import { stepBoundaries } from '../../../../src/core/ir/records';
import { snapshotOf } from '../../../../src/core/ir/snapshot';
import { runPasses } from '../../../../src/core/pipeline/driver';
import { parseFlags } from '../../../../src/core/pipeline/flags';
import { Stage } from '../../../../src/core/session/stage';
import { loadWords } from '../../../../src/core/spirv/loading/load';
import {
  sourceOf,
  steppedSourceOf,
  type ModuleSource,
  type SourceLine,
  type SourceToken,
} from '../../../../src/core/tools/decompile';
import { randomSource } from '../../../support/random-program';

/** Distinct names, as a session has. */
export const optionsOf = (ir: Module) => ({ nameOf: (id: Id) => `${nameOf(ir, id) ?? ''}${id}` });

const isSameToken = (a: SourceToken, b: SourceToken) =>
  a.kind === b.kind && a.text === b.text && a.inst === b.inst && a.def === b.def;

function isSameLine(a: SourceLine | undefined, b: SourceLine | undefined) {
  if (!a || !b || a.text !== b.text || a.depth !== b.depth || a.inst !== b.inst) return false;
  const [x, y] = [a.tokens(), b.tokens()];
  return a.foldLength === b.foldLength && x.length === y.length && x.every((each, i) => isSameToken(each, y[i]));
}

/** In a line, in one of its tokens, or in the line that an instruction is found on. */
export function differenceFromWhole(ir: Module, source: ModuleSource) {
  const whole = sourceOf(ir, optionsOf(ir));
  const show = (line?: SourceLine) => line && `${line.text} ${JSON.stringify([line.foldLength, line.tokens()])}`;
  for (const func of whole.parts()) {
    const [a, b] = [source.part(func), whole.part(func)];
    for (let at = 0; at < Math.max(a.lines.length, b.lines.length); at++)
      if (!isSameLine(a.lines[at], b.lines[at])) return `${show(a.lines[at])}\nin place of\n${show(b.lines[at])}`;
    const lost = func && ir.functionInstructions(func).find((inst) => a.lineOf(inst) !== b.lineOf(inst));
    if (lost) return `line ${a.lineOf(lost)} in place of ${b.lineOf(lost)} for instruction ${lost}`;
  }
  return undefined;
}

/**
 * Goes through the steps of each pass, mostly forward, in at most about `moves` strides for each. Throws where the
 * source that follows them differs from a whole decompilation. Returns how many assignments were kept, and how many were not.
 */
export function walkSteps(binary: Uint8Array, flags: string[], seed: number, moves = Infinity) {
  const edited = parseModule(loadWords(binary).words);
  const stage = new Stage(snapshotOf(edited));
  const below = randomSource(seed);
  const sources = new WeakMap<Module, ModuleSource>();
  const counts = { kept: 0, written: 0 };
  let last = new Set<unknown>();
  const check = (when: string) => {
    const { ir } = stage;
    const source = sources.get(ir) ?? sources.set(ir, steppedSourceOf(ir, optionsOf(ir))).get(ir)!;
    const difference = differenceFromWhole(ir, source);
    if (difference) throw new Error(`${when} gives\n${difference}`);
    // Only within the parts that are new.
    const parts = source.parts().flatMap((func) => (func ? source.part(func) : []));
    for (const line of parts.flatMap((part) => (last.has(part) ? [] : part.lines)))
      if (/^[^(]*= .*;$/.test(line.text)) counts[last.has(line) ? 'kept' : 'written']++;
    last = new Set(parts.flatMap((part) => [part, ...part.lines]));
  };
  const settings = parseFlags(flags);
  runPasses(edited, settings.pipeline, {
    ...settings,
    record: true,
    afterPass: ({ invocation, journal, steps }) => {
      const { entries } = journal!;
      const ends = stepBoundaries(entries);
      const stride = Math.max(1, Math.ceil((2 * steps) / moves));
      for (let step = 0; step < steps;) {
        const distance = below(2) ? 1 : 1 + below(2 * stride - 1);
        const next = Math.max(0, Math.min(steps, step + (below(5) ? distance : -distance)));
        stage.seek(entries, ends[step], ends[next]);
        check(`--${invocation.pass.name}, from step ${step} to ${next},`);
        step = next;
      }
    },
  });
  return counts;
}
