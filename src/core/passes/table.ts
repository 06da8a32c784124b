import type { Pass } from './pass';
import { simplifyInstructions } from './simplify';
import { foldSpecConstOpComposite } from './spec-constants/fold';
import { freezeSpecConst } from './spec-constants/freeze';
import { setSpecConstDefaultValue } from './spec-constants/set-default-values';

export const PASSES: readonly Pass[] = [
  simplifyInstructions,
  setSpecConstDefaultValue,
  freezeSpecConst,
  foldSpecConstOpComposite,
];

export function findPass(name: string): Pass | undefined {
  return PASSES.find((pass) => pass.name === name || pass.aliases?.includes(name));
}
