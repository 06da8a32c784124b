import { lastAtMost } from '../base/columns';
import { mixHash } from '../base/hash';
import { append } from '../base/maps';
import type { Id, Inst } from '../ir/handles';
import { Op } from '../spirv/generated/enums';
import type { Matcher } from './matcher';

export type Path = readonly number[];

/** Walking this far is cheaper than building an index. */
const SHORT_WALK = 16;
/** Bounds the work in a chain that forks again and again. */
const MAX_HOPS = 48;
/** Far from every index, since a hash that equals the next index mixes to zero. */
const EMPTY_PATH_HASH = 0x2545f491;

/** A run of inserts, each into the result of the one before. The maps give ascending positions by a path's hash. */
interface Chain {
  readonly base: Id;
  readonly inserts: Inst[];
  readonly exactlyAt: Map<number, number[]>;
  readonly inside: Map<number, number[]>;
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((index, i) => index === path[i]);
}

/** The greatest of ascending positions that is below `limit`, or -1. */
function lastBelow(positions: readonly number[] | undefined, limit: number): number {
  return positions && positions[0] < limit ? positions[lastAtMost(positions, limit - 1)] : -1;
}

/** Lets many extracts pass over a long chain of inserts without each of them walking it. */
export class InsertChains {
  private readonly places = new Map<Inst, readonly [chain: Chain, position: number]>();

  constructor(private readonly m: Matcher) {}

  /** An earlier composite that holds the same at `path`, found by passing over inserts to other places. */
  skipUnrelated(composite: Id, path: Path): Id {
    const { ir } = this.m;
    let earlier = composite;
    for (let hops = 0; hops < MAX_HOPS; hops++) {
      const insert = ir.def(earlier);
      if (!this.isInsert(insert)) return earlier;
      const written = ir.args(insert, 2);
      if (startsWith(path, written) || startsWith(written, path)) return earlier;
      earlier = hops < SHORT_WALK ? ir.arg(insert, 1) : this.leap(insert, path);
    }
    return composite;
  }

  private isInsert(inst: Inst): boolean {
    return this.m.ir.op(inst) === Op.CompositeInsert && this.m.isTransparent(inst);
  }

  /** Goes from an unrelated insert to the nearest before it in its chain that may be related, or to the chain's base. */
  private leap(insert: Inst, path: Path): Id {
    const { ir } = this.m;
    const [chain, position] = this.placeOf(insert);
    let nearest = -1;
    let hash = EMPTY_PATH_HASH;
    for (const index of path) {
      hash = mixHash(hash, index);
      nearest = Math.max(nearest, lastBelow(chain.exactlyAt.get(hash), position));
    }
    nearest = Math.max(nearest, lastBelow(chain.inside.get(hash), position));
    // Rewrites keep the value of each result, so the index stays true of the results that still exist.
    if (nearest >= 0) return ir.isAttached(chain.inserts[nearest]) ? ir.id(chain.inserts[nearest]) : ir.arg(insert, 1);
    return ir.def(chain.base) ? chain.base : ir.arg(insert, 1);
  }

  private placeOf(insert: Inst): readonly [chain: Chain, position: number] {
    const { ir } = this.m;
    const unplaced: Inst[] = [];
    let top = insert;
    for (; this.isInsert(top) && !this.places.has(top); top = ir.def(ir.arg(top, 1))) unplaced.push(top);
    if (unplaced.length > 0) {
      let chain = this.places.get(top)?.[0];
      if (chain?.inserts.at(-1) !== top) {
        chain = { base: ir.id(top), inserts: [], exactlyAt: new Map(), inside: new Map() };
      }
      for (const next of unplaced.reverse()) this.extend(chain, next);
    }
    return this.places.get(insert)!;
  }

  private extend(chain: Chain, insert: Inst): void {
    const position = chain.inserts.push(insert) - 1;
    this.places.set(insert, [chain, position]);
    let hash = EMPTY_PATH_HASH;
    this.m.ir.args(insert, 2).forEach((index, depth, path) => {
      hash = mixHash(hash, index);
      append(depth === path.length - 1 ? chain.exactlyAt : chain.inside, hash, position);
    });
  }
}
