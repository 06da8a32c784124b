import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { InputError } from '../../../core/base/errors';
import { parseModule } from '../../../core/ir/parse';
import { readBinary, writeBinary } from '../../../core/spirv/binary';
import { findProblems, LENIENT } from '../../../core/verifier/problems';
import { readInputFile } from '../../platform/files';
import { runProgram, type Exit, type ProgramOptions } from '../../platform/processes';
import type { Compiler, Invocation } from './compilers';
import { mendDebugInfo } from './debug-info';

export interface CompilerRun {
  readonly args: readonly string[];
  readonly exit: Exit;
  /** If it is not the output file as it stands. */
  readonly module?: Uint8Array;
  readonly warning?: string;
}

/** How much a module is to say about its source. */
export type DebugInfo = 'none' | 'lines' | 'variables';

/** cmd.exe expands these in a batch file's arguments, however they are quoted. */
const EXPANDED_IN_BATCH = /%.*%|!.*!/;

/** By default it asks for the names of variables too. Compilers fail at that on some shaders, which then get only their lines. */
export async function runCompiler(
  { name, debugFlags, arguments: argumentsOf }: Compiler,
  program: string,
  invocation: Invocation,
  debugInfo: DebugInfo,
  options: ProgramOptions,
): Promise<CompilerRun> {
  const run = async (...debugFlag: string[]): Promise<CompilerRun> => {
    const args = argumentsOf(invocation, debugFlag);
    const expanded = /\.(bat|cmd)$/i.test(program) && EXPANDED_IN_BATCH.exec(args.join(' '));
    if (expanded) throw new InputError(`${program} is a batch file, and would take ${expanded[0]} for a variable`);
    return { args, exit: await runProgram(program, args, options) };
  };
  if (debugInfo === 'none') return run();
  if (debugInfo === 'lines' && debugFlags.lines) return run(debugFlags.lines);
  const first = await run(debugFlags.variables);
  if (!debugFlags.lines || first.exit.kind === 'time-limit') return first;
  const module =
    first.exit.kind === 'done' && existsSync(invocation.output) ? await validModuleAt(invocation.output) : undefined;
  if (module) return { ...first, module };
  await rm(invocation.output, { force: true });
  const fault = first.exit.kind === 'done' ? 'wrote no valid module' : first.exit.description;
  const warning = `with ${debugFlags.variables}, ${name} ${fault}, so ${debugFlags.lines} was used: the debugger cannot name optimized variables`;
  return { ...(await run(debugFlags.lines)), warning };
}

async function validModuleAt(path: string): Promise<Uint8Array | undefined> {
  try {
    const bytes = await readInputFile(path);
    const ir = parseModule(readBinary(bytes));
    if (findProblems({ ir }, LENIENT).length > 0) return undefined;
    return mendDebugInfo(ir) ? writeBinary(ir.toWords()) : bytes;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
