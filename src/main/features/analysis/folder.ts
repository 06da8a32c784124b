import { relative } from 'node:path';
import { InputError } from '../../../core/base/errors';
import { getOrAdd } from '../../../core/base/maps';
import { sourceOf, type GpuSource } from '../../../core/tools/gpu/driver-metrics';
import { SEVERITIES } from '../../../core/tools/report/model/finding-kinds';
import type { FolderWork, WorkContext } from '../../folders/active-run';
import { factsOf } from '../../folders/facts';
import { TemporaryFolderError } from '../../platform/file-errors';
import { sha256 } from '../../platform/hash';
import { counted } from '../../platform/terminal';
import type { FolderRun } from '../../store/history/folder-run';
import type { Search } from '../../sources/find';
import { nameOf, type Variant } from '../../sources/variant';
import { targetOfCommand } from '../../toolchains/drivers';
import type { SpecChoices } from '../../../core/tools/specialize/choices';
import type { SpecPlan } from '../../sources/spec-plan';
import { readOptionsOf, type FileOptions } from './analyze-file';
import type { Baseline } from './formats/baseline';
import {
  allFindings,
  hasGpuBudget,
  overrunsOf,
  type Budgets,
  type MeasuredReport,
  type Results,
} from './formats/results';
import { withGpuFigures } from './gpu-figures';
import { optionsWith, reportWith } from './project-settings';
import * as tasks from './tasks';

const HASH_DIGITS = 16;

export interface AnalysisSetup {
  readonly options: FileOptions;
  readonly budgets: Budgets;
  readonly gpu?: GpuSource;
  readonly spec?: SpecChoices;
  readonly baseline?: Baseline;
}

export type AnalysisRun = FolderRun<AnalysisSetup, MeasuredReport>;

/** Analyses each module. `plan` is that of the setup's `spec`. */
export function analysisWork(
  search: Search,
  given: AnalysisSetup,
  plan?: SpecPlan,
): FolderWork<AnalysisSetup, MeasuredReport> {
  let setup = given;
  const onGpu = new Map<string, Promise<MeasuredReport>>();
  const analyse = async (variant: Variant, { jobs, builder, signal, step }: WorkContext): Promise<MeasuredReport> => {
    const [file, options, { gpu }] = [nameOf(variant), optionsWith(variant, setup.options), setup];
    const ship = (): Promise<Uint8Array> => builder.shipped(variant, jobs, readOptionsOf(options), signal);
    const bytes = await step(`Reading ${file}`, variant.optimize ? ship() : builder.bytesOf(variant, signal));
    const make = (): Promise<Uint8Array> =>
      step(`Analysing ${file}`, jobs.run(tasks.analyzeAsJson, { bytes, options }, { signal })).catch(
        (cause: unknown) => {
          throw new Error(`the analysis failed: ${(cause as Error).message}`, { cause });
        },
      );
    const hash = (variant.compile ?? variant.project ?? variant.label) === undefined ? undefined : sha256(bytes);
    const facts = ['analysis', hash, options];
    const json = await (hash ? builder.remembered(facts, make) : make());
    const report = JSON.parse(new TextDecoder().decode(json)) as MeasuredReport;
    const measure = async (): Promise<MeasuredReport> =>
      gpu && report.error === undefined
        ? step(
            `Compiling ${file} for ${gpu.target}`,
            withGpuFigures(report, variant.spec ? await ship() : bytes, gpu, {
              signal,
              targetEnv: options.targetEnv,
              spec: variant.spec,
            }),
          )
        : report;
    const measured = await (gpu && hash ? getOrAdd(onGpu, JSON.stringify(facts), measure) : measure());
    const identity = hash && options.spec ? sha256(JSON.stringify([hash, options.spec])) : hash;
    return { ...reportWith(variant, measured), hash: variant.label && identity?.slice(0, HASH_DIGITS) };
  };
  return {
    kind: 'analysis',
    search: { ...search, isSpecialized: true, pinned: Object.keys(given.spec ?? {}) },
    debugInfo: 'lines',
    setup,
    expand:
      plan &&
      ((variants, { builder, jobs, signal, step }) =>
        step('Reading specialization constants', plan.ofVariants(variants, builder, jobs, signal))),
    async prepare(_, variants) {
      if (!setup.gpu && variants.some(({ budgets = {} }) => hasGpuBudget(budgets)))
        setup = { ...setup, gpu: sourceOf(await targetOfCommand({ db: search.options.db })) };
      return setup;
    },
    async measure(variant, context) {
      const report = await analyse(variant, context).catch((error: unknown): MeasuredReport => {
        if (!(error instanceof InputError) || error instanceof TemporaryFolderError) throw error;
        return { file: '', error: error.message, entryPoints: [] };
      });
      const { label, project } = variant;
      return { ...report, file: nameOf(variant), label, project: project && relative(search.folder, project) };
    },
    failedRow: (file, { message }) => ({ file, error: message, entryPoints: [] }),
    titleOf: (known) => flagsOf(known).join(' '),
    outcomeOf(reports) {
      const findings = allFindings(reports);
      const broken = reports.filter(({ error }) => error !== undefined).length;
      const counts = SEVERITIES.flatMap((level) => {
        const count = findings.filter(({ severity }) => severity === level).length;
        return count > 0 ? counted(count, level) : [];
      });
      const over = reports.filter(({ entryPoints }) =>
        entryPoints.some((entry) => overrunsOf(entry, {}).length > 0),
      ).length;
      return (
        [...(broken > 0 ? [`${broken} broken`] : []), ...(over > 0 ? [`${over} over budget`] : []), ...counts].join(
          ', ',
        ) || 'no findings'
      );
    },
  };
}

export function resultsOf(run: AnalysisRun, budgets = run.setup.budgets): Results {
  const flags = flagsOf({ ...run.setup, budgets });
  return { reports: run.rows, budgets, gpu: run.setup.gpu, folder: run.folder, run: { ...factsOf(run), flags } };
}

/** Those of `analyze` that ask for this setup. */
function flagsOf({
  options: { disable, targetEnv, maxIdBound, detail },
  budgets,
  gpu,
  spec = {},
  baseline,
}: AnalysisSetup): string[] {
  const limits = Object.entries(budgets).map(([metric, limit]) => `${metric}=${limit}`);
  const values = {
    gpu: gpu?.target,
    budget: limits.join(),
    baseline: baseline?.file,
    disable: disable?.join(),
    'target-env': targetEnv,
    'max-id-bound': maxIdBound,
  };
  const flags = Object.entries(values).flatMap(([name, value]) => (value ? `--${name}=${value}` : []));
  const choices = Object.entries(spec).map(([key, list]) => `--spec=${key}=${list.join()}`);
  return [...flags, ...choices, ...(detail ? ['--detail'] : [])];
}
