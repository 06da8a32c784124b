import { append } from '../base/maps';
import { Entry, type PassJournal, type Rule } from '../ir/journal';
import { HeaderWord } from '../spirv/binary';
import { Op } from '../spirv/generated/enums';
import { isAnnotation } from './features';
import { longestIncreasingRun } from './increasing-run';
import type { IndexedModule } from './indexed-module';
import { JournalWriter } from './journal-writer';
import { Matching } from './matching';
import { OBSERVED } from './observed-rules';

/** A module whose instruction i has the identity `uids[i - 1]`. */
export interface IdentifiedModule {
  readonly module: IndexedModule;
  readonly uids: Uint32Array;
}

/** In `replacements`: the users of a removed value did not all go to the same one. */
const DISPUTED = -1;

type Run = Readonly<{ first: number; end: number; kind: keyof typeof OBSERVED.added; subject: number }>;

function wordsOf(module: IndexedModule, inst: number): Uint32Array {
  return module.words.subarray(module.start(inst), module.end(inst));
}

/** The runs of chosen instructions. A run ends with its block, unless its whole function is chosen. */
function runsOf(module: IndexedModule, isChosen: (inst: number) => boolean): Run[] {
  const runs: Run[] = [];
  for (let first = 1, end; first <= module.size; first = end) {
    end = first + 1;
    if (!isChosen(first)) continue;
    const func = module.functionOf(first);
    const isWhole = func > 0 && isChosen(func);
    const continues = (inst: number): boolean =>
      module.functionOf(inst) === func && (isWhole || module.op(inst) !== Op.Label);
    while (end <= module.size && isChosen(end) && continues(end)) end++;
    const local = module.op(first) === Op.Label ? 'block' : 'code';
    const kind = !func ? 'globals' : isWhole && first <= func ? 'function' : local;
    runs.push({ first, end, kind, subject: kind === 'function' ? func : first });
  }
  return runs;
}

/** Writes what is new first and what is gone last, so that few steps leave an id undefined. */
class EditScript {
  private readonly a: IndexedModule;
  private readonly b: IndexedModule;
  private readonly matching: Matching;
  private readonly writer: JournalWriter;
  /** By removed value of A, the value of B that its users have instead. */
  private readonly replacements = new Map<number, number>();
  /** By removed instruction of A, its removed names and decorations. */
  private readonly annotations = new Map<number, number[]>();
  private readonly isRemoved: Uint8Array;
  private readonly isRewritten: Uint8Array;
  /** A's words, with the operands that have been set so far. */
  private readonly current: Uint32Array;

  constructor(
    private readonly before: IdentifiedModule,
    private readonly after: IdentifiedModule,
  ) {
    this.a = before.module;
    this.b = after.module;
    this.current = this.a.words.slice();
    this.isRemoved = new Uint8Array(this.a.nodeLimit);
    this.isRewritten = new Uint8Array(this.a.nodeLimit);
    const largest = (uids: Uint32Array): number => uids.reduce((x, y) => Math.max(x, y), 0);
    const instByUid = new Int32Array(Math.max(largest(before.uids), largest(after.uids)) + 1);
    before.uids.forEach((uid, index) => (instByUid[uid] = index + 1));
    this.matching = new Matching(this.a, this.b);
    after.uids.forEach((uid, index) => {
      if (instByUid[uid]) this.matching.pair(instByUid[uid], index + 1);
    });
    this.writer = new JournalWriter(before.uids, instByUid.length);
  }

  write(): PassJournal {
    const changed = this.matching.paired.filter((inst) => !this.matching.isSame(inst, this.matching.toB[inst]));
    const uses = this.findReplacements(changed);
    this.findAnnotations();
    this.addAndMove();
    for (const [old, places] of uses) if (this.replacements.get(old) !== DISPUTED) this.replace(old, places);
    for (const inst of changed) {
      if (this.isUpToDate(inst)) continue;
      this.step(OBSERVED.rewritten, this.before, inst);
      this.rewrite(inst);
    }
    this.removeRest();
    this.renumber();
    return this.writer.finish();
  }

  /** Returns the users and word indices of each removed value that was exchanged for another. */
  private findReplacements(changed: readonly number[]): Map<number, [user: number, index: number][]> {
    const { a, b, replacements } = this;
    const { toB } = this.matching;
    const uses = new Map<number, [number, number][]>();
    for (const user of changed) {
      const start = a.start(user);
      const startB = b.start(toB[user]);
      if (a.words[start] !== b.words[startB] || isAnnotation(a.op(user))) continue;
      for (let index = 1; index < a.end(user) - start; index++) {
        const old = a.refs[start + index];
        const replacement = b.refs[startB + index];
        if (old <= 0 || old > a.size || toB[old] || replacement <= 0 || replacement > b.size) continue;
        if (a.op(old) === Op.Label) continue;
        replacements.set(old, (replacements.get(old) ?? replacement) === replacement ? replacement : DISPUTED);
        append(uses, old, [user, index]);
      }
    }
    return uses;
  }

