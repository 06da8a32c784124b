import { mixHash } from '../base/hash';
import { Op } from '../spirv/generated/enums';
import { alignBodies } from './align-bodies';
import type { Features } from './features';
import type { IndexedModule } from './indexed-module';
import { Ballot, Matcher, type Key, type LastingIds, type Ties } from './matcher';
import type { Matching } from './matching';

/** Some of the free globals and functions of each side. */
interface Heads {
  inA: number[];
  inB: number[];
}

type Choice = (side: Features, head: number) => boolean;

/** Names and decorations wait until their targets are paired. */
const isDefinition: Choice = ({ module }, head) => module.ids[head] > 0;

const isUnused: Choice = ({ module, isUsed }, head) =>
  module.ids[head] ? !isUsed[head] : module.op(head) === Op.EntryPoint;

const isOther: Choice = ({ module }, head) => module.ids[head] === 0;

const wholeUnit: Key = ({ module, deep }, head) => {
  let hash = 1;
  for (let node = head, { end } = module.unitOf(head); node < end; node++) hash = mixHash(hash, deep[node]);
  return hash;
};

const byNotes: Key = ({ module, notes }, node) => notes[node] && mixHash(module.op(node), notes[node]);

/** A function's first line says too little to go by. */
const byContent: Key = (side, node) => (side.module.op(node) === Op.Function ? 0 : side.bare[node]);

/** The opcode and that many operands. */
function byStart(operandCount: number): Key {
  return (side, node) => mixHash(side.module.op(node), side.resolvedOperands(node, operandCount));
}

const byOperands: Key = (side, node) => side.resolvedOperands(node, Infinity);

const resolved: Key = (side, node) => side.resolved(node);

type Stage = readonly [Key, Ties];

const EQUAL_STAGES: readonly Stage[] = [
  [resolved, 'unique'],
  [(side, node) => mixHash(wholeUnit(side, node), side.resolved(node)), 'any'],
  [resolved, 'any'],
];

const CHANGED_STAGES: readonly Stage[] = [
  [byOperands, 'unique'],
  [byStart(1), 'unique'],
  [(side, node) => side.shape[node], 'unique'],
  [byStart(0), 'unique'],
];

/** A decoration with another value is the same one, changed. */
const ANNOTATION_STAGES: readonly Stage[] = [
  [resolved, 'any'],
  [byStart(3), 'balanced'],
  [byStart(2), 'balanced'],
];

/**
 * Pairs what two different modules have in common. Globals and functions that are unmistakable come first. Each pair
 * of functions has its bodies aligned, and each pair of instructions speaks for pairing its operands, which settles
 * look-alikes and finds what was changed. What nothing uses is paired last.
 */
class ModuleMatcher {
  private readonly matcher: Matcher;
  // How many of the pairs so far have had their bodies aligned, and have voted.
  private aligned = 0;
  private voted = 0;
  /** Operands of paired instructions that differ in content, two by two. Their votes count last. */
  private readonly unlike: number[] = [];

  constructor(a: IndexedModule, b: IndexedModule, lastingIds: LastingIds | undefined) {
    this.matcher = new Matcher(a, b, lastingIds);
  }

  run(): Matching {
    this.pairLastingIds();
    const definitions = this.headsThat(isDefinition);
    for (const key of [wholeUnit, byContent, byNotes]) this.pairHeads(definitions, key, 'unique');
    this.follow();
    this.pairSimilarFunctions();
    this.follow();
    this.pairRest();
    return this.matcher;
  }

  private pairLastingIds(): void {
    const { matcher } = this;
    const { a, b, lastingIds } = matcher;
    if (!lastingIds) return;
    const functions = new Ballot(matcher);
    for (let inB = 1; inB <= b.size; inB++) {
      const inA = a.nodeOf(b.id(inB));
      if (!inA || inA > a.size || !lastingIds.inA(inA) || !lastingIds.inB(inB)) continue;
      matcher.pair(inA, inB);
      if (a.functionOf(inA) && b.functionOf(inB)) functions.add(a.functionOf(inA), b.functionOf(inB));
    }
    functions.close();
  }

  private headsThat(isChosen: Choice): Heads {
    const { featuresA, featuresB, toA, toB } = this.matcher;
    const headsOf = (side: Features, counterparts: Int32Array): number[] => {
      const heads: number[] = [];
      for (const { head } of side.module.units) if (!counterparts[head] && isChosen(side, head)) heads.push(head);
      return heads;
    };
    return { inA: headsOf(featuresA, toB), inB: headsOf(featuresB, toA) };
  }

