import { resolve } from 'node:path';
import { HeaderWord } from '../../../core/spirv/binary';
import { parseTargetEnv } from '../../../core/spirv/target-env';
import { impliedOptions, isSharedOption, settingsOf } from '../../toolchains/spirv-opt/plan';
import { findSpirvVal } from '../../toolchains/spirv-val/spirv-val';
import { Examiner, moduleOf } from './examiner';
import type { Bench, NoFault, Request } from './models';

const VULKAN = ['vulkan1.0', 'vulkan1.1', 'vulkan1.1spv1.4', 'vulkan1.2', 'vulkan1.3'];

/** A module with a scalar layout often comes without the flag for that. */
const ANY_LAYOUT = '--skip-block-layout';

/** The rules that a module may well have been made for, the strictest first. */
function vulkanRulesFor(version: number): string[][] {
  const oldest = VULKAN.find((name) => (parseTargetEnv(name).version as number) >= version)!;
  return [[], ['--relax-block-layout'], ['--scalar-block-layout'], [ANY_LAYOUT]].map((more) => [
    `--target-env=${oldest}`,
    ...more,
  ]);
}

/** Chooses who judges, and by which rules. As in a bisection, spirv-val has a say only if it accepts the input. */
export function benchFor(request: Request, signal: AbortSignal, notes: string[]): Bench | NoFault {
  const { words, optimizer, test, against, flags, releases, timeLimitSeconds } = request;
  const given = [...flags.filter(isSharedOption), ...impliedOptions(flags)];
  const spirvVal = findSpirvVal(
    [optimizer, against?.optimizer, ...releases].flatMap((choice) => (choice ? resolve(choice.path) : [])),
  );
  const first: Bench = {
    optimizer,
    test,
    against,
    timeLimitSeconds,
    spirvVal,
    outputRules: given,
    candidateRules: given,
  };
  const examiner = new Examiner(first, signal);
  const ir = moduleOf(words);
  const complaint = examiner.complaintOfVerifier(ir);
  if (complaint)
    return { verdict: 'inconclusive', reason: `the input is invalid, so no pass is to blame: ${complaint.message}` };

  const outputRules = [given, [...given, ANY_LAYOUT]].find((rules) => !examiner.complaintOfSpirvVal(words, rules));
  if (!spirvVal || !outputRules)
    notes.push(
      `spirv-val ${spirvVal ? `${spirvVal.version} refuses the input` : 'is not installed'}, so only the verifier judged validity`,
    );
  const stricter = settingsOf(flags).targetEnv ? [] : vulkanRulesFor(words[HeaderWord.Version]);
  const candidateRules = stricter
    .map((rules) => [...given, ...rules])
    .find(
      (rules) =>
        !(outputRules && examiner.complaintOfSpirvVal(words, rules)) && !examiner.complaintOfVerifier(ir, rules),
    );
  return {
    ...first,
    spirvVal: outputRules && spirvVal,
    outputRules: outputRules ?? given,
    candidateRules: candidateRules ?? outputRules ?? given,
  };
}
