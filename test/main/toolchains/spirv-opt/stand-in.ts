import { writeFileSync } from 'node:fs';
import { findTool } from '../../../../scripts/find-tool.js';

/** Found before a test can change PATH. */
const REAL = findTool('spirv-opt');

/** Prints what spirv-opt does before `--ssa-rewrite` first runs. */
export const UP_TO_SSA_REWRITE = `"$REAL" "$@" 2>&1 | awk '/^ +ssa-rewrite /{ stop = 1 } !stop' >&2; rm "$OUT"`;

/** Writes a script that answers `--version` and `--help` as spirv-opt does, and runs `body` for all else. */
export function writeStandIn(path: string, body: string) {
  const start = `REAL='${REAL!}'; echo "$1" >> "$0.log"; case "$1" in --version|--help) exec "$REAL" "$1";; esac`;
  writeFileSync(path, `#!/bin/sh\n${start}\nfor OUT; do :; done\n${body}\n`, { mode: 0o755 });
  return path;
}
