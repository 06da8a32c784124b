import type { EntryPoint } from '../../ir/entry-points';
import { NO_INST, type Block } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Catalog, fullNameOf, stageOf } from '../catalog';
import { InputSource } from '../inputs/source';
import { groupSizeOf } from '../launch';
import { programOf } from '../program';
import { Shader } from '../shader';
import { Campaign, type CampaignOptions } from './campaign';
import { declaredDifferenceOf, extraEntryOf } from './declarations';
import type { Coverage, Outcome, Verdict } from './verdict';

export interface CompareOptions extends CampaignOptions {
  /** Only this entry point of the first module. By default all are compared. */
  readonly entry?: string;
}

/** What the entry points of one module have added up to. They may share functions. */
class Blocks {
  private readonly all = new Set<Block>();
  private readonly covered = new Set<Block>();

  get coverage(): Coverage {
    return { covered: this.covered.size, blocks: this.all.size };
  }

  add(shader: Shader, covered: ReadonlySet<Block>): void {
    for (const block of shader.blocks) this.all.add(block);
    for (const block of covered) this.covered.add(block);
  }
}

function interfaceDifference(entry: string, output: string, ...[a, b]: string[]): Outcome {
  const sides = { a: { value: a, inst: NO_INST }, b: { value: b, inst: NO_INST } };
  return { verdict: 'differs', input: { entry }, difference: { kind: 'interface', output, ...sides } };
}

/** A module's only entry point may have been renamed. */
function twinOf(entry: EntryPoint, a: Catalog, b: Catalog): EntryPoint | undefined {
  const twin = a.entries.length === 1 && b.entries.length === 1 ? b.entries[0] : b.named(fullNameOf(entry));
  return twin?.model === entry.model ? twin : undefined;
}

/** Whether `b` does what `a` does, as far as running both on generated inputs can show. Both must be valid. */
export function compareBehaviour(a: Module, b: Module, options: CompareOptions = {}): Verdict {
  const [ofA, ofB] = [new Catalog(a), new Catalog(b)];
  const entries = options.entry === undefined ? ofA.entries : [ofA.find(options.entry)];
  const [blocksOfA, blocksOfB] = [new Blocks(), new Blocks()];
  const counts = { inputs: 0, tried: 0 };

  /** Undefined if it does nothing in either module. */
  const compareEntry = (entry: EntryPoint, index: number): Outcome | undefined => {
    const [name, twin] = [ofA.nameOf(entry), twinOf(entry, ofA, ofB)];
    if (!twin) return interfaceDifference(name, `the entry point ${entry.name}`, stageOf(entry), 'missing');
    const [first, second] = [new Shader(a, name, ofA), new Shader(b, ofB.nameOf(twin), ofB)];
    const extra = index === 0 && options.entry === undefined ? extraEntryOf(ofA, ofB) : undefined;
    const difference = extra ?? declaredDifferenceOf(first, second);
    if (difference) return { verdict: 'differs', input: { entry: name }, difference };
    if (!first.hasEffects && !second.hasEffects) return undefined;
    const size = groupSizeOf(programOf(first, new InputSource({})));
    const input = ofA.find(options.input?.entry ?? name).inst === entry.inst ? options.input : undefined;
    const onProgress = (share: number): void => options.onProgress?.((index + share) / entries.length);
    const campaign = new Campaign(first, second, size, { ...options, input, onProgress });
    const outcome = campaign.run();
    counts.inputs += campaign.agreed;
    counts.tried += campaign.tried;
    blocksOfA.add(first, campaign.covered[0]);
    blocksOfB.add(second, campaign.covered[1]);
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
  const reason = entries.length > 0 ? 'the shader has no output and no effect' : 'the first module has no entry point';
  return {
    ...(overall ?? { verdict: 'inconclusive', reason }),
    ...counts,
    coverage: { a: blocksOfA.coverage, b: blocksOfB.coverage },
  };
}
