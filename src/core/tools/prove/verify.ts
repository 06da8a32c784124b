// `verify --prove`: the runs first, since they also compare what is declared; then the solver's proof or its inputs.
import { Catalog, Shader, type Input } from '../../exec';
import { cooperates } from '../../exec/interpreter/state/launch';
import type { Block } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { compareBehaviour, compareRuns, type CompareOptions, type Verdict } from '../equivalence';
import { twinOf } from '../equivalence/compare';
import { lostConformanceOf } from '../equivalence/declared/conformance';
import { freeSpecializationsOf } from '../equivalence/specializations';
import { not, or } from './model/smt';
import { Budget } from './modules/budget';
import { tryComparison, type Comparison } from './modules/comparison';
import { witnessesOf, type Search } from './modules/witness';
import type { Solver } from './model/solver';

/** In z3's steps, for each entry point: for rare outcomes, a proof, an input that differs, and missed blocks. */
const [RARITY_EFFORT, PROOF_EFFORT, WITNESS_EFFORT, REACH_EFFORT] = [3e6, 20e6, 8e6, 8e6];
const MAX_SOUGHT_BLOCKS = 24;

export type Proof =
  | { readonly status: 'proved'; readonly assumes: readonly string[] }
  | { readonly status: 'refuted'; readonly by: 'runs' | 'solver' }
  | {
      readonly status: 'unknown';
      readonly reason: string;
      /** How many inputs the solver made for blocks that the search had missed. */
      readonly reached: number;
    };

/** Its verdict is `same` only with a proof. */
export type ProvedVerdict = Verdict & { readonly proof: Proof };

const ASSUMES = [
  'floats follow IEEE 754, round to nearest and keep denormals',
  'the payload of a computed NaN does not count',
  'no other invocation races with these accesses',
];

/** One entry point in both modules. */
class Case {
  private readonly summarized: Comparison | string;
  /** Inputs are sought with the loops unrolled, where that can be done. */
  private readonly comparison: Comparison | undefined;

  constructor(
    private readonly shaders: readonly [Shader, Shader],
    private readonly solver: Solver,
    private readonly options: CompareOptions,
  ) {
    const summarized = (this.summarized = tryComparison(shaders, 'induction'));
    const mayLoop = typeof summarized === 'string' || summarized.a.loops.length + summarized.b.loops.length > 0;
    const forms = [mayLoop ? tryComparison(shaders, 'unrolling') : summarized, summarized];
    this.comparison = forms.find((form) => typeof form !== 'string');
  }

  /** Undefined if it is proved. Loops whose rounds are known are also tried unrolled. */
  async objection(): Promise<string | undefined> {
    const { summarized, comparison } = this;
    const budget = (): Budget => new Budget(this.solver, PROOF_EFFORT);
    const objection = typeof summarized === 'string' ? summarized : await summarized.objection(budget());
    if (objection === undefined || !comparison || comparison === summarized) return objection;
    const holds = (await comparison.objection(budget())) === undefined;
    return holds && comparison.a.isComplete && comparison.b.isComplete ? undefined : objection;
  }

  /** Small questions that find most needles, where one about the outputs would hold the whole shader. */
  async *rareInputs(): AsyncGenerator<Input> {
    const { comparison } = this;
    if (!comparison) return;
    const readers = [comparison.a, comparison.b].map(({ reads }, side) => ({ shader: this.shaders[side], reads }));
    const search = this.searchOf(comparison, readers, new Budget(this.solver, RARITY_EFFORT));
    for (const outcome of comparison.rareOutcomes()) {
      for await (const { input } of witnessesOf(search, [outcome], (query) => query.assert(query.value(outcome))))
        yield input;
    }
  }

  async *differingInputs(): AsyncGenerator<Input> {
    const { comparison } = this;
    if (!comparison) return;
    const { a, b, graph } = comparison;
    const after = comparison.translated(b.history);
    const faults = [a.hazards, b.hazards].map((hazards, side) =>
      graph.any(
        hazards.flatMap(({ kind, when }) => (kind === 'fault' ? [side ? comparison.translated(when) : when] : [])),
      ),
    );
    const isSound = graph.all([a.ends, comparison.translated(b.ends), graph.not(faults[0])]);
    const translated = b.reads.map(({ inst, path, lanes }) => ({
      inst,
      path: comparison.translated(path),
      lanes: lanes.map((lane) => comparison.translated(lane)),
    }));
    const readers = [a.reads, translated].map((reads, side) => ({ shader: this.shaders[side], reads }));
    const search = this.searchOf(comparison, readers, new Budget(this.solver, WITNESS_EFFORT));
    const witnesses = witnessesOf(search, [isSound, a.history, after, faults[1]], (query) =>
      query.assert(query.value(isSound)).assert(or(not(query.refines(a.history, after)), query.value(faults[1]))),
    );
    for await (const { input } of witnesses) yield input;
  }