  private findAnnotations(): void {
    const { a, annotations } = this;
    const { toB } = this.matching;
    for (let inst = 1; inst <= a.size; inst++) {
      if (toB[inst] || !isAnnotation(a.op(inst))) continue;
      const target = a.refs[a.start(inst) + 1];
      if (!(target > 0 && target <= a.size) || toB[target] || isAnnotation(a.op(target))) continue;
      append(annotations, target, inst);
      // It goes in the step of its target.
      this.isRemoved[inst] = 1;
    }
  }

  /** In B's order, so that whatever an instruction follows is already in its place. */
  private addAndMove(): void {
    const { b, writer } = this;
    const { toA } = this.matching;
    const uidOf = (inst: number): number => (inst ? this.after.uids[inst - 1] : 0);
    const stays = new Uint8Array(b.nodeLimit);
    for (const inst of longestIncreasingRun(toA)) stays[inst] = 1;
    const origins = new Map([...this.replacements].map(([old, inst]) => [inst, this.before.uids[old - 1]]));
    let placed = 1;
    const moveUpTo = (limit: number): void => {
      for (let first; (first = placed) < limit;) {
        placed++;
        if (stays[first]) continue;
        while (placed < limit && !stays[placed] && toA[placed] === toA[placed - 1] + 1) placed++;
        this.step(OBSERVED.moved, this.after, first, placed - first);
        writer.move(uidOf(first), uidOf(placed - 1), uidOf(first - 1));
      }
    };
    for (const { first, end, kind, subject } of runsOf(b, (inst) => !toA[inst])) {
      moveUpTo(first);
      this.step(OBSERVED.added[kind], this.after, subject, end - first);
      for (placed = first; placed < end; placed++) {
        writer.insert(uidOf(placed), uidOf(placed - 1), origins.get(placed) ?? 0, wordsOf(b, placed));
      }
    }
    moveUpTo(b.size + 1);
  }

  private replace(old: number, places: readonly (readonly [number, number])[]): void {
    const { a, b, before, writer } = this;
    const replacement = this.replacements.get(old)!;
    const uid = this.after.uids[replacement - 1];
    this.step(OBSERVED.replaced, before, old, uid);
    writer.record(Entry.Replaced, before.uids[old - 1], uid);
    for (const [user, index] of places) {
      writer.record(Entry.SetWord, before.uids[user - 1], index, a.id(old), b.id(replacement));
      this.current[a.start(user) + index] = b.id(replacement);
    }
    this.remove(old);
  }

  private removeRest(): void {
    const isChosen = (inst: number): boolean => !this.matching.toB[inst] && !this.isRemoved[inst];
    // From the end, since users mostly follow what they use.
    for (const { first, end, kind, subject } of runsOf(this.a, isChosen).reverse()) {
      this.step(OBSERVED.removed[kind], this.before, subject, end - first);
      for (let inst = first; inst < end; inst++) this.remove(inst);
    }
  }

  private remove(inst: number): void {
    for (const each of [...(this.annotations.get(inst) ?? []), inst]) {
      this.writer.remove(this.before.uids[each - 1], wordsOf(this.a, each));
    }
    this.isRemoved[inst] = 1;
  }

  private renumber(): void {
    const { a, b, writer } = this;
    const stale = this.matching.paired.filter((inst) => !this.isUpToDate(inst));
    const header = [HeaderWord.Version, HeaderWord.Generator, HeaderWord.Schema].filter(
      (index) => a.words[index] !== b.words[index],
    );
    const bound = b.words[HeaderWord.Bound];
    const needsStep = stale.length + header.length > 0 || (writer.stepCount === 0 && this.bound !== bound);
    if (needsStep) this.step(OBSERVED.renumbered, this.after, this.matching.toB[stale.at(0) ?? 0] || 1);
    for (const inst of stale) this.rewrite(inst);
    for (const index of header) writer.record(Entry.SetWord, 0, index, a.words[index], b.words[index]);
    this.setBound(bound);
  }

  private get bound(): number {
    return this.current[HeaderWord.Bound];
  }

  private setBound(bound: number): void {
    if (bound !== this.bound) this.writer.record(Entry.Bound, this.bound, bound);
    this.current[HeaderWord.Bound] = bound;
  }

  /** The first step raises the bound, so that the module can be read after each. */
  private step(rule: Rule, { module, uids }: IdentifiedModule, subject: number, second = 0): void {
    this.writer.step(rule, module.id(module.functionOf(subject)), uids[subject - 1], second);
    this.setBound(Math.max(this.bound, this.b.words[HeaderWord.Bound]));
  }

  private isUpToDate(inst: number): boolean {
    const { a, b, current } = this;
    if (this.isRewritten[inst]) return true;
    const shift = b.start(this.matching.toB[inst]) - a.start(inst);
    for (let at = a.start(inst), end = a.end(inst); at < end; at++)
      if (current[at] !== b.words[at + shift]) return false;
    return true;
  }

  private rewrite(inst: number): void {
    const old = this.current.subarray(this.a.start(inst), this.a.end(inst));
    this.writer.rewrite(this.before.uids[inst - 1], old, wordsOf(this.b, this.matching.toB[inst]));
    this.isRewritten[inst] = 1;
  }
}

/** The journal that takes one module to another word for word, where equal uids are the same instruction. */
export function editsBetween(before: IdentifiedModule, after: IdentifiedModule): PassJournal {
  return new EditScript(before, after).write();
}
