import { mixHash } from '../ir/hash';
import { Op } from '../spirv/generated/enums';
import { alignBodies } from './align-bodies';
import type { IndexedModule } from './indexed-module';
import { Ballot, Matcher, type Key, type LastingIds, type Ties } from './matcher';
import type { Matching } from './matching';

/** A key for what defines an id. Names and decorations wait until their targets are paired. */
function ofDefinitions(key: Key): Key {
  return (side, node) => (side.module.id(node) ? key(side, node) : 0);
}

function ofUnused(key: Key): Key {
  return (side, node) => {
    const isRoot = side.module.id(node) ? !side.isUsed[node] : side.module.op(node) === Op.EntryPoint;
    return isRoot ? key(side, node) : 0;
  };
}

function ofOthers(key: Key): Key {
  return (side, node) => (side.module.id(node) ? 0 : key(side, node));
}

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
  return (side, node) => {
    const start = side.module.start(node) + 1;
    const end = Math.min(start + operandCount, side.module.end(node));
    return mixHash(side.module.op(node), side.resolvedWords(node, start, end));
  };
}

const byOperands: Key = (side, node) => side.resolvedWords(node, side.module.start(node) + 1, side.module.end(node));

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
  private headsA: number[];
  private headsB: number[];
  // How many of the pairs so far have had their bodies aligned, and have voted in each kind of ballot.
  private aligned = 0;
  private readonly voted = { alike: 0, changed: 0 };

  constructor(a: IndexedModule, b: IndexedModule, lastingIds: LastingIds | undefined) {
    this.matcher = new Matcher(a, b, lastingIds);
    this.headsA = a.units.map(({ head }) => head);
    this.headsB = b.units.map(({ head }) => head);
  }

  run(): Matching {
    this.pairLastingIds();
    for (const key of [wholeUnit, byContent, byNotes]) this.pairHeads(ofDefinitions(key), 'unique');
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

  private pairHeads(key: Key, ties: Ties): void {
    const { matcher } = this;
    this.headsA = this.headsA.filter((node) => !matcher.toB[node]);
    this.headsB = this.headsB.filter((node) => !matcher.toA[node]);
    matcher.pairAll(matcher.propose(this.headsA, this.headsB, key, ties));
  }

  /** Draws all that follows from the pairs so far. Each pair is visited once for each purpose. */
  private follow(): void {
    const { paired } = this.matcher;
    for (;;) {
      if (this.voted.alike < paired.length) this.pairOperands('alike');
      else if (this.aligned < paired.length) this.alignNewUnits();
      else if (this.voted.changed < paired.length) this.pairOperands('changed');
      else return;
    }
  }

  private alignNewUnits(): void {
    const { a, b, paired, toB } = this.matcher;
    while (this.aligned < paired.length) {
      const inA = paired[this.aligned++];
      const unitA = a.unitOf(inA);
      const unitB = b.unitOf(toB[inA]);
      if (unitA.head !== inA || unitB.head !== toB[inA]) continue;
      if (unitA.end - unitA.first > 1 && unitB.end - unitB.first > 1) alignBodies(this.matcher, unitA, unitB);
    }
  }

  private pairOperands(kind: 'alike' | 'changed'): void {
    const { matcher } = this;
    const { a, b, paired, toA, toB, featuresA, featuresB } = matcher;
    const ballot = new Ballot(matcher);
    for (const inA of paired.slice(this.voted[kind])) {
      const inB = toB[inA];
      const shift = b.start(inB) - a.start(inA);
      if (a.op(inA) !== b.op(inB) || b.end(inB) !== a.end(inA) + shift) continue;
      for (let at = a.start(inA), end = a.end(inA); at < end; at++) {
        const refA = a.refs[at];
        const refB = b.refs[at + shift];
        if (refA <= 0 || refB <= 0 || toB[refA] || toA[refB]) continue;
        const isAlike = featuresA.deep[refA] === featuresB.deep[refB];
        if (kind === 'alike' ? isAlike : this.mayHaveBecome(refA, refB)) ballot.add(refA, refB);
      }
    }
    this.voted[kind] = paired.length;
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
        .flatMap(({ head, end }) => Array.from({ length: end - head }, (_, index) => head + index));
    const ballot = new Ballot(matcher);
    const shared = matcher.propose(insideFree(a, toB), insideFree(b, toA), (side, node) => side.bare[node], 'unique');
    for (const [inA, inB] of shared) ballot.add(a.functionOf(inA), b.functionOf(inB));
    ballot.close();
  }

  /** Users go first, since they tell look-alikes apart. */
  private pairRest(): void {
    // Between two states of one module, what has no equal was removed or added. Otherwise it may be one thing, changed.
    const stages = this.matcher.lastingIds ? EQUAL_STAGES : [...EQUAL_STAGES, ...CHANGED_STAGES];
    for (const only of [ofUnused, ofDefinitions, ofOthers]) {
      for (const [key, ties] of only === ofOthers ? [...ANNOTATION_STAGES, ...stages] : stages) {
        this.pairHeads(only(key), ties);
        this.follow();
      }
    }
  }
}

export function matchModules(a: IndexedModule, b: IndexedModule, lastingIds?: LastingIds): Matching {
  return new ModuleMatcher(a, b, lastingIds).run();
}
