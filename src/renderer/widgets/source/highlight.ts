import c from 'refractor/c';
import { refractor } from 'refractor/core';
import glsl from 'refractor/glsl';
import hlsl from 'refractor/hlsl';
import rust from 'refractor/rust';
import wgsl from 'refractor/wgsl';
import type { Syntax } from '../../../main/features/source/models';

for (const grammar of [c, glsl, hlsl, rust, wgsl]) refractor.register(grammar);

/** Colouring holds up the page, so a long file is done in pieces. A comment across two of them loses its colour. */
const PIECE_LINES = 2000;
const MAX_CHARACTERS = 400_000;

export interface Span {
  readonly text: string;
  /** Prism's name for the innermost token; undefined for plain text. */
  readonly kind?: string;
}

type Node = ReturnType<typeof refractor.highlight>['children'][number];

/** Gives, for the index of a line, spans that join up to exactly its text. */
export function highlighter(lines: readonly string[], syntax: Syntax): (index: number) => Span[] | undefined {
  const pieces: (Span[][] | undefined)[] = [];
  return (index) => {
    if (index >= lines.length) return undefined;
    const piece = Math.floor(index / PIECE_LINES);
    const start = piece * PIECE_LINES;
    return (pieces[piece] ??= highlight(lines.slice(start, start + PIECE_LINES), syntax))[index - start];
  };
}

function highlight(lines: readonly string[], syntax: Syntax): Span[][] {
  const text = lines.join('\n');
  if (text.length > MAX_CHARACTERS) return lines.map((line) => [{ text: line }]);
  const result: Span[][] = [[]];
  const visit = (node: Node, kind: string | undefined): void => {
    if (node.type === 'element') {
      for (const child of node.children) visit(child, (node.properties.className as string[])[1]);
    } else if (node.type === 'text') {
      node.value.split('\n').forEach((part, index) => {
        if (index > 0) result.push([]);
        if (part) result[result.length - 1].push({ text: part, kind });
      });
    }
  };
  for (const node of refractor.highlight(text, syntax).children) visit(node, undefined);
  return result;
}
