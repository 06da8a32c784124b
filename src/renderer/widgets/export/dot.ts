import { CHANGE_SIGNS, separatorAfter, truncated } from '../code/Tokens';
import { clipped, signedName } from '../graph/parts';
import { printable, type Drawing, type DrawnEdge, type DrawnLine, type DrawnNode } from './drawing';
import { EDGE_STYLES, SELECTION, TONES } from './shapes';

/** Graphviz refuses a string of more than 16 KB. */
const MAX_COLUMNS = 96;

/** In a label, Graphviz reads both backslash escapes and HTML entities. */
function escaped(text: string): string {
  return printable(text).replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;');
}

function lineText({ change, tokens }: DrawnLine): string {
  const shown = truncated(tokens, MAX_COLUMNS);
  const sign = change ? CHANGE_SIGNS[change].padEnd(2) : '';
  return sign + shown.map(({ text }, index) => text + separatorAfter(shown, index)).join('');
}

function nodeStatement({ title, note, change, lines }: DrawnNode, index: number, isSelected: boolean): string {
  const heading = clipped(`${signedName({ name: title, change })}  ${note}`.trimEnd(), MAX_COLUMNS);
  const label = [heading, ...lines.map(lineText)].map((line) => `${escaped(line)}\\l`).join('');
  const outline = isSelected ? `color="${SELECTION}", penwidth=3` : `color="${TONES[change]}"`;
  return `  n${index} [label="${label}", ${outline}];`;
}

function edgeStatement({ from, to, kind, label }: DrawnEdge): string {
  const isGuide = kind === 'merge' || kind === 'continue';
  const text = isGuide ? kind : label?.text;
  const attributes = [
    `color="${EDGE_STYLES[kind].colour}"`,
    text && `label="${escaped(text)}"`,
    isGuide && 'style=dotted',
    (kind === 'false' || kind === 'removed') && 'style=dashed',
    kind === 'added' && 'style=bold',
    kind === 'back' && 'style=bold, constraint=false',
  ];
  return `  n${from} -> n${to} [${attributes.filter(Boolean).join(', ')}];`;
}

export function toDot({ title, flow, nodes, edges, selection }: Drawing): string {
  return [
    'digraph {',
    `  graph [label="${escaped(title)}", labelloc=t, rankdir=${flow === 'down' ? 'TB' : 'LR'}];`,
    '  node [shape=box, fontname=monospace, fontsize=10];',
    ...nodes.map((node, index) => nodeStatement(node, index, node.uid === selection?.node)),
    ...edges.map(edgeStatement),
    '}\n',
  ].join('\n');
}
