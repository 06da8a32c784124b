import { isAbsolute, resolve } from 'node:path';
import { withoutValues, type MeasuredEntry, type MeasuredReport, type Results } from '../formats/results';
import { digestOf, keyOfEntry } from './digest';
import type { Baseline } from '../formats/baseline';
import { knownAmong } from './pair-findings';
import { isSameShader, pairModules } from './pair-modules';

/** Says of each finding whether it is new, and gives each entry point the figures that it had. */
export function againstBaseline(results: Results, baseline: Baseline | undefined): Results {
  if (!baseline) return results;
  const { reports, folder } = results;
  const modules = reports.map(({ file, entryPoints }) =>
    digestOf(file, isAbsolute(file) ? '' : resolve(folder), entryPoints),
  );
  // A baseline that was made without `--spec` stands for every value.
  const plain = reports.map((report, index) => ({
    ...modules[index],
    file: withoutValues(report, Object.keys(report.specialization ?? {}).length),
  }));
  const ofPlain = pairModules(plain, baseline.modules);
  const partners = pairModules(modules, baseline.modules).map((partner, index) => partner ?? ofPlain[index]);
  const [only] = baseline.modules;
  const isRenamed =
    modules.length === 1 && baseline.modules.length === 1 && !partners[0] && isSameShader(modules[0], only);
  if (isRenamed) partners[0] = only;

  let fixed = 0;
  const judged = reports.map((report, index): MeasuredReport => {
    if (report.error !== undefined) return report;
    const [{ traces }, partner] = [modules[index], partners[index]];
    const known = knownAmong(traces, partner?.traces ?? []);
    fixed += (partner?.traces.length ?? 0) - known.size;
    let next = 0;
    const entryPoints = report.entryPoints.map((entry): MeasuredEntry => ({
      ...entry,
      findings: entry.findings.map((found) => ({
        ...found,
        baselineState: known.has(traces[next++]) ? 'unchanged' : 'new',
      })),
      before: partner?.entries.find(({ key }) => key === keyOfEntry(entry)) ?? null,
    }));
    return { ...report, entryPoints };
  });
  const matched = partners.filter(Boolean).length;
  return {
    ...results,
    reports: judged,
    baseline: { file: baseline.file, matched, fixed, formerName: isRenamed ? only.file : undefined },
  };
}
