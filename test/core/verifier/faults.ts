import { expect, it } from 'vitest';
import { parseModule } from '../../../src/core/ir/parse';
import { verify, type VerifierOptions } from '../../../src/core/verifier';
import { assemble } from '../../../src/core/spirv/text/assembler';
import { shader, type ShaderParts } from '../../support/passes';
import { hasTool, runTool } from '../../support/tools';

interface Setting {
  env?: string;
  options?: VerifierOptions;
}

export type Fixture = Partial<ShaderParts> &
  Setting & { /** A whole module, in place of the parts. */ source?: string };

const CHOICE = /\[\[([^]*?)\|([^]*?)\]\]/g;

function spirvValFlags(options: VerifierOptions) {
  return Object.entries(options).flatMap(([name, value]) => [
    `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`,
    ...(value === true ? [] : [String(value)]),
  ]);
}

/** Our diagnostics, with ids by their names, after checking that spirv-val comes to the same verdict. */
export function diagnose(source: string, { env = 'spv1.3', options = {} }: Setting = {}) {
  const { words, ids, lines } = assemble(source, { targetEnv: env });
  const names = new Map([...ids].map(([name, id]) => [`%${id}`, `%${name}`]));
  const found = verify(parseModule(words), options).map(({ inst, message }) => ({
    line: source.split('\n')[lines[inst - 1] - 1].trim(),
    message: message.replace(/%\d+/g, (id) => names.get(id) ?? id),
  }));
  if (hasTool('spirv-val')) {
    const { status, stderr } = runTool('spirv-val', [...spirvValFlags(options), '-'], words);
    expect(found.length === 0, `we say: ${found[0]?.message}\nspirv-val says: ${stderr}`).toBe(status === 0);
  }
  return found;
}

/** In a fixture, `;` separates instructions, and `%main` returns at once unless its code is given. */
export function sourceOf(fixture: Fixture) {
  return (fixture.source ?? shader({ main: 'OpReturn', ...fixture })).replaceAll(';', '\n');
}

/**
 * Tests a fault and its near miss: each `[[right|wrong]]` in the fixture gives the two spellings. The wrong module's
 * first diagnostic must point at the instruction that holds `at`, and say `message`.
 */
export function rejects(title: string, at: string, message: string, fixture: Fixture | string) {
  const parts = typeof fixture === 'string' ? { main: fixture } : fixture;
  it(`rejects ${title}`, () => {
    expect(diagnose(sourceOf(parts).replace(CHOICE, '$1'), parts)).toEqual([]);
    const [first] = diagnose(sourceOf(parts).replace(CHOICE, '$2'), parts);
    expect(first).toEqual({
      line: expect.stringContaining(at) as string,
      message: expect.stringContaining(message) as string,
    });
  });
}

export function accepts(title: string, fixture: Fixture | string) {
  const parts = typeof fixture === 'string' ? { main: fixture } : fixture;
  it(`accepts ${title}`, () => expect(diagnose(sourceOf(parts), parts)).toEqual([]));
}
