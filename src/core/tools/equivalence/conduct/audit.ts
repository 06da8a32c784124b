// What the second module may not do even where it gives the same outputs here, because a device could then give others.
import type { Machine, Shader } from '../../../exec';
import type { Block } from '../../../ir/handles';
import { sideAt } from '../verdict/verdict';
import { falseClaimOf, hasClaims } from './claims';
import { breach, Inquiry, type Breach } from './inquiry';
import { hasFloatRules, lostPrecisionOf } from './precision';
import { needsQuad, newDivergenceOf } from './quads';
import { sharingBreachOf } from './sharing';

/** Some checks take runs of their own. They follow the first so many inputs that reach each block. */
const [CLOSE_LOOKS, QUADS] = [9, 4];

function newHazardOf(a: Machine, b: Machine): Breach | undefined {
  const finding =
    (b.droppedWrites > a.droppedWrites ? b.findingOf('out-of-range-write') : undefined) ??
    (a.findingOf('divergent-barrier') ? undefined : b.findingOf('divergent-barrier'));
  if (!finding) return undefined;
  const sides = [
    sideAt(a, a.droppedWrites > 0 ? 'does less of it' : 'does nothing of the kind'),
    sideAt(b, finding.message, finding.inst),
  ] as const;
  return breach('hazard', 'what the run does that is undefined', sides, a, finding.invocation);
}

/** Follows all runs of one pair of entry points. */
export class Audit {
  readonly inquiry = new Inquiry();
  private readonly visits = new Map<Block, number>();
  private readonly hasFloatRules: boolean;
  /** The blocks of the second module that need a whole quad. None has parted in the first block. */
  private readonly quadBlocks: ReadonlySet<Block>;

  constructor(
    readonly first: Shader,
    readonly second: Shader,
  ) {
    this.hasFloatRules = hasFloatRules(first, second);
    const { ir, blocks, entry } = second;
    this.quadBlocks = new Set(
      blocks.filter(
        (block) => block !== ir.entryBlock(entry.func) && ir.body(block).some((inst) => needsQuad(ir, inst)),
      ),
    );
  }

  /** Both runs have finished, and kept their conduct. */
  breachOf(a: Machine, b: Machine): Breach | undefined {
    const { inquiry, second, visits, quadBlocks } = this;
    for (const block of b.covered) visits.set(block, (visits.get(block) ?? 0) + 1);
    const seldom = (times: number): Block[] => [...b.covered].filter((block) => visits.get(block)! <= times);
    const wantsLook = this.hasFloatRules || hasClaims(second) || quadBlocks.size > 0;
    // A block that is reached for the first time is a subject of its own, so that it is not passed over in silence.
    const isNew = wantsLook && seldom(CLOSE_LOOKS).length > 0 && inquiry.mayTry(seldom(1).at(0) ?? 'look', Infinity);
    const wantsQuad = (): boolean =>
      quadBlocks.size > 0 && (inquiry.mayTry('quad', 1) || seldom(QUADS).some((block) => quadBlocks.has(block)));
    return (
      sharingBreachOf(a, b, inquiry) ??
      newHazardOf(a, b) ??
      (isNew && this.hasFloatRules ? lostPrecisionOf(a, b, inquiry) : undefined) ??
      (isNew && hasClaims(second) ? falseClaimOf(a, b, inquiry) : undefined) ??
      (isNew && wantsQuad() ? newDivergenceOf(a, b, inquiry) : undefined)
    );
  }
}
