import type { Block } from '../../ir/handles';
import { Explorer, InputSearch, Machine, type Input, type PlainInput, type Shader, type Status } from '../../exec';
import { withoutResources } from '../../exec/resources/input';

const MAX_SEARCHED_INPUTS = 400;
/** For one input, and for all together. */
const STEPS_PER_INPUT = 1_000_000;
const STEPS_PER_SEARCH = 20_000_000;

export interface FoundInput {
  readonly input: PlainInput;
  readonly status: Status;
  readonly blocks: readonly Block[];
  /** How many of them no earlier input reached. */
  readonly added: number;
}

export interface CoverageSearch {
  /** The given input, and then each that reached a new block. */
  readonly found: readonly FoundInput[];
  readonly tried: number;
  readonly covered: number;
  readonly blocks: number;
}

export type SearchProgress = Omit<CoverageSearch, 'found'>;

/** Looks for inputs that reach the blocks that `given` does not, with its entry point, specialization and resources. */
export function searchCoverage(
  shader: Shader,
  given: Input,
  onProgress?: (progress: SearchProgress) => void,
): CoverageSearch {
  const search = new InputSearch(shader, (given.seed ?? 0) + 1);
  const explorer = new Explorer(shader, new Set(shader.blocks), new Set(), given.seed ?? 0);
  const { entry, invocations, resources } = given;
  const specialization = given.values?.filter(({ at }) => at.startsWith('spec id '));
  const reached = new Set<Block>();
  const found: FoundInput[] = [];
  const blocks = shader.blocks.length;
  let [tried, steps] = [0, 0];
  while (tried < MAX_SEARCHED_INPUTS && steps + explorer.work < STEPS_PER_SEARCH && reached.size < blocks) {
    const solved = tried % 2 === 0 ? explorer.next(STEPS_PER_INPUT) : undefined;
    const input =
      tried++ === 0 ? given : { values: specialization, ...(solved ?? search.next()), entry, invocations, resources };
    const machine = new Machine(shader, input, { maxSteps: STEPS_PER_INPUT, standsIn: true }).run();
    const { covered, status } = machine;
    search.learn(machine);
    explorer.learn(machine, true);
    const before = reached.size;
    for (const block of covered) reached.add(block);
    if (reached.size > before)
      found.push({
        input: withoutResources(input),
        status: status!,
        blocks: [...covered],
        added: reached.size - before,
      });
    steps += machine.steps;
    onProgress?.({ tried, covered: reached.size, blocks });
  }
  return { found, tried, covered: reached.size, blocks };
}
