import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { optionsAmong, parseFlags } from '../../core/flags';
import { parseModule } from '../../core/ir/parse';
import { verify, type Diagnostic } from '../../core/ir/verifier';
import { optimizeBytes } from '../../core/optimize';
import { isBinary, readBinary } from '../../core/spirv/binary';
import { disassemble } from '../../core/spirv/text/disassembler';
import { keepersOf, type KeeperChain } from '../../core/trace/keepers';
import { namingFile } from '../file-errors';
import { readInputFile, writeOutputFile } from '../files';
import type { Recording } from '../history/session';
import { optimizerFor } from '../optimizers/choose';
import {
  toOutcome,
  type FileResult,
  type FileTask,
  type KeepersTask,
  type ModuleTask,
  type Outcome,
  type RecordTask,
} from './protocol';

export function record({ request, optimizer, progress }: RecordTask): Promise<Outcome<Recording>> {
  const controller = new AbortController();
  const { signal } = controller;
  progress.once('message', () => controller.abort());
  return toOutcome(() =>
    optimizerFor(optimizer).record(request, { signal, onProgress: (update) => progress.postMessage(update) }),
  );
}

export function optimizeFile({ input, output, flags }: FileTask): Promise<Outcome<FileResult>> {
  return toOutcome(async () => {
    let report = '';
    const bytes = await namingFile(input, () => readInputFile(input));
    const { binary, warnings } = await namingFile(input, () => optimizeBytes(bytes, flags, (text) => (report += text)));
    await namingFile(dirname(output), () => mkdirSync(dirname(output), { recursive: true }));
    // The output has the input's name, so text stays text.
    writeOutputFile(output, isBinary(bytes) ? binary : disassemble(readBinary(binary)));
    return { warnings, report };
  });
}

export function firstProblem({ words, flags }: ModuleTask): Promise<Outcome<Diagnostic | undefined>> {
  return toOutcome(() => verify(parseModule(words, { maxIdBound: Infinity }), parseFlags(optionsAmong(flags))).at(0));
}

export function keepers({ words, flags, inst }: KeepersTask): Promise<Outcome<KeeperChain | undefined>> {
  return toOutcome(() => keepersOf(words, inst, parseFlags(optionsAmong(flags))));
}
