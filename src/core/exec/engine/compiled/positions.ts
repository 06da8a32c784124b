import type { Cfg } from '../../../analysis/cfg';
import type { Block } from '../../../ir/handles';
import { Op } from '../../../spirv/generated/enums';
import type { Program } from '../../interpreter/state/program';
import type { Step } from '../../interpreter/state/site';
import type { Shader } from '../../shader/shader';
import { inFrame, type Atom } from './code/code';

/**
 * Writes the code by which a lane keeps the position that the interpreter's scheduler would give it: for each call, two
 * numbers for each loop that it is in, and two for its instruction. A loop in which no lane waits is left out.
 */
export class Positions {
  /** For each block, how many loops that count lie around it. A header is inside its own. */
  private readonly nesting = new Map<Block, number>();
  private readonly headers = new Set<Block>();

  /** `depth` is the length of the caller's part, and `address` that of the whole length, which the numbers follow. */
  constructor(
    private readonly program: Program,
    cfg: Cfg,
    mayWait: (step: Step) => boolean,
    private readonly address: number,
    private readonly depth: Atom,
  ) {
    const order = cfg.structuredOrder;
    const waitsBefore = [0];
    for (const node of order)
      waitsBefore.push(
        waitsBefore.at(-1)! + Number(cfg.isReachable(node) && program.stepsOf(cfg.block(node)).some(mayWait)),
      );
    const ends: number[] = [];
    order.forEach((node, rank) => {
      while (ends.length > 0 && ends.at(-1)! <= rank) ends.pop();
      const end = cfg.continueTarget[node] < 0 ? rank : program.rankOf(cfg.block(cfg.merge[node]));
      if (waitsBefore[end] > waitsBefore[rank]) {
        ends.push(end);
        this.headers.add(cfg.block(node));
      }
      this.nesting.set(cfg.block(node), ends.length);
    });
  }

  static mostWordsIn({ ir, blocks, functions }: Shader): number {
    return 1 + 2 * (functions.length + blocks.filter((block) => ir.op(ir.mergeInst(block)) === Op.LoopMerge).length);
  }

  /** For an edge. */
  along(from: Block, to: Block): string {
    if (!this.headers.has(to)) return '';
    const [start, rank] = [2 * (this.nesting.get(to)! - 1), this.program.rankOf(to)];
    return this.program.rankOf(from) >= rank ? `${this.word(start + 1)}++;` : this.pair(start, rank, 0);
  }

  /** Before a wait. */
  at(block: Block, step: number): string {
    return this.calling(block, step, `I[${inFrame(this.address)}]`);
  }

  /** Before a call. `length` takes the length of the position so far. */
  calling(block: Block, step: number, length: string): string {
    const start = 2 * this.nesting.get(block)!;
    return `${this.pair(start, this.program.rankOf(block), step)}${length}=${this.depth}+${start + 2};`;
  }

  private pair(start: number, first: number, second: number): string {
    return `${this.word(start)}=${first};${this.word(start + 1)}=${second};`;
  }

  private word(index: number): string {
    return `I[${inFrame(this.address + 1 + index)}+${this.depth}]`;
  }
}
