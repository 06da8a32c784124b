import { analyzeBytes, explainUniformity } from '../../../core/tools/report/analyze';
import { UNIFORMITIES, type EntryPointReport, type Step } from '../../../core/tools/report/model/types';
import type { Specialization } from '../../../core/tools/specialize/choices';
import { setDefaults, withDefaults } from '../../../core/tools/specialize/defaults';
import { settleConstants } from '../../../core/tools/specialize/settle';
import type { Module } from '../../../core/ir/module';
import { parseModule } from '../../../core/ir/parse';
import { writeBinary } from '../../../core/spirv/binary';
import type { Snapshot } from '../../../core/ir/snapshot';
import type { AnalysisView, EntryView } from './models';

interface EntryTask {
  readonly snapshot: Snapshot;
  readonly entryIndex: number;
  /** By ids. */
  readonly spec?: Specialization;
}

/** The fields in which a report names an instruction, by its place in the file. */
const UID_FIELDS = new Set(['uid', 'loop', 'parent']);

function withSessionUids<Report>(report: Report, { uids }: Snapshot): Report {
  const translate = (key: string, value: unknown): unknown =>
    UID_FIELDS.has(key) && typeof value === 'number' ? uids[value - 1] : value;
  return JSON.parse(JSON.stringify(report, translate)) as Report;
}

function entryViewOf({ detail, ...report }: EntryPointReport, snapshot: Snapshot): EntryView {
  const { blocks, instructions } = detail!;
  const figures = blocks.map(({ place, loop, once, shortest, longest, pressure, flow }) => ({
    uid: place.uid,
    name: `%${place.name ?? place.resultId}`,
    functionId: place.functionId,
    loop,
    once: once.total,
    shortest: shortest.total,
    longest: longest.total,
    pressure,
    flow,
  }));
  return {
    ...withSessionUids({ ...report, blocks: figures }, snapshot),
    instructions: {
      uids: instructions.map(({ uid }) => snapshot.uids[uid - 1]),
      costs: instructions.map(({ cost }) => cost),
      pressures: instructions.map(({ pressure }) => pressure),
      uniformities: instructions.map(({ uniformity }) => (uniformity ? UNIFORMITIES.indexOf(uniformity) : -1)),
    },
  };
}

function moduleOf({ words }: Snapshot): Module {
  return parseModule(words, { maxIdBound: Infinity });
}

/** A module that lacks the entry point shows its first. */
export function analysisView({ snapshot, entryIndex: asked, spec }: EntryTask): AnalysisView {
  const bytes = spec ? withDefaults(moduleOf(snapshot), spec) : writeBinary(snapshot.words);
  const { capabilities, extensions, entryPoints } = analyzeBytes(bytes, {
    spec: spec && {},
    detail: true,
    maxIdBound: Infinity,
  });
  const entryIndex = asked < entryPoints.length ? asked : 0;
  return {
    ...withSessionUids({ capabilities, extensions }, snapshot),
    entryNames: entryPoints.map(({ name, stage }) => `${name} (${stage})`),
    entryIndex,
    entry: entryPoints.length > 0 ? entryViewOf(entryPoints[entryIndex], snapshot) : undefined,
  };
}

export function divergence({ snapshot, entryIndex, spec, uid }: EntryTask & { readonly uid: number }): Step[] {
  const ir = moduleOf(snapshot);
  if (spec) {
    setDefaults(ir, spec);
    settleConstants(ir);
  }
  return withSessionUids(explainUniformity(ir, entryIndex, snapshot.uids.indexOf(uid) + 1), snapshot);
}
