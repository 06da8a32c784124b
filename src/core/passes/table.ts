import type { Pass } from './pass';

export const PASSES: readonly Pass[] = [];

export function findPass(name: string): Pass | undefined {
  return PASSES.find((pass) => pass.name === name || pass.aliases?.includes(name));
}
