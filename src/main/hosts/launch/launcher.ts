import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import type * as Program from './program';

/** Set by the build. The name holds a hash of the content, since V8 checks a code cache only against the length. */
const filename = process.env.SPIRSCOPE_BUNDLE!;
const bundle = join(__dirname, filename);
const cache = `${bundle}.cache`;

function run(script: Script): typeof Program {
  return (script.runInThisContext() as (load: NodeJS.Require, path: string) => typeof Program)(require, bundle);
}

/** Loads the program with the bytecode that the build saved. A V8 of another version ignores that, and compiles. */
export function loadProgram(): typeof Program {
  return run(new Script(readFileSync(bundle, 'latin1'), { filename, cachedData: readFileSync(cache) }));
}

/** For the build: saves the bytecode of all that these commands run. */
export async function saveCodeCache(commands: readonly (readonly string[])[]): Promise<void> {
  const script = new Script(readFileSync(bundle, 'latin1'), { filename });
  const program = run(script);
  for (const args of commands) await program.runCommandLine(args);
  writeFileSync(cache, script.createCachedData());
}
