// The steps that leave the module alone.
import { describePlace, type InputValue } from '../../../exec';
import { hashText } from '../../../exec/resources/generate';
import { oddityOfLiteral } from '../cases/case';
import type { Step, View } from '../cases/step';

/** A flag that goes leaves an empty place until the step is over, so that the others keep their numbers. */
export const flags: Step = {
  name: 'fewer flags',
  units: (view) => view.flags.map((_, index) => ({ index })),
  apply(draft, { index }) {
    draft.flags = draft.flags.with(index, '');
  },
};

/** What the run read from their buffers stays, as values. */
export const sceneFiles: Step = {
  name: "without the scene's files",
  units: ({ input }) => (input?.resources ? [{}] : []),
  apply(draft) {
    draft.input = { ...draft.input, resources: undefined };
  },
};

function numberOf(value: InputValue): number {
  return hashText(0, describePlace(value));
}

function inputStep(name: string, plain: 0 | 1, accepts?: (view: View, value: InputValue) => boolean): Step {
  return {
    name,
    units: (view) =>
      (view.input?.values ?? [])
        .filter(({ type, value }) => type !== 'address' && oddityOfLiteral(value) > plain)
        .filter((value) => accepts?.(view, value) ?? true)
        .map((value) => ({ index: numberOf(value) })),
    apply(draft, { index }) {
      const values = draft.input!.values!.map((given) =>
        numberOf(given) === index ? { ...given, value: given.type === 'bool' ? plain === 1 : plain } : given,
      );
      draft.input = { ...draft.input, values };
    },
  };
}

/** Most harnesses give a shader a buffer of zeros to write to. */
export const freshOutputs = inputStep('zeros in the buffers that it writes', 0, ({ run }, { at }) =>
  run()!.written.has(at),
);
export const zeroInputs = inputStep('zeros in the input', 0);
export const oneInputs = inputStep('ones in the input', 1);
