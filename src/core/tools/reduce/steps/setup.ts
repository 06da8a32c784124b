// The steps that leave the module alone.
import { describePlace } from '../../../exec';
import type { InputValue } from '../../../exec';
import { hashText } from '../../../exec/resources/generate';
import { oddityOfLiteral } from '../case';
import type { Step } from '../step';

/** A flag that goes leaves an empty place until the step is over, so that the others keep their numbers. */
export const flags: Step = {
  name: 'fewer flags',
  units: (view) => view.flags.map((_, index) => ({ index })),
  apply(draft, { index }) {
    draft.flags = draft.flags.with(index, '');
  },
};

function numberOf(value: InputValue): number {
  return hashText(0, describePlace(value));
}

function inputStep(name: string, plain: 0 | 1): Step {
  return {
    name,
    units: ({ input }) =>
      (input?.values ?? [])
        .filter(({ type, value }) => type !== 'address' && oddityOfLiteral(value) > plain)
        .map((value) => ({ index: numberOf(value) })),
    apply(draft, { index }) {
      const values = draft.input!.values!.map((given) =>
        numberOf(given) === index ? { ...given, value: given.type === 'bool' ? plain === 1 : plain } : given,
      );
      draft.input = { ...draft.input, values };
    },
  };
}

export const zeroInputs = inputStep('zeros in the input', 0);
export const oneInputs = inputStep('ones in the input', 1);
