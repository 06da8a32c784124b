import { programOf } from '../../exec/interpreter/specialize';
import { groupSizeOf } from '../../exec/interpreter/state/launch';
import { InputSource } from '../../exec/resources/source';
import { Catalog, fullNameOf, stageOf } from '../../exec/shader/catalog';
import { Shader } from '../../exec/shader/shader';
import type { EntryPoint } from '../../ir/entry-points';
import type { Block } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Campaign, type CampaignOptions } from './campaign';
import { lostConformanceOf } from './declared/conformance';
import { declaredDifferenceOf, extraEntryOf } from './declared/declarations';
import type { InvariantOutputs } from './declared/invariance';
import { changesBetween } from './evidence/changes';
import { Reach, shortfallOf, type Doubt } from './evidence/gate';
import { interfaceDifference, side, type Difference, type Outcome, type Verdict } from './verdict/verdict';

export interface CompareOptions extends CampaignOptions {
  /** Only this entry point of the first module. By default all are compared. */
  readonly entry?: string;
  /** Hears at the end which blocks of each module gave no evidence. */
  readonly onMissed?: (blocks: readonly (readonly Block[])[]) => void;
}

/** A module's only entry point may have been renamed. */
export function twinOf(entry: EntryPoint, a: Catalog, b: Catalog): EntryPoint | undefined {
  const twin = a.entries.length === 1 && b.entries.length === 1 ? b.entries[0] : b.named(fullNameOf(entry));
  return twin?.model === entry.model ? twin : undefined;
}

/** Whether `b` does what `a` does, as far as running both on generated inputs can show. Both must be valid. */
export function compareBehaviour(a: Module, b: Module, options: CompareOptions = {}): Verdict {
  return compare(a, b, options, true);
}

/** For seeking a difference, and not for clearing a module: its `same` says only that the runs agreed. */
export function compareRuns(a: Module, b: Module, options: CompareOptions = {}): Verdict {
  return compare(a, b, options, false);
}

function compare(a: Module, b: Module, options: CompareOptions, needsEvidence: boolean): Verdict {
  const [ofA, ofB] = [new Catalog(a), new Catalog(b)];
  const entries = options.entry === undefined ? ofA.entries : [ofA.find(options.entry)];
  const reaches = [new Reach(a), new Reach(b)];
  const changes = needsEvidence ? changesBetween(a, b) : undefined;
  const doubts: Doubt[] = [];
  const invariants: InvariantOutputs = new Map();
  const cutShort: string[] = [];
  const counts = { inputs: 0, tried: 0 };

  /** Undefined if it does nothing in either module. */
  const compareEntry = (entry: EntryPoint, index: number): Outcome | undefined => {
    const [name, twin] = [ofA.nameOf(entry), twinOf(entry, ofA, ofB)];
    const differs = (difference: Difference): Outcome => ({ verdict: 'differs', input: { entry: name }, difference });
    if (!twin)
      return differs(interfaceDifference(`the entry point ${entry.name}`, side(stageOf(entry)), side('missing')));
    const [first, second] = [new Shader(a, name, ofA), new Shader(b, ofB.nameOf(twin), ofB)];
    const extra = index === 0 && options.entry === undefined ? extraEntryOf(ofA, ofB) : undefined;
    const difference = extra ?? declaredDifferenceOf(first, second, invariants, cutShort);
    if (difference) return differs(difference);
    if (!first.hasEffects && !second.hasEffects) return undefined;
    const size = groupSizeOf(programOf(first, new InputSource({ resources: options.resources })));
    const input = ofA.find(options.input?.entry ?? name).inst === entry.inst ? options.input : undefined;
    const offered = options.offered?.filter((each) => each.entry === name);
    const onProgress = (share: number): void => options.onProgress?.((index + share) / entries.length);
    const campaign = new Campaign(first, second, size, changes, { ...options, input, offered, onProgress });
    const outcome = campaign.run();
    counts.inputs += campaign.agreed;
    counts.tried += campaign.tried;
    reaches.forEach((reach, i) => reach.add(campaign.reaches[i]));
    doubts.push(...campaign.doubts);
    return outcome.verdict === 'inconclusive' && entries.length > 1
      ? { ...outcome, reason: `${name}: ${outcome.reason}` }
      : outcome;
  };

  let overall: Outcome | undefined;
  for (const [index, entry] of entries.entries()) {
    const outcome = compareEntry(entry, index);
    if (outcome && (overall?.verdict !== 'inconclusive' || outcome.verdict === 'differs')) overall = outcome;
    if (overall?.verdict === 'differs') break;
  }
  if (overall?.verdict === 'same' && needsEvidence && cutShort.length > 0)
    overall = {
      verdict: 'inconclusive',
      reason: `the variable '${cutShort[0]}' has too many parts to compare their decorations`,
    };
  if (overall?.verdict === 'same' && needsEvidence)
    overall = lostConformanceOf(a, b) ?? shortfallOf(reaches, changes, doubts) ?? overall;
  options.onMissed?.(reaches.map(({ blocks, covered }) => [...blocks].filter((block) => !covered.has(block))));
  const reason = entries.length > 0 ? 'the shader has no output and no effect' : 'the first module has no entry point';
  return {
    ...(overall ?? { verdict: 'inconclusive', reason }),
    ...counts,
    coverage: { a: reaches[0].coverage, b: reaches[1].coverage },
  };
}
