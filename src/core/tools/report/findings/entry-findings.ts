import type { EntryAnalysis } from '../../../analysis/uniformity/entry-analysis';
import type { ShaderInterface } from '../model/interface-types';
import type { Places } from '../places/places';
import type { Finding } from '../model/types';
import { arithmeticFindings } from './arithmetic';
import { convergenceFindings } from './convergence';
import { stageVariableFindings } from './declarations';
import { indexFindings } from './indices';
import { invariantFindings } from './invariants';
import { unwrittenFindings } from './unwritten';

export function findingsOf(analysis: EntryAnalysis, places: Places, shaderInterface: ShaderInterface): Finding[] {
  const checks = [convergenceFindings, indexFindings, arithmeticFindings, invariantFindings, unwrittenFindings];
  return [...checks.flatMap((check) => check(analysis, places)), ...stageVariableFindings(shaderInterface)];
}
