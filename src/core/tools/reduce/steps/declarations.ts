import { decorationValue } from '../../../ir/decorations';
import type { Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Section, sectionOf } from '../../../ir/sections';
import { BuiltIn, Decoration, ExecutionMode, Op } from '../../../spirv/generated/enums';
import { isDecoration, isMemberDecoration } from '../../../spirv/opcodes';
import type { Step } from '../cases/step';
import { anonymize, hasOwnText } from '../cases/texts';

/** Nearly always needed for the module to be valid, so they would spoil each group that they are tried in. */
const STRUCTURAL = [
  ...[Decoration.Block, Decoration.BufferBlock, Decoration.BuiltIn, Decoration.Location, Decoration.Binding],
  ...[
    Decoration.DescriptorSet,
    Decoration.Offset,
    Decoration.ArrayStride,
    Decoration.MatrixStride,
    Decoration.ColMajor,
  ],
];

function removalStep(name: string, accepts: (ir: Module, inst: Inst) => boolean): Step {
  return {
    name,
    units: ({ ir, instructions }) => instructions.filter((inst) => accepts(ir, inst)).map((inst) => ({ inst })),
    apply: ({ editor }, { inst }) => editor.remove(inst),
  };
}

function isStructural(ir: Module, inst: Inst): boolean {
  const op = ir.op(inst);
  return (
    (isDecoration(op) || isMemberDecoration(op)) && STRUCTURAL.includes(ir.literal(inst, isDecoration(op) ? 1 : 2))
  );
}

export const ownTexts: Step = {
  name: 'placeholders for names',
  units: ({ ir, instructions }) => instructions.filter((inst) => hasOwnText(ir, inst)).map((inst) => ({ inst })),
  apply: ({ editor }, { inst }) => anonymize(editor, inst),
};

export const notes = removalStep('fewer names', (ir, inst) => {
  const [op, section] = [ir.op(inst), sectionOf(ir.op(inst))];
  return (
    op === Op.Line || op === Op.NoLine || (section >= Section.Sources && section <= Section.Processes && !ir.id(inst))
  );
});

export const decorations = removalStep(
  'fewer decorations',
  (ir, inst) => sectionOf(ir.op(inst)) === Section.Decorations && !ir.id(inst) && !isStructural(ir, inst),
);

export const preamble: Step = {
  ...removalStep(
    'fewer capabilities and modes',
    (ir, inst) =>
      [Section.Capabilities, Section.Extensions, Section.ExecutionModes].includes(sectionOf(ir.op(inst))) ||
      isStructural(ir, inst),
  ),
  isOneByOne: true,
};

/** How many operands are left without the initializer, or the memory operands. */
const REQUIRED_OPERANDS = new Map([
  [Op.Variable, 1],
  [Op.Load, 1],
  [Op.Store, 2],
  [Op.ImageSampleImplicitLod, 2],
  [Op.ImageFetch, 2],
  [Op.ImageRead, 2],
  [Op.BranchConditional, 3],
]);

export const optionalOperands: Step = {
  name: 'fewer operands',
  units: ({ ir, instructions }) =>
    instructions
      .map((inst) => ({ inst, index: REQUIRED_OPERANDS.get(ir.op(inst)) ?? Infinity }))
      .filter(({ inst, index }) => index < ir.argCount(inst)),
  apply: ({ ir, editor }, { inst, index }) => editor.rewrite(inst, ir.op(inst), ir.args(inst).slice(0, index)),
};

/** Comes early, since every later run is cheaper for it. */
export const oneInvocation: Step = {
  name: 'one invocation',
  isOneByOne: true,
  units: () => [1, 2].map((index) => ({ index })),
  apply(draft, { index: count }) {
    const { ir, editor, input } = draft;
    for (const mode of ir.section(Section.ExecutionModes)) {
      if (ir.literal(mode, 1) !== ExecutionMode.LocalSize) continue;
      editor.rewrite(mode, Op.ExecutionMode, [ir.arg(mode, 0), ExecutionMode.LocalSize, count, 1, 1]);
      for (const inst of ir.section(Section.Decorations))
        if (
          isStructural(ir, inst) &&
          decorationValue(ir, ir.arg(inst, 0), Decoration.BuiltIn) === BuiltIn.WorkgroupSize
        )
          editor.remove(inst);
    }
    draft.input = input && { ...input, invocations: Math.min(count, input.invocations ?? count) };
  },
};
