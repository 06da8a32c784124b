import type { Stage } from '../../../core/session/stage';
import { joinTokens } from '../../../core/spirv/text/printer';

/** Where the opcodes line up, as in spirv-dis. */
const INDENT = 15;

/** The whole module as assembly text, with the names that the views show. */
export function listingText(stage: Stage): string {
  const major = (stage.ir.version >> 16) & 0xff;
  const minor = (stage.ir.version >> 8) & 0xff;
  const lines = stage.ir.instructions().map((inst) => joinTokens(stage.tokens(inst), INDENT));
  return `; SPIR-V\n; Version: ${major}.${minor}\n${lines.join('\n')}\n`;
}
