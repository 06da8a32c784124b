import { parsePipeline } from '../../../pipeline/pipelines';
import type { Draft, Step } from '../cases/step';
import { anonymize, hasOwnText } from '../cases/texts';

/** Beyond this, inlining makes a module larger, and the passes take longer than a test does. */
const MAX_INSTRUCTIONS = 3000;

const CLEANUP = ['--eliminate-dead-code-aggressive', '--merge-blocks'];
const PROMOTION = ['--private-to-local', '--scalar-replacement=0', '--convert-local-access-chains', '--ssa-rewrite'];
const INLINING = ['--merge-return', '--inline-entry-points-exhaustive'];

/** A pass may well do what the faulty one should have done, so there are several ways, the boldest first. */
const PIPELINES = [
  ['--freeze-spec-const', '--fold-spec-const-op-composite', '-Os'],
  [...INLINING, ...PROMOTION, ...CLEANUP],
  [...PROMOTION, ...CLEANUP],
  ['--eliminate-local-single-block', '--eliminate-local-single-store'],
  ['--simplify-instructions', '--redundancy-elimination'],
  ['--eliminate-dead-branches', '--merge-blocks'],
  ['--if-conversion', ...CLEANUP],
];

export function runFlags({ ir, editor }: Pick<Draft, 'ir' | 'editor'>, flags: readonly string[]): void {
  for (const { pass, argument } of parsePipeline(flags)) pass.run({ ir, editor, options: {}, argument });
}

export const passes: Step = {
  name: 'our own passes',
  isOneByOne: true,
  units: ({ instructions }) => (instructions.length > MAX_INSTRUCTIONS ? [] : PIPELINES.map((_, index) => ({ index }))),
  apply: (draft, { index }) => runFlags(draft, PIPELINES[index]),
};

const ALL_TEXT = ['--strip-debug', '--strip-nonsemantic'];
/** The first also takes what is unused, which saves a test of the module at its largest. */
const STRIPPINGS = [ALL_TEXT, ALL_TEXT, ['--strip-debug'], []];

/** The first step, so that even a reduction that is stopped early gives no text away. */
export const stripping: Step = {
  name: 'without names and source',
  isOneByOne: true,
  units: () => STRIPPINGS.map((_, index) => ({ index })),
  apply(draft, { index }) {
    const { ir, editor } = draft;
    if (index === 0) draft.spared.clear();
    runFlags(draft, STRIPPINGS[index]);
    for (const inst of ir.instructions()) if (hasOwnText(ir, inst)) anonymize(editor, inst);
  },
};
