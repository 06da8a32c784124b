import { isAbsolute, join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Location, Log, ReportingDescriptor, Result } from 'sarif';
import { FINDING_IDS, FINDING_KINDS, type FindingKind } from '../../../../core/tools/report/model/finding-kinds';
import type { Finding, Place } from '../../../../core/tools/report/model/types';
import { describeOverrun, overrunsOf, type Results } from './results';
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

export function sarifOf({ reports, budgets, folder }: Results): Log {
  const results = reports.flatMap(({ file, error, entryPoints }): Result[] => {
    const path = folder ? join(folder, file) : file;
    if (error !== undefined)
      return [resultOf('broken-module', error, { physicalLocation: { artifactLocation: { uri: uriOf(path) } } })];
    return entryPoints.flatMap((entry) =>
      [
        ...entry.findings.map((found) => findingResult(path, found)),
        ...overrunsOf(entry, budgets).map((overrun) =>
          resultOf('over-budget', `${describeOverrun(overrun)}.`, locationOf(path, entry.place)),
        ),
      ].map((result) => ({ ...result, properties: { entryPoint: entry.name, stage: entry.stage } })),
    );
  });
  const rules = RULE_IDS.map((id): ReportingDescriptor => ({
    id,
    shortDescription: { text: KINDS[id].title },
    help: { text: KINDS[id].advice },
    defaultConfiguration: { level: KINDS[id].severity },
  }));
  return { $schema: SCHEMA, version: '2.1.0', runs: [{ tool: { driver: { name: 'SpirScope', rules } }, results }] };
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

function findingResult(path: string, { id, place, reason, advice, chain }: Finding): Result {
  const steps = chain.toReversed().map((step) => ({
    location: { ...locationOf(path, step.place), message: messageOf(`${describePlace(step.place)}: ${step.note}`) },
  }));
  return {
    ...resultOf(id, `${describePlace(place)}: ${reason} ${advice}`, locationOf(path, place)),
    analysisTarget: place.source && { uri: uriOf(path) },
    codeFlows: steps.length > 0 ? [{ threadFlows: [{ locations: steps }] }] : undefined,
  };
}

/** In SARIF, brackets would make a link of a shader's names, and braces a placeholder. */
function messageOf(text: string): { text: string } {
  return { text: text.replace(/[[\]\\]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}

function locationOf(path: string, place: Place): Location {
  const startLine = place.source?.file ? place.source.line : place.line;
  return {
    physicalLocation: {
      artifactLocation: { uri: uriOf(place.source?.file || path) },
      region: startLine ? { startLine } : undefined,
    },
    logicalLocations: place.function ? [{ name: place.function, kind: 'function' }] : undefined,
  };
}

function uriOf(path: string): string {
  const encode = (part: string): string => encodeURIComponent(Buffer.from(part).toString());
  if (!isAbsolute(path))
    return path
      .split(sep)
      .flatMap((part) => part.split('/'))
      .map(encode)
      .join('/');
  return pathToFileURL(path).href.replace(/[[\]^|]/g, encode);
}
