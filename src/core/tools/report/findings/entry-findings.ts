import type { EntryAnalysis } from '../entry-analysis';
import type { ShaderInterface } from '../interface-types';
import type { Places } from '../places';
import type { Finding } from '../types';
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
