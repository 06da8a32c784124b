import { isAbsolute, join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ArtifactLocation, Invocation, Location, Log, Notification, ReportingDescriptor, Result } from 'sarif';
import { FINDING_IDS, FINDING_KINDS, type FindingKind } from '../../../../core/tools/report/model/finding-kinds';
import type { Finding, Place } from '../../../../core/tools/report/model/types';
import { keyOf } from '../../../../core/tools/specialize/choices';
import { sha256 } from '../../../platform/hash';
import { describePartial, type RunFacts } from '../../../folders/facts';
import { describeLeftOut } from '../../../platform/left-out';
import { LABEL_MARK } from '../../../sources/variant';
import { Repository } from './repository';
import {
  describeOverrun,
  faultOf,
  overrunsOf,
  type JudgedFinding,
  type MeasuredEntry,
  type Overrun,
  type Results,
} from './results';
import { describePlace } from './tables';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

/** For what is no finding about the code, but fails a build all the same. */
const GATE_KINDS: Readonly<Record<string, FindingKind>> = {
  'over-budget': {
    severity: 'error',
    title: 'Metric over its budget',
    advice: 'Make the shader cheaper, or raise the budget.',
  },
  'broken-module': { severity: 'error', title: 'Module that cannot be analysed', advice: 'Run spirscope val on it.' },
};
const KINDS: Readonly<Record<string, FindingKind>> = { ...FINDING_KINDS, ...GATE_KINDS };
const RULE_IDS = [...FINDING_IDS, ...Object.keys(GATE_KINDS)];

const FINGERPRINT = 'spirscope/v1';
const ROOT = '%SRCROOT%';

/** Paths are relative to the repository's root, which is where a code review looks for them. */
export function sarifOf({ reports, budgets, folder, run, gpu, baseline }: Results, workingFolder = process.cwd()): Log {
  const repository = new Repository(folder || (reports.at(0)?.file ?? ''), workingFolder);
  const results = reports.flatMap((report): Result[] => {
    const { label, entryPoints } = report;
    const file = label === undefined ? report.file : report.file.slice(0, -label.length - LABEL_MARK.length);
    const suffix = label === undefined ? '' : ` (${label})`;
    const error = faultOf(report, budgets);
    const path = folder ? join(folder, file) : file;
    const module = artifactOf(repository.pathOf(path));
    if (error !== undefined)
      return [
        {
          ...resultOf('broken-module', error + suffix, { physicalLocation: { artifactLocation: module } }),
          baselineState: baseline && 'new',
        },
      ];
    const locate = (place: Place): Location => {
      const source = place.source?.file && repository.sourceOf(path, place.source.file);
      return source ? locationOf(artifactOf(source), place, place.source.line) : locationOf(module, place, place.line);
    };
    const occurrences = new Map<string, number>();
    const identified = (
      result: Result,
      { baselineState }: JudgedFinding | Overrun,
      entry: MeasuredEntry,
      own: string | undefined,
    ): Result => {
      const hash = sha256(JSON.stringify([module.uri, label, entry.stage, entry.name, result.ruleId, own])).slice(
        0,
        16,
      );
      occurrences.set(hash, (occurrences.get(hash) ?? 0) + 1);
      return { ...result, baselineState, partialFingerprints: { [FINGERPRINT]: `${hash}:${occurrences.get(hash)}` } };
    };
    return entryPoints.flatMap((entry: MeasuredEntry) =>
      [
        ...entry.findings.map((found) =>
          identified(findingResult(found, module, locate), found, entry, found.fingerprint),
        ),
        ...overrunsOf(entry, budgets).map((overrun) =>
          identified(
            resultOf('over-budget', `${describeOverrun(overrun)}.`, locate(entry.place)),
            overrun,
            entry,
            overrun.metric,
          ),
        ),
      ].map((result) => ({
        ...result,
        message: { text: result.message.text! + suffix },
        properties: {
          entryPoint: entry.name,
          stage: entry.stage,
          gpu: entry.gpu?.metrics,
          specialization: report.specialization,
          dependsOn: entry.dependsOn?.map(keyOf),
        },
      })),
    );
  });
  const rules = RULE_IDS.map((id): ReportingDescriptor => ({
    id,
    shortDescription: { text: KINDS[id].title },
    help: { text: KINDS[id].advice },
    defaultConfiguration: { level: KINDS[id].severity },
  }));
  const originalUriBaseIds = { [ROOT]: { uri: uriOf(join(repository.root, sep)) } };
  return {
    $schema: SCHEMA,
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'SpirScope', rules } },
        invocations: run && [invocationOf(run)],
        originalUriBaseIds,
        properties: gpu && { gpu },
        results,
      },
    ],
  };
}

function invocationOf(run: RunFacts): Invocation {
  const partial = describePartial(run);
  const notes = run.leftOut.map((group): Notification => ({
    level: group.isDoubtful ? 'warning' : 'note',
    message: messageOf(describeLeftOut(group)),
  }));
  return {
    startTimeUtc: run.createdAt,
    executionSuccessful: !partial,
    toolExecutionNotifications: partial ? [{ level: 'error', message: messageOf(partial) }, ...notes] : notes,
  };
}

function resultOf(ruleId: string, text: string, location: Location): Result {
  return {
    ruleId,
    ruleIndex: RULE_IDS.indexOf(ruleId),
    level: KINDS[ruleId].severity,
    message: messageOf(text),
    locations: [location],
  };
}

function findingResult(
  { id, place, reason, advice, chain }: Finding,
  module: ArtifactLocation,
  locate: (place: Place) => Location,
): Result {
  const steps = chain.toReversed().map((step) => ({
    location: { ...locate(step.place), message: messageOf(`${describePlace(step.place)}: ${step.note}`) },
  }));
  return {
    ...resultOf(id, `${describePlace(place)}: ${reason} ${advice}`, locate(place)),
    analysisTarget: place.source && module,
    codeFlows: steps.length > 0 ? [{ threadFlows: [{ locations: steps }] }] : undefined,
  };
}

/** In SARIF, brackets would make a link of a shader's names, and braces a placeholder. */
function messageOf(text: string): { text: string } {
  return { text: text.replace(/[[\]\\]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}

function locationOf(artifactLocation: ArtifactLocation, place: Place, startLine: number | undefined): Location {
  return {
    physicalLocation: {
      artifactLocation,
      region: startLine ? { startLine } : undefined,
    },
    logicalLocations: place.function ? [{ name: place.function, kind: 'function' }] : undefined,
  };
}

function artifactOf(path: string): ArtifactLocation {
  return { uri: uriOf(path), uriBaseId: isAbsolute(path) ? undefined : ROOT };
}

function uriOf(path: string): string {
  const encode = (part: string): string => encodeURIComponent(Buffer.from(part).toString());
  if (!isAbsolute(path)) return path.split(sep).map(encode).join('/');
  return pathToFileURL(path).href.replace(/[[\]^|]/g, encode);
}
