// What `same` needs besides agreement: that the runs which agreed have looked at the code.
import { SourceMap } from '../../../analysis/source/source-map';
import { describeInstruction, type Coverage } from '../../../exec';
import { nameOf } from '../../../ir/decorations';
import type { Block, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Op } from '../../../spirv/generated/enums';
import { isMerge, isTerminator } from '../../../spirv/opcodes';
import { describeGap, type Gap } from '../verdict/gap';
import type { Outcome } from '../verdict/verdict';
import type { Changes } from './changes';

const REQUIRED_PERCENT = 90;

/** In a verdict, and in its reason. */
const [MAX_LISTED, MAX_NAMED] = [100, 3];

const ORDINALS = ['first', 'second'];

/** What ran in one module, for one entry point or for several, which may share functions. */
export class Reach {
  /** In runs that agreed on an output or effect, or on having none. */
  readonly covered = new Set<Block>();
  /** Only in the former. */
  readonly effective = new Set<Block>();

  constructor(
    readonly ir: Module,
    readonly blocks = new Set<Block>(),
  ) {}

  get coverage(): Coverage {
    return { covered: this.covered.size, blocks: this.blocks.size };
  }

  get isEnough(): boolean {
    return 100 * this.covered.size >= REQUIRED_PERCENT * this.blocks.size;
  }

  record(blocks: Iterable<Block>, hasEffect: boolean): void {
    for (const block of blocks) {
      if (this.blocks.has(block)) this.covered.add(block);
      if (hasEffect) this.effective.add(block);
    }
  }

  add({ blocks, covered, effective }: Reach): void {
    for (const block of blocks) this.blocks.add(block);
    this.record(covered, false);
    this.record(effective, true);
  }

  /** A run without an effect speaks for the way that it took, but not for what it computed. */
  lacks(inst: Inst): boolean {
    const [block, op] = [this.ir.blockOf(inst), this.ir.op(inst)];
    const isFlow = op === Op.Label || isMerge(op) || isTerminator(op);
    return this.blocks.has(block) && !(isFlow ? this.covered : this.effective).has(block);
  }
}

const DOUBTS = {
  masked: 'the modules compute different values, which no input carried to an output, for',
  tie: 'the modules differ for equal operands, which no input that gave evidence had, at',
  unproven: 'a change made no difference on these inputs, but nothing shows that it never does, at',
};

/** An instruction of the first module, at which the runs could not tell the two apart. */
export type Doubt = readonly [Inst, keyof typeof DOUBTS];

/** Undefined if the evidence is enough for `same`. */
export function shortfallOf(
  reaches: readonly Reach[],
  changes: Changes | undefined,
  doubts: readonly Doubt[],
): Outcome | undefined {
  const findings: { lead: string; gaps: Gap[]; count: number }[] = [];
  for (const [side, reach] of reaches.entries()) {
    const { ir, blocks, covered } = reach;
    let sources: SourceMap | undefined;
    const find = (kind: Gap['kind'], insts: readonly Inst[], lead: string): void => {
      const gaps = insts.slice(0, MAX_LISTED).map((inst): Gap => {
        const [func, place] = [ir.functionOf(inst), (sources ??= new SourceMap(ir)).placeNear(inst)];
        return {
          kind,
          module: side === 0 ? 'a' : 'b',
          function: nameOf(ir, func) || `%${func}`,
          block: ir.blockOf(inst),
          ...(ir.op(inst) !== Op.Label && { instruction: describeInstruction(ir, inst).replace(/ in block .*/, '') }),
          ...(place && { source: { file: sources.files.all[place.file].name, line: place.line } }),
        };
      });
      if (gaps.length > 0) findings.push({ lead, gaps, count: insts.length });
    };
    const module = `the ${ORDINALS[side]} module`;
    if (!reach.isEnough)
      find(
        'block',
        [...blocks].filter((block) => !covered.has(block)).map((block) => ir.def(block)),
        `only ${covered.size} of the ${blocks.size} blocks of ${module} ran, and ${REQUIRED_PERCENT}% must; no input that gave evidence reached`,
      );
    const unrun = [...(changes?.sides[side].required ?? [])].filter((inst) => reach.lacks(inst));
    find('change', unrun, `no input that gave evidence reached what differs in ${module}:`);
    if (side > 0) continue;
    for (const kind of ['masked', 'tie', 'unproven'] as const) {
      const insts = new Set(doubts.flatMap(([inst, own]) => (own === kind ? inst : [])));
      const reached = [...insts].filter((inst) => kind === 'masked' || !reach.lacks(inst));
      find(kind, reached, DOUBTS[kind]);
    }
  }
  if (findings.length === 0) return undefined;
  const [{ lead, gaps, count }] = findings;
  const rest = count > MAX_NAMED ? ` and ${count - MAX_NAMED} more` : '';
  const reason = `${lead} ${gaps.slice(0, MAX_NAMED).map(describeGap).join(', ')}${rest}`;
  return { verdict: 'inconclusive', reason, gaps: findings.flatMap((finding) => finding.gaps) };
}
