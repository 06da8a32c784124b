// The text of a bug report. All that it says comes from the small module and from the runs on it.
import { version } from '../../../../package.json';
import { describePlace, type Input } from '../../../core/exec';
import { HeaderWord, versionText } from '../../../core/spirv/binary';
import { assemble } from '../../../core/spirv/text/assembler';
import { disassemble } from '../../../core/spirv/text/disassembler';
import { sourceOf } from '../../../core/tools/decompile';
import { commandOf } from '../../platform/shell-words';
import { counted, printableLines } from '../../platform/terminal';
import type { ExternalChoice } from '../../toolchains/optimizer';
import { withoutEnding } from '../../toolchains/spirv-opt/plan';
import { validatorOptions } from '../../toolchains/spirv-val/spirv-val';
import { moduleOf } from './examiner';
import type { FaultKind } from './models';
import { ownTextsIn } from './notes';
import { askReleases, releaseOf, type Release } from './releases';
import type { Shrunk } from './shrink';

export const ASSEMBLY_FILE = 'bug.spvasm';

export const DEEDS: Readonly<Record<FaultKind, string>> = {
  crash: 'fails on a valid module',
  hang: 'does not end',
  invalid: 'makes a valid module invalid',
  behaviour: 'changes what a shader does',
  test: 'makes a test fail',
  worse: 'gives a worse result',
};

export interface Report {
  /** Markdown. */
  readonly text: string;
  readonly assembly: string;
}

/** The fence is longer than any run of backticks inside. */
function fenced(text: string, language = 'text'): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${printableLines(text).trimEnd()}\n${fence}`;
}

/** With names for types and constants, unless spirv-as would then choose other ids. */
function assemblyOf(words: Uint32Array): { assembly: string; options: string[] } {
  const targetEnv = `spv${versionText(words[HeaderWord.Version])}`;
  const friendly = disassemble(words, { header: false });
  const again = assemble(friendly, { targetEnv }).words;
  return String(again.subarray(HeaderWord.Bound)) === String(words.subarray(HeaderWord.Bound))
    ? { assembly: friendly, options: ['--target-env', targetEnv] }
    : {
        assembly: disassemble(words, { header: false, rawIds: true }),
        options: ['--target-env', targetEnv, '--preserve-numeric-ids'],
      };
}

function optimizeCommand(optimizer: ExternalChoice | undefined, flags: readonly string[], output: string): string {
  const bare = flags.map(withoutEnding);
  const preserving = String(bare) === String(flags) ? [] : ['--preserve-interface'];
  return commandOf(
    ...(optimizer ? ['spirv-opt'] : ['spirscope', 'opt']),
    ...preserving,
    ...bare,
    'bug.spv',
    '-o',
    output,
  );
}

function commandFor({ fault, best, sighting }: Shrunk, assemblerOptions: readonly string[]): string {
  const { optimizer, outputRules } = fault.bench;
  const validator = sighting.isSeenBySpirvVal || !sighting.isSeenByVerifier ? ['spirv-val'] : ['spirscope', 'val'];
  const check = sighting.kind === 'invalid' ? [...validator, ...validatorOptions(outputRules)] : ['spirv-dis'];
  const assembling = commandOf('spirv-as', ...assemblerOptions, ASSEMBLY_FILE, '-o', 'bug.spv');
  if (sighting.kind === 'test' && !fault.pass) return assembling;
  const hasOutput = sighting.kind !== 'crash' && sighting.kind !== 'hang';
  return [
    assembling,
    optimizeCommand(optimizer, best.flags, 'out.spv'),
    ...(hasOutput ? [commandOf(...check, 'out.spv')] : []),
  ].join(' && ');
}

function outcomeOf({ sighting: { kind, message, identity, difference } }: Shrunk): string {
  // What the user's own test prints may name anything.
  if (kind === 'test') return `expected: the reporter's own test passes\ngot:      it ${identity}`;
  if (difference) return `${difference.output}\nexpected: ${difference.a.value}\ngot:      ${difference.b.value}`;
  const expected = kind === 'worse' ? "a figure no worse than the baseline's" : 'a valid module';
  return `expected: ${expected}\ngot:      ${message}`;
}

function inputOf({ values = [], invocations = 1, resources }: Input): string {
  const lines = values.map((value) => `${describePlace(value)}: ${value.type} ${String(value.value)}`);
  return [
    counted(invocations, 'invocation'),
    ...(resources
      ? [...lines, "the reporter's own textures or buffers"]
      : lines.length > 0
        ? lines
        : ['it reads no values']),
  ].join('\n');
}

function named({ title, hash }: Release): string {
  return hash ? `${title} (SHA-256 ${hash.slice(0, 8)})` : title;
}

async function versionsOf(
  shrunk: Shrunk,
  ours: Release,
  releases: readonly ExternalChoice[],
  signal: AbortSignal,
): Promise<string> {
  const { against, spirvVal } = shrunk.fault.bench;
  const baseline = against && (await releaseOf(against.optimizer, signal));
  const isOfInput = against?.flags?.length === 0 && !against.optimizer;
  const hasOptimizer = shrunk.sighting.kind !== 'test' || shrunk.fault.pass;
  const others = hasOptimizer ? await askReleases(releases, [ours, baseline ?? ours], shrunk, signal) : [];
  const baselineFlags = against?.flags ? `, with ${commandOf(...against.flags)}` : '';
  return [
    ...(hasOptimizer ? [`${named(ours)}: has the fault`] : []),
    ...(baseline ? [isOfInput ? 'the input: the baseline' : `${named(baseline)}${baselineFlags}: the baseline`] : []),
    ...others.map((other) => `${named(other)}: ${other.answer}`),
    ...(spirvVal ? [`spirv-val ${spirvVal.version}: accepts the module`] : []),
    `SpirScope ${version}: reduced it`,
  ].join('\n');
}

/** Undefined if it was stopped while the module held text of the original that the fault may not need. */
export async function reportOn(
  shrunk: Shrunk,
  releases: readonly ExternalChoice[],
  signal: AbortSignal,
): Promise<Report | undefined> {
  const { reduction, fault, best, sighting } = shrunk;
  const ir = moduleOf(best.words);
  if (reduction.isStopped && ownTextsIn(ir).length > 0) return undefined;
  const ours = await releaseOf(fault.bench.optimizer, signal);
  const { assembly, options } = assemblyOf(best.words);
  const pass = fault.pass && /^[\w-]+$/.test(fault.pass.pass) ? ` \`${fault.pass.flag.split('=')[0]}\`` : '';
  const subject = sighting.kind === 'test' && !fault.pass ? 'This module' : `${ours.title}${pass}`;
  const isValid = sighting.output && ['behaviour', 'worse'].includes(sighting.kind);
  const sections = [
    `# ${subject} ${DEEDS[sighting.kind]}`,
    fenced(outcomeOf(shrunk)),
    '## To reproduce',
    `Save the module below as \`${ASSEMBLY_FILE}\`, and run:`,
    fenced(commandFor(shrunk, options), 'sh'),
    '## Versions',
    fenced(await versionsOf(shrunk, ours, releases, signal)),
    '## The module',
    fenced(assembly, 'spirv'),
    'Decompiled:',
    fenced(sourceOf(ir).text(), 'glsl'),
    ...(best.input ? ['## The input', fenced(inputOf(best.input))] : []),
    ...(isValid ? ['## The output, decompiled', fenced(sourceOf(moduleOf(sighting.output)).text(), 'glsl')] : []),
  ];
  return { text: `${sections.join('\n\n')}\n`, assembly };
}
