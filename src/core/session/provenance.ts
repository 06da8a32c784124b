import { Entry } from '../ir/journal';
import type { PassSteps } from './pass-steps';
import type { Replay } from '../ir/replay';

/** `replaced` means that its uses went elsewhere while it stayed; `copied`, that others were made from it. */
export type EventKind = 'created' | 'changed' | 'renumbered' | 'moved' | 'copied' | 'replaced' | 'removed';

/** All that one step did to one instruction. */
export interface LifeEvent {
  readonly pass: number;
  readonly step: number;
  readonly kind: EventKind;
  /** The instruction whose life is told, or one that it descends from. */
  readonly uid: number;
  /** That instruction as the step left it, or as the step found it if it removed it. */
  readonly words: Uint32Array;
  /** What it was created from, what took its uses, or all that this pass made from it. */
  readonly others: readonly number[];
}

export interface Life {
  /** The instruction of the input that it is, or descends from. */
  readonly root: { readonly uid: number; readonly words: Uint32Array } | undefined;
  /** In order: what happened to its ancestors before the next was made from them, and then to itself. */
  readonly events: readonly LifeEvent[];
}

/** When a step does several things to an instruction, the one that comes later here names the event. */
const WEIGHTS: readonly EventKind[] = ['moved', 'changed', 'renumbered', 'replaced', 'created', 'removed'];

const KINDS: Readonly<Partial<Record<Entry, EventKind>>> = {
  [Entry.Insert]: 'created',
  [Entry.Remove]: 'removed',
  [Entry.Rewrite]: 'changed',
  [Entry.SetWord]: 'changed',
  [Entry.Move]: 'moved',
  [Entry.Replaced]: 'replaced',
};

/** Where instructions came from and what became of them, over a whole session. */
export class Provenance {
  /** Pass N is `passes[N - 1]`. */
  constructor(
    private readonly input: Replay,
    readonly passes: readonly PassSteps[],
  ) {}

  get byteSize(): number {
    return this.passes.reduce((sum, { byteSize }) => sum + byteSize, this.input.byteSize);
  }

  /** An instruction, then what it was made from, and so on back to the input. */
  lineageOf(uid: number): number[] {
    const lineage = new Set([uid]);
    for (const member of lineage) lineage.add(this.originOf(member) || member);
    return [...lineage];
  }

  /** Undefined for a uid that the session never had. */
  lifeOf(uid: number): Life | undefined {
    const lineage = this.lineageOf(uid);
    const own = this.eventsOf(uid);
    if (own.length === 0 && !this.input.find(uid)) return undefined;
    const generations = [own];
    let [birth] = own;
    for (const ancestor of lineage.slice(1)) {
      const isEarlier = ({ kind, pass, step }: LifeEvent): boolean =>
        kind === 'created' || (kind !== 'copied' && (pass - birth.pass || step - birth.step) < 0);
      const earlier = this.eventsOf(ancestor).filter(isEarlier);
      generations.push(earlier);
      birth = earlier.at(0) ?? birth;
    }
    const events = generations.reverse().flat();
    const root = lineage.at(-1)!;
    const words = this.input.find(root);
    return { root: words && { uid: root, words }, events };
  }

  /** An instruction as a step finds it. Without a step, as the pass leaves it. */
  wordsAt(uid: number, pass: number, step = Infinity): Uint32Array | undefined {
    return this.passes
      .slice(0, pass)
      .reduce(
        (words, steps, index) => steps.wordsBefore(index + 1 < pass ? Infinity : step, uid, words),
        this.input.find(uid),
      );
  }

  private originOf(uid: number): number {
    for (const steps of this.input.find(uid) ? [] : this.passes) {
      const birth = steps.recordsNaming(uid).find((at) => steps.kind(at) === Entry.Insert && steps.target(at) === uid);
      if (birth !== undefined) return steps.entries[birth + 3];
    }
    return 0;
  }

  private eventsOf(uid: number): LifeEvent[] {
    const events: LifeEvent[] = [];
    let words = this.input.find(uid);
    for (const [index, steps] of this.passes.entries()) {
      const pass = index + 1;
      const copies: number[] = [];
      let latest = -1;
      for (const record of steps.recordsNaming(uid)) {
        const entry = steps.kind(record);
        const kind = entry === Entry.Rewrite && steps.renumbers ? 'renumbered' : KINDS[entry];
        const isTarget = kind !== undefined && steps.target(record) === uid;
        if (isTarget) words = steps.wordsAfter(record, words);
        if (!words) continue;
        const step = steps.stepOf(record);
        if (isTarget) {
          const other = entry === Entry.Insert ? record + 3 : entry === Entry.Replaced ? record + 2 : undefined;
          const others = other !== undefined && steps.entries[other] ? [steps.entries[other]] : [];
          const event = { pass, step, kind, uid, words, others };
          // What one step both makes and removes still has a beginning and an end.
          const isSameEvent =
            latest >= 0 && events[latest].step === step && !(kind === 'removed' && events[latest].kind === 'created');
          if (isSameEvent) events[latest] = merged(events[latest], event);
          else latest = events.push(event) - 1;
        } else if (entry === Entry.Insert && copies.push(steps.target(record)) === 1) {
          events.push({ pass, step, kind: 'copied', uid, words, others: copies });
        }
      }
    }
    return events;
  }
}

function merged(earlier: LifeEvent, later: LifeEvent): LifeEvent {
  if (WEIGHTS.indexOf(later.kind) < WEIGHTS.indexOf(earlier.kind)) return { ...earlier, words: later.words };
  return { ...later, others: earlier.kind === 'replaced' ? earlier.others : later.others };
}