  /** `missed` has the blocks of each module. */
  async reachingInputs(missed: readonly (readonly Block[])[]): Promise<Input[]> {
    const { comparison } = this;
    if (!comparison) return [];
    const [inputs, budget] = [[] as Input[], new Budget(this.solver, REACH_EFFORT)];
    for (const [side, { paths, reads }] of [comparison.a, comparison.b].entries()) {
      const search = this.searchOf(comparison, [{ shader: this.shaders[side], reads }], budget);
      const open = new Set(missed[side].filter((block) => paths.has(block)).slice(0, MAX_SOUGHT_BLOCKS));
      for (const block of open) {
        const path = comparison.graph.any(paths.get(block)!);
        for await (const { input, covered } of witnessesOf(search, [path], (query) =>
          query.assert(query.value(path)),
        )) {
          if (!covered.has(block)) continue;
          inputs.push(input);
          for (const reached of covered) open.delete(reached);
          break;
        }
      }
    }
    return inputs;
  }

  private searchOf({ graph }: Comparison, readers: Search['readers'], budget: Budget): Search {
    const { shaders } = this;
    const { seed, resources } = this.options;
    const invocations = shaders.some((shader) => cooperates(shader, { resources })) ? undefined : 1;
    const free = new Map(
      [...freeSpecializationsOf(...shaders)].filter(([place]) => !resources?.fixed?.some(({ at }) => at === place)),
    );
    return { graph, budget, readers, base: { seed, resources, invocations, entry: shaders[0].name }, free };
  }
}

/** Whether `b` does what `a` does on every input. Both must be valid. */
export async function proveBehaviour(
  a: Module,
  b: Module,
  solver: Solver,
  options: CompareOptions = {},
): Promise<ProvedVerdict> {
  let missed: readonly (readonly Block[])[] = [];
  let tested = compareBehaviour(a, b, { ...options, onMissed: (blocks) => (missed = blocks) });
  if (tested.verdict === 'differs') return { ...tested, proof: { status: 'refuted', by: 'runs' } };
  const [ofA, ofB] = [new Catalog(a), new Catalog(b)];
  const entries = options.entry === undefined ? ofA.entries : [ofA.find(options.entry)];
  const objections =
    entries.length === 0
      ? ['the first module has no entry point']
      : lostConformanceOf(a, b)
        ? ['only the second module is invalid']
        : [];
  const offered: Input[] = [];
  for (const entry of entries) {
    const name = ofA.nameOf(entry);
    const each = new Case(
      [new Shader(a, name, ofA), new Shader(b, ofB.nameOf(twinOf(entry, ofA, ofB)!), ofB)],
      solver,
      options,
    );
    const confirmed = (input: Input): ProvedVerdict | undefined => {
      const run = compareRuns(a, b, { ...options, entry: name, input, inputs: 1, onProgress: undefined });
      const counts = { inputs: tested.inputs, tried: tested.tried + 1, coverage: tested.coverage };
      return run.verdict === 'differs' ? { ...run, ...counts, proof: { status: 'refuted', by: 'solver' } } : undefined;
    };
    for await (const input of each.rareInputs()) {
      const refutation = confirmed(input);
      if (refutation) return refutation;
    }
    const objection = await each.objection();
    if (objection === undefined) continue;
    let note = '';
    for await (const input of each.differingInputs()) {
      const refutation = confirmed(input);
      if (refutation) return refutation;
      note =
        ", but on the solver's inputs the runs agree, or differ only as SPIR-V allows, as in rounding or the sign of a zero";
    }
    objections.push((entries.length > 1 ? `${name}: ` : '') + objection + note);
    offered.push(...(await each.reachingInputs(missed)));
  }
  if (offered.length > 0) tested = compareBehaviour(a, b, { ...options, offered });
  if (tested.verdict === 'differs') return { ...tested, proof: { status: 'refuted', by: 'solver' } };
  const { inputs, tried, coverage } = tested;
  if (objections.length === 0)
    return { verdict: 'same', inputs, tried, coverage, proof: { status: 'proved', assumes: ASSUMES } };
  const [reason] = objections;
  const ofRuns = tested.verdict === 'inconclusive' ? `. The runs are inconclusive too: ${tested.reason}` : '';
  return {
    ...tested,
    verdict: 'inconclusive',
    reason: `no proof: ${reason}${ofRuns}`,
    proof: { status: 'unknown', reason, reached: offered.length },
  };
}
