import { mixHash } from '../base/hash';
import { HEADER_WORDS } from '../spirv/binary';
import { OPAQUE, type IndexedModule, type Unit } from './indexed-module';
import { Matching } from './matching';
import { matchGraphs, type Graph } from './partition';

/** A pairing of all nodes under which every instruction is the same, if the modules differ only in ids and order. */
export function findIsomorphism(a: IndexedModule, b: IndexedModule): Matching | undefined {
  if (a.words.length !== b.words.length || a.nodeLimit !== b.nodeLimit || a.units.length !== b.units.length) {
    return undefined;
  }
  if (areSameInOrder(a, b)) return matchingInOrder(a, b);
  const counterparts = matchGraphs(unitGraph(a), unitGraph(b));
  return counterparts && checkedMatching(a, b, counterparts);
}

/** Whether every word is the same if each node is paired with the one at its own place. */
function areSameInOrder(a: IndexedModule, b: IndexedModule): boolean {
  const { words, refs } = a;
  const { words: wordsB, refs: refsB } = b;
  for (let at = HEADER_WORDS, { length } = words; at < length; at++) {
    const ref = refs[at];
    if (ref !== refsB[at]) return false;
    if (ref > 0) continue;
    if (words[at] !== wordsB[at] || (ref === OPAQUE && a.nodeOf(words[at]) !== b.nodeOf(words[at]))) return false;
  }
  return true;
}

function matchingInOrder(a: IndexedModule, b: IndexedModule): Matching {
  const matching = new Matching(a, b);
  const { toA, toB } = matching;
  for (let node = a.nodeLimit - 1; node > 0; node--) toA[node] = node;
  toB.set(toA);
  return matching;
}

function checkedMatching(a: IndexedModule, b: IndexedModule, counterparts: Int32Array): Matching | undefined {
  const matching = new Matching(a, b);
  for (const [index, { first, end }] of a.units.entries()) {
    const other = b.units[counterparts[index]];
    if (other.end - other.first !== end - first) return undefined;
    for (let node = first; node < end; node++) matching.pair(node, other.first + node - first);
  }
  const isComplete = matching.paired.length === a.nodeLimit - 1;
  return isComplete && matching.paired.every((node) => matching.isSame(node, matching.toB[node]))
    ? matching
    : undefined;
}

/** A vertex for each unit, and an edge for each id that names something in another unit. */
function unitGraph(module: IndexedModule): Graph {
  const { units } = module;
  const first = new Int32Array(units.length + 1);
  forEachEdge(module, (from, to) => {
    first[from]++;
    first[to]++;
  });
  for (let vertex = 1; vertex <= units.length; vertex++) first[vertex] += first[vertex - 1];
  const neighbours = new Int32Array(first[units.length]);
  const weights = new Int32Array(neighbours.length);
  forEachEdge(module, (from, to, place) => {
    neighbours[--first[from]] = to;
    weights[first[from]] = mixHash(mixHash(1, place), 1) + 1;
    neighbours[--first[to]] = from;
    weights[first[to]] = mixHash(mixHash(1, place), 2) + 1;
  });
  return { labels: Float64Array.from(units, (unit) => labelOf(module, unit)), first, neighbours, weights };
}

function forEachEdge(module: IndexedModule, visit: (from: number, to: number, place: number) => void): void {
  const { refs, unitIndex } = module;
  module.units.forEach(({ first, end }, from) => {
    for (let start = module.start(first), at = start, stop = module.start(end); at < stop; at++) {
      if (refs[at] > 0 && unitIndex[refs[at]] !== from) visit(from, unitIndex[refs[at]], at - start);
    }
  });
}

function labelOf(module: IndexedModule, unit: Unit): number {
  const { words, refs } = module;
  let high = 1;
  let low = 2;
  for (let at = module.start(unit.first), stop = module.start(unit.end); at < stop; at++) {
    const target = refs[at] > 0 ? module.unitOf(refs[at]) : undefined;
    const word = target ? (refs[at] - target.first) * 2 + Number(target === unit) : words[at];
    high = mixHash(high, word);
    low = mixHash(low + high, ~word);
  }
  // 52 bits: with 30, some two of a large module's units would share a label by chance.
  return high * 2 ** 22 + (low & 0x3fffff) + 1;
}
