import { NO_INST, type Inst } from '../../../ir/handles';
import type { SourceToken, SourceTokenKind } from './model';
import type { Code, Part } from './code';
import { isKeyword, isTypeName } from './words';

const LEXEME = /\s+|"[^"]*"|\d[\w.]*|\w+|[()[\]{},;.]|[^\w\s()[\]{},;."]+/g;

function kindOf(text: string): SourceTokenKind {
  if (/^\s/.test(text)) return 'space';
  if (/^\d/.test(text)) return 'number';
  if (text.startsWith('"')) return 'string';
  if (text.startsWith('__')) return 'intrinsic';
  if (/^\w/.test(text)) return isKeyword(text) ? 'keyword' : isTypeName(text) ? 'type' : 'builtin';
  return /^[()[\]{},;.]/.test(text) ? 'punctuation' : 'operator';
}

export function tokensOf(code: Code, owner: Inst): SourceToken[] {
  const tokens: SourceToken[] = [];
  const pending: [Part, Inst, Inst][] = [[code, owner, NO_INST]];
  for (let top = pending.pop(); top; top = pending.pop()) {
    const [part, inst, def] = top;
    if (typeof part === 'string') {
      for (const text of part.match(LEXEME) ?? []) tokens.push({ kind: kindOf(text), text, inst, def });
    } else if (part.kind) {
      tokens.push({ kind: part.kind, text: part.text, inst: part.inst || inst, def: def || part.def });
    } else {
      for (let i = part.parts.length - 1; i >= 0; i--)
        pending.push([part.parts[i], part.inst || inst, def || part.def]);
    }
  }
  return tokens;
}

export function instructionsIn(code: Code, owner: Inst): Inst[] {
  const insts = [owner];
  for (const pending = [code]; pending.length > 0;) {
    const { inst, parts } = pending.pop()!;
    if (inst) insts.push(inst);
    for (const part of parts) if (typeof part !== 'string') pending.push(part);
  }
  return insts;
}
