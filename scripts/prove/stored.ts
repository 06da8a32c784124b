import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RuleProof } from '../../src/core/tools/prove/rules/record';
import { packageRoot } from '../../src/main/platform/paths';

const PATH = join(packageRoot, 'src', 'core', 'tools', 'prove', 'rules', 'proofs.json');

export function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}

export function readProofs(): RuleProof[] {
  return JSON.parse(readFileSync(PATH, 'utf8')) as RuleProof[];
}

/** A line for each rule. */
export function writeProofs(proofs: readonly RuleProof[]): void {
  const text = `[\n${proofs.map((proof) => JSON.stringify(proof)).join(',\n')}\n]\n`;
  if (text !== readFileSync(PATH, 'utf8').replaceAll('\r\n', '\n')) writeFileSync(PATH, text);
}
