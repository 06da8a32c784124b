import { HEADER_WORDS, HeaderWord } from '../spirv/binary';
import { isExtInst } from '../spirv/opcodes';
import type { Snapshot } from '../ir/snapshot';
import { ModuleDiff } from './diff';
import type { IdentifiedModule } from './edits';
import { IndexedModule } from './indexed-module';

/** A module as another optimizer showed it after a pass. */
export interface Sighting {
  readonly words: Uint32Array;
  /** Whether an id has the number that the optimizer uses, and not one made up in place of a name. */
  readonly isTrueId: (id: number) => boolean;
  /** The pass may have given anything another id. */
  readonly isRenumbered: boolean;
}

interface Stage extends Snapshot {
  /** By instruction from 0, its true id; 0 if that is hidden or it has none. */
  readonly trueIds: Uint32Array;
  /** How many passes have renumbered the module so far. */
  readonly era: number;
  /** The input and the output, which keep every word. */
  readonly isExact: boolean;
}

/** The one id that each uid has throughout an era. */
class Numbering {
  private readonly ids = new Map<number, number>();
  private readonly taken = new Set<number>();

  constructor(private nextFree: number) {}

  claim({ uids, trueIds }: Stage): void {
    trueIds.forEach((id, index) => {
      if (!id || this.taken.has(id)) return;
      this.taken.add(id);
      if (!this.ids.has(uids[index])) this.ids.set(uids[index], id);
    });
  }

  idOf(uid: number): number {
    if (!this.ids.has(uid)) this.ids.set(uid, this.unusedId());
    return this.ids.get(uid)!;
  }

  unusedId(): number {
    while (this.taken.has(this.nextFree)) this.nextFree++;
    return this.nextFree++;
  }
}

/**
 * Carries the identity of each instruction through the states of a module. A dump hides some ids behind names, so ids
 * are settled only at the end: each value gets the one that it has in the input, the output or a dump.
 */
export class Lineage {
  private readonly stages: Stage[] = [];
  private latest: IndexedModule;
  private nextUid = 1;

  constructor(input: Uint32Array) {
    this.latest = new IndexedModule(input);
    this.stages.push(this.stageOf(this.latest, () => this.nextUid++, undefined, 0));
  }

  /** How many passes it holds. */
  get length(): number {
    return this.stages.length - 1;
  }

  /** Without a sighting, the pass is taken to have changed nothing. */
  add(sighting?: Sighting): void {
    const previous = this.stages[this.length];
    if (!sighting) {
      this.stages.push(previous);
      return;
    }
    const { words, isTrueId, isRenumbered } = sighting;
    const a = this.latest;
    const b = (this.latest = new IndexedModule(words));
    const lastingIds = {
      inA: (inst: number) => previous.trueIds[inst - 1] > 0 && !isScope(a, inst),
      inB: (inst: number) => isTrueId(b.id(inst)) && !isScope(b, inst),
    };
    const { toA } = new ModuleDiff(a, b, isRenumbered ? undefined : lastingIds);
    const uidOf = (inst: number): number => (toA[inst] ? previous.uids[toA[inst] - 1] : this.nextUid++);
    this.stages.push(this.stageOf(b, uidOf, isTrueId, previous.era + Number(isRenumbered)));
  }

  /** Puts the optimizer's real output in the place of the last pass's module. Returns whether the two are identical. */
  endWith(output: Uint32Array): boolean {
    const last = this.stages.pop()!;
    const b = new IndexedModule(output);
    const { toA, identical } = new ModuleDiff(this.latest, b);
    const uidOf = (inst: number): number => (toA[inst] ? last.uids[toA[inst] - 1] : this.nextUid++);
    this.stages.push(this.stageOf(b, uidOf, undefined, last.era));
    return identical;
  }

  /** The input, and the module after each pass. One that a pass left as it was comes again as the same object. */
  *modules(): Generator<IdentifiedModule, void> {
    const numberings = this.numberings();
    const last = this.stages[this.length];
    let previous: IdentifiedModule | undefined;
    for (const [index, stage] of this.stages.entries()) {
      if (!previous) previous = identified(stage);
      else if (stage !== this.stages[index - 1]) {
        const { words } = previous.module;
        const leastBound = stage.era === this.stages[index - 1].era ? words[HeaderWord.Bound] : 0;
        let next: Snapshot = stage.isExact ? stage : renumbered(stage, numberings[stage.era], leastBound);
        // The output's bound comes with the last change, so that the passes after that have no step.
        if (last.isExact && haveSameBody(next, last)) next = last;
        const isUnchanged = haveSameBody(next, { words, uids: previous.uids });
        if (!isUnchanged || (stage.isExact && !areEqual(words, stage.words, 0))) previous = identified(next);
      }
      yield previous;
    }
  }

  private numberings(): Numbering[] {
    const stages = [...new Set(this.stages)];
    const inputBound = stages[0].words[HeaderWord.Bound];
    const eraCount = this.stages[this.length].era + 1;
    const numberings = Array.from({ length: eraCount }, (_, era) => new Numbering(era === 0 ? inputBound : 1));
    for (const stage of stages.sort((x, y) => Number(y.isExact) - Number(x.isExact)))
      numberings[stage.era].claim(stage);
    return numberings;
  }

  private stageOf(
    module: IndexedModule,
    uidOf: (inst: number) => number,
    isTrueId: Sighting['isTrueId'] | undefined,
    era: number,
  ): Stage {
    const uids = new Uint32Array(module.size);
    const trueIds = new Uint32Array(module.size);
    for (let inst = 1; inst <= module.size; inst++) {
      const id = module.id(inst);
      uids[inst - 1] = uidOf(inst);
      trueIds[inst - 1] = !isTrueId || isTrueId(id) ? id : 0;
    }
    return { words: module.words, uids, trueIds, era, isExact: !isTrueId };
  }
}

/** spirv-opt holds no such instructions. It makes them anew, with fresh ids, each time that it writes the module. */
function isScope(module: IndexedModule, inst: number): boolean {
  return isExtInst(module.op(inst)) && /^Debug(No)?Scope$/.test(module.operationName(inst) ?? '');
}

function identified({ words, uids }: Snapshot): IdentifiedModule {
  return { module: new IndexedModule(words), uids };
}

function renumbered({ words, uids }: Snapshot, numbering: Numbering, leastBound: number): Snapshot {
  const module = new IndexedModule(words);
  const ids = new Uint32Array(module.nodeLimit);
  for (let inst = 1; inst <= module.size; inst++) if (module.id(inst)) ids[inst] = numbering.idOf(uids[inst - 1]);
  // An id that nothing defines keeps its number, unless that would give it a definition.
  const defined = new Set(module.nodeLimit > module.size + 1 ? ids : []);
  for (let node = module.size + 1; node < module.nodeLimit; node++) {
    ids[node] = defined.has(module.id(node)) ? numbering.unusedId() : module.id(node);
  }
  const result = words.map((word, at) => (module.refs[at] > 0 ? ids[module.refs[at]] : word));
  result[HeaderWord.Bound] = ids.reduce((bound, id) => Math.max(bound, id + 1), leastBound);
  return { words: result, uids };
}

function haveSameBody(a: Snapshot, b: Snapshot): boolean {
  return areEqual(a.words, b.words, HEADER_WORDS) && areEqual(a.uids, b.uids, 0);
}

function areEqual(a: Uint32Array, b: Uint32Array, from: number): boolean {
  return a.length === b.length && a.every((word, at) => at < from || word === b[at]);
}
