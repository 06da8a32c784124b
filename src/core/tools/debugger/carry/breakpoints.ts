import { formatPlace } from '../../../analysis/source/named-places';
import type { SourcePlace } from '../../../analysis/source/source-files';
import { SourceMap } from '../../../analysis/source/source-map';
import { ModuleDiff } from '../../../diff/diff';
import { IndexedModule } from '../../../diff/indexed-module';
import { describeInstruction } from '../../../exec';
import type { Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { canStopOn } from '../moves';
import { lineFollower } from './lines';

/** Instructions go by their places in the two modules, from 1. */
export interface OldBreakpoints {
  readonly lines: readonly SourcePlace[];
  readonly insts: readonly Inst[];
  /** For each breakpoint on an instruction that a pass made: what that came from, or NO_INST. */
  readonly ancestors: readonly Inst[];
}

export interface CarriedBreakpoints {
  readonly lines: readonly SourcePlace[];
  readonly insts: readonly Inst[];
  readonly notes: readonly string[];
}

/** Takes the breakpoints of a module over to one that was compiled from an edit of its source. */
export function carryBreakpoints(before: Module, after: Module, old: OldBreakpoints): CarriedBreakpoints {
  const [oldSource, newSource] = [new SourceMap(before), new SourceMap(after)];
  const follow = lineFollower(oldSource.files.all, newSource.files.all);
  const lines = new Map<string, SourcePlace>();
  const insts: Inst[] = [];
  const notes: string[] = [];
  const nameOf = ({ files }: SourceMap, { file, line }: SourcePlace): string =>
    formatPlace({ file: files.all.at(file)?.name ?? '', line });
  const keepLine = (place: SourcePlace | undefined): SourcePlace | undefined => {
    const found = place && follow(place);
    if (!found || !canStopOn(after, newSource, found)) return undefined;
    lines.set(`${found.file} ${found.line}`, found);
    return found;
  };
  const fallBackToLine = (subject: string, inst: Inst): void => {
    const found = keepLine(oldSource.placeOf(inst));
    const fate = found ? `is now on its line, ${nameOf(newSource, found)}` : 'was cleared: the instruction is gone';
    notes.push(`The breakpoint on ${subject} ${fate}.`);
  };

  for (const place of old.lines) {
    if (keepLine(place)) continue;
    const text = oldSource.files.all
      .at(place.file)
      ?.lines?.at(place.line - 1)
      ?.trim();
    const why = follow(place) ? 'has no code now' : 'is gone';
    notes.push(
      `The breakpoint at ${nameOf(oldSource, place)} was cleared: its line ${why}${text ? ` (${text})` : ''}.`,
    );
  }
  let diff: ModuleDiff | undefined;
  for (const inst of old.insts) {
    diff ??= new ModuleDiff(new IndexedModule(before.toWords()), new IndexedModule(after.toWords()));
    const twin = diff.toB[inst] as Inst;
    if (twin && after.op(twin) === before.op(inst)) insts.push(twin);
    else fallBackToLine(describeInstruction(before, inst), inst);
  }
  for (const inst of old.ancestors)
    fallBackToLine(`what a pass made${inst ? ` from ${describeInstruction(before, inst)}` : ''}`, inst);
  return { lines: [...lines.values()], insts, notes };
}
