import type { Inst } from '../ir/handles';
import type { Snapshot } from '../ir/snapshot';
import { Comparison } from './comparison';
import { ownUid, sessionUid, type MatchedModules, type Sides } from './matched-modules';
import type { Overview } from './models';
import { functionsOf, overviewOf } from './overview';
import { Stage } from './stage';

/** An instruction that has moved answers to two uids: that of its counterpart, and that of the place it left. */
class StageOfA extends Stage {
  private readonly byOwnUid = new Map<number, Inst>();

  /** `sessionUids` are those that A's own session has. */
  constructor(matched: Snapshot, sessionUids: Uint32Array) {
    super(matched);
    sessionUids.forEach((uid, index) => this.byOwnUid.set(ownUid(uid), matched.uids[index] as Inst));
  }

  override inst(uid: number): Inst {
    return this.byOwnUid.get(uid) ?? super.inst(uid);
  }
}

/** The modules of two sessions as one comparison, from A before to B after, so that the views of a session serve. */
export class Pair extends Comparison {
  private readonly uidsOfA: Uint32Array;

  constructor({ a, b, alignment, origins }: MatchedModules, originalA: Snapshot) {
    const before = new StageOfA(a, originalA.uids);
    super(before, new Stage(b, before.names), alignment, origins);
    this.uidsOfA = originalA.uids;
  }

  get byteSize(): number {
    return this.before.byteSize + this.after.byteSize;
  }

  overview(): Overview {
    const overview = overviewOf(this);
    const onlyA = functionsOf(this.beforeAlone)
      .filter(({ uid }) => !this.after.definedFunction(uid))
      .map((func) => ({ ...func, row: this.rowOf(func.uid), isChanged: true, onlyIn: 'A' as const }));
    const ofB = overview.functions.map((func) =>
      this.before.definedFunction(func.uid) ? func : { ...func, onlyIn: 'B' as const },
    );
    return { ...overview, functions: [...ofB, ...onlyA] };
  }

  /** What each session calls an instruction; 0 where the module does not hold it. */
  sessionUids(uid: number): Sides<number> {
    const inA = this.before.inst(uid);
    const shared = inA || uid;
    return {
      a: inA && this.uidsOfA[this.before.order.placeOf(inA) - 1],
      b: this.after.inst(shared) ? sessionUid(shared) : 0,
    };
  }
}
