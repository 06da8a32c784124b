import { moduleFlowOf } from '../../analysis/flow/module-flow';
import { EntryAnalysis } from '../../analysis/uniformity/entry-analysis';
import { Level } from '../../analysis/uniformity/sources';
import type { Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { versionText } from '../../spirv/binary';
import { Kind, Op } from '../../spirv/generated/enums';
import { enumerantName } from '../../spirv/grammar';
import { LENIENT } from '../../verifier/problems';
import { readModule, requireValid, type ReadOptions } from '../../verifier/read-module';
import { byIds, setDefaults } from '../specialize/defaults';
import { settleConstants } from '../specialize/settle';
import { CostBreakdown } from './cost-report';
import { arithmeticFindings } from './findings/arithmetic';
import { convergenceFindings } from './findings/convergence';
import { moduleFindings, stageVariableFindings } from './findings/declarations';
import { withFingerprints } from './findings/fingerprints';
import { indexFindings } from './findings/indices';
import { invariantFindings } from './findings/invariants';
import { unwrittenFindings } from './findings/unwritten';
import { requirementsOf } from './interface/capabilities';
import { interfaceOf, specConstantsOf } from './interface/shader-interface';
import { metricsOf } from './measures/entry-metrics';
import { entryPressureOf } from './measures/entry-pressure';
import { dependencesOf } from './measures/spec-dependence';
import { withFindings } from './model/finding-kinds';
import { highestMetrics, type Metrics } from './model/metrics';
import {
  UNIFORMITIES,
  type AnalyzeOptions,
  type DivergentBranch,
  type EntryPointReport,
  type ModuleReport,
  type Step,
  type UniformityReport,
} from './model/types';
import { divergenceChain } from './places/chains';
import { Places, type TextOrigin } from './places/places';

const SHARED_CONTEXTS =
  'There are too many chains of calls to tell them all apart, so some uniform values may be called divergent.';
/** There can be thousands of divergent branches, so their chains give only the condition and the cause. */
const BRANCH_CHAIN = 2;
const LONG_CHAIN = 200;
const CHECKS = [convergenceFindings, indexFindings, arithmeticFindings, invariantFindings, unwrittenFindings];

/** Reads, verifies and analyses a binary or assembly text. */
export function analyzeBytes(
  bytes: Uint8Array,
  options: AnalyzeOptions & Pick<ReadOptions, 'targetEnv' | 'maxIdBound'> = {},
): ModuleReport {
  const source = readModule(bytes, options);
  requireValid(source, { ...LENIENT, maxIdBound: options.maxIdBound });
  const { ir } = source;
  if (!options.spec) return analyzeModule(ir, options, source);
  setDefaults(ir, byIds(ir, options.spec));
  // What the constants are and what they decide cannot be seen once they are fixed.
  const open = moduleFlowOf(ir);
  const specConstants = specConstantsOf(new Places(open, source));
  const dependences = open.entries.map((entry) => dependencesOf(open, entry, specConstants));
  settleConstants(ir);
  const report = analyzeModule(ir, options, source);
  const entryPoints = report.entryPoints.map((entry, index) => ({
    ...entry,
    interface: { ...entry.interface, specConstants },
    isSpecialized: true,
    dependsOn: unlessEmpty(dependences[index]),
  }));
  return { ...report, entryPoints };
}

function unlessEmpty<Item>(list: readonly Item[]): readonly Item[] | undefined {
  return list.length > 0 ? list : undefined;
}

/** The module must be valid. What cannot be analysed, such as recursion, is an InputError. */
export function analyzeModule(
  ir: Module,
  options: Omit<AnalyzeOptions, 'spec'> = {},
  text: TextOrigin = {},
): ModuleReport {
  const module = moduleFlowOf(ir);
  const places = new Places(module, text);
  const requirements = requirementsOf(places);
  const reports = module.entries.map((entry) => reportOn(new EntryAnalysis(module, entry), places, options));
  const shared = moduleFindings(ir, requirements, reports);
  const entryPoints = reports.map((report, index) =>
    withFingerprints(module, withFindings(report, index === 0 ? shared : [], options.disable)),
  );
  const metrics = highestMetrics(entryPoints.map((report) => report.metrics));
  return { version: versionText(ir.version), metrics, ...requirements, entryPoints };
}

/** Only the `metrics` of `analyzeModule`, for less work. */
export function measureModule(ir: Module): Metrics {
  const module = moduleFlowOf(ir);
  return highestMetrics(module.entries.map((entry) => metricsOf(new EntryAnalysis(module, entry))));
}

/** Why the result or the condition of an instruction varies, in an entry point by its index. Empty if it does not. */
export function explainUniformity(ir: Module, entryIndex: number, uid: number): Step[] {
  const module = moduleFlowOf(ir);
  const entry = module.entries.at(entryIndex);
  const value = module.values[uid];
  const flow = value && entry?.functions.find(({ func }) => func === ir.functionOf(uid as Inst));
  if (!entry || !flow) return [];
  const analysis = new EntryAnalysis(module, entry);
  if (analysis.levelOf(flow, value) === Level.Uniform) return [];
  return divergenceChain(analysis.divergence, new Places(module, {}), analysis.worstState(flow, value), LONG_CHAIN);
}

function reportOn(analysis: EntryAnalysis, places: Places, { detail }: AnalyzeOptions): EntryPointReport {
  const { entry } = analysis;
  const pressure = entryPressureOf(entry);
  const breakdown = new CostBreakdown(analysis, places);
  const shaderInterface = interfaceOf(analysis, places);
  return {
    name: entry.name,
    stage: entry.model === undefined ? 'Exported' : enumerantName(Kind.ExecutionModel, entry.model),
    place: places.of(places.ir.def(entry.func)),
    metrics: metricsOf(analysis),
    interface: shaderInterface,
    cost: breakdown.report(),
    pressure: {
      peak: pressure.peak,
      place: places.of(pressure.peakValue.inst),
      live: pressure.liveAtPeak().map(({ value, components }) => ({ place: places.ofValue(value), components })),
    },
    uniformity: uniformityOf(analysis, places),
    findings: [...CHECKS.flatMap((check) => check(analysis, places)), ...stageVariableFindings(shaderInterface)],
    notes: analysis.contexts.areShared ? [SHARED_CONTEXTS] : [],
    dependsOn: unlessEmpty(dependencesOf(analysis.module, entry, shaderInterface.specConstants)),
    detail: detail ? breakdown.detail() : undefined,
  };
}

function uniformityOf(analysis: EntryAnalysis, places: Places): UniformityReport {
  const { ir } = places;
  let [values, divergentValues, branches] = [0, 0, 0];
  analysis.forEachInstruction((op, value, flow) => {
    if (!ir.type(value.inst) || op === Op.Variable || ir.opOf(ir.type(value.inst)) === Op.TypeVoid) return;
    values++;
    if (analysis.levelOf(flow, value) >= Level.Quad) divergentValues++;
  });
  const divergentBranches = analysis.entry.functions.flatMap((flow) =>
    analysis.branchesOf(flow).flatMap((branch): DivergentBranch[] => {
      const level = analysis.levelOf(flow, branch);
      branches++;
      if (level < Level.Quad) return [];
      const chain = divergenceChain(analysis.divergence, places, analysis.worstState(flow, branch), BRANCH_CHAIN);
      return [{ place: chain[0].place, uniformity: UNIFORMITIES[level], chain: chain.slice(1) }];
    }),
  );
  return { values, divergentValues, branches, divergentBranches };
}
