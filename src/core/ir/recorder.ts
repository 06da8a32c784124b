import { grown } from '../base/columns';
import type { Inst } from './handles';
import { Entry, type PassJournal, type Remark, type Rule, type RuleArguments } from './journal';
import type { Module } from './module';

/** Writes down the editor's edits, one journal per pass. */
export class Recorder {
  private entries = new Uint32Array(1024);
  private length = 0;
  private rules = new Map<Rule, number>();
  private remarks: Remark[] = [];

  constructor(private readonly ir: Module) {}

  step(rule: Rule, args: RuleArguments): void {
    this.push(Entry.Step, this.indexOf(rule), this.ir.functionOf(args[0] as Inst));
    this.push(...args);
  }

  remark(rule: Rule, args: RuleArguments): void {
    this.remarks.push({ rule: this.indexOf(rule), args });
  }

  inserted(inst: Inst, origin: Inst): void {
    this.push(Entry.Insert, inst, this.ir.previous(inst), origin);
    this.pushWords(inst);
  }

  removing(inst: Inst): void {
    this.push(Entry.Remove, inst, this.ir.previous(inst));
    this.pushWords(inst);
  }

  /** Must be followed by `rewritten`. */
  rewriting(inst: Inst): void {
    this.push(Entry.Rewrite, inst);
    this.pushWords(inst);
  }

  rewritten(inst: Inst): void {
    this.pushWords(inst);
  }

  wordSet(inst: Inst, index: number, before: number, after: number): void {
    this.push(Entry.SetWord, inst, index, before, after);
  }

  moved(first: Inst, last: Inst, oldAfter: Inst): void {
    this.push(Entry.Move, first, last, oldAfter, this.ir.previous(first));
  }

  boundSet(before: number, after: number): void {
    this.push(Entry.Bound, before, after);
  }

  replaced(old: Inst, replacement: Inst): void {
    this.push(Entry.Replaced, old, replacement);
  }

  /** Hands over what was recorded since the last call. */
  finishPass(): PassJournal {
    const journal = {
      rules: [...this.rules.keys()],
      entries: this.entries.slice(0, this.length),
      remarks: this.remarks,
    };
    this.length = 0;
    this.rules = new Map();
    this.remarks = [];
    return journal;
  }

  private indexOf(rule: Rule): number {
    let index = this.rules.get(rule);
    if (index === undefined) this.rules.set(rule, (index = this.rules.size));
    return index;
  }

  private push(...words: number[]): void {
    this.reserve(words.length);
    for (let i = 0; i < words.length; i++) this.entries[this.length++] = words[i];
  }

  private pushWords(inst: Inst): void {
    this.reserve(this.ir.wordCount(inst));
    this.length = this.ir.encode(inst, this.entries, this.length);
  }

  private reserve(count: number): void {
    if (this.length + count > this.entries.length) this.entries = grown(this.entries, (this.length + count) * 2);
  }
}