  private pairHeads(heads: Heads, key: Key, ties: Ties): void {
    const { matcher } = this;
    const { toA, toB } = matcher;
    heads.inB = heads.inB.filter((node) => !toA[node]);
    if (heads.inB.length === 0) return;
    heads.inA = heads.inA.filter((node) => !toB[node]);
    matcher.propose(heads.inA, heads.inB, key, ties).forEach((inA, index) => {
      if (inA && matcher.mayPair(inA, heads.inB[index])) matcher.pair(inA, heads.inB[index]);
    });
  }

  /** Draws all that follows from the pairs so far. Each pair is visited once for each purpose. */
  private follow(): void {
    const { paired } = this.matcher;
    for (;;) {
      if (this.voted < paired.length) this.pairAlikeOperands();
      else if (this.aligned < paired.length) this.alignNewUnits();
      else if (this.unlike.length > 0) this.pairChangedOperands();
      else return;
    }
  }

  private alignNewUnits(): void {
    const { a, b, paired, toB } = this.matcher;
    while (this.aligned < paired.length) {
      const inA = paired[this.aligned++];
      const unitA = a.units[a.unitIndex[inA]];
      if (unitA.head !== inA || unitA.end - unitA.first === 1) continue;
      const unitB = b.unitOf(toB[inA]);
      if (unitB.head === toB[inA] && unitB.end - unitB.first > 1) alignBodies(this.matcher, unitA, unitB);
    }
  }

  private pairAlikeOperands(): void {
    const { matcher, unlike } = this;
    const { a, b, paired, toA, toB, featuresA, featuresB } = matcher;
    const { starts, words, refs } = a;
    const ballot = new Ballot(matcher);
    for (let index = this.voted; index < paired.length; index++) {
      const inA = paired[index];
      const start = starts[inA];
      const shift = b.starts[toB[inA]] - start;
      if (words[start] !== b.words[start + shift]) continue;
      for (let at = start + 1, end = starts[inA + 1]; at < end; at++) {
        const refA = refs[at];
        if (refA <= 0 || toB[refA]) continue;
        const refB = b.refs[at + shift];
        if (refB <= 0 || toA[refB]) continue;
        if (featuresA.deep[refA] === featuresB.deep[refB]) ballot.add(refA, refB);
        else unlike.push(refA, refB);
      }
    }
    this.voted = paired.length;
    ballot.close();
  }

  private pairChangedOperands(): void {
    const ballot = new Ballot(this.matcher);
    const unlike = this.unlike.splice(0);
    for (let index = 0; index < unlike.length; index += 2) {
      if (this.mayHaveBecome(unlike[index], unlike[index + 1])) ballot.add(unlike[index], unlike[index + 1]);
    }
    ballot.close();
  }

  private mayHaveBecome(inA: number, inB: number): boolean {
    const { a, b, lastingIds } = this.matcher;
    if (a.op(inA) === b.op(inB)) return true;
    return !lastingIds && !a.functionOf(inA) && !b.functionOf(inB);
  }

  /** For functions without a name or a paired caller: each instruction that only two of them share is a vote. */
  private pairSimilarFunctions(): void {
    const { matcher } = this;
    const { a, b, toA, toB } = matcher;
    const insideFree = (module: IndexedModule, counterparts: Int32Array): number[] =>
      module.units
        .filter(({ head }) => module.op(head) === Op.Function && !counterparts[head])
        .flatMap(({ head, end }) => Array.from({ length: end - head }, (_, index) => head + index))
        .filter((node) => !counterparts[node]);
    const ballot = new Ballot(matcher);
    const inB = insideFree(b, toA);
    matcher
      .propose(insideFree(a, toB), inB, (side, node) => side.bare[node], 'unique')
      .forEach((inA, index) => {
        if (inA) ballot.add(a.functionOf(inA), b.functionOf(inB[index]));
      });
    ballot.close();
  }

  /** Users go first, since they tell look-alikes apart. */
  private pairRest(): void {
    // Between two states of one module, what has no equal was removed or added. Otherwise it may be one thing, changed.
    const stages = this.matcher.lastingIds ? EQUAL_STAGES : [...EQUAL_STAGES, ...CHANGED_STAGES];
    for (const isChosen of [isUnused, isDefinition, isOther]) {
      const heads = this.headsThat(isChosen);
      for (const [key, ties] of isChosen === isOther ? [...ANNOTATION_STAGES, ...stages] : stages) {
        this.pairHeads(heads, key, ties);
        this.follow();
      }
    }
  }
}

export function matchModules(a: IndexedModule, b: IndexedModule, lastingIds?: LastingIds): Matching {
  return new ModuleMatcher(a, b, lastingIds).run();
}
