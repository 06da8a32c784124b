import type { Change, CodeToken, FlowEdge } from '../../../core/session/models';
import { CHANGE_SIGNS, separatorAfter, truncated } from '../code/Tokens';
import { boxesPath, grown, overlaps } from '../graph/geometry';
import { CHARACTER_WIDTH, clipped, signedName } from '../graph/parts';
import type { Drawing, DrawnEdge, DrawnNode, Sheet } from './drawing';

/** A file is for paper and for other people's screens, so it is light whatever the theme is. */
export const PAPER = '#ffffff';
export const FONT_FAMILY =
  "'JetBrains Mono Variable', 'JetBrains Mono', 'DejaVu Sans Mono', Menlo, Consolas, monospace";
export const FONT_SIZE = 12;
const PADDING = 8;
const INK = '#1d2330';
const FAINT = '#586174';
export const SELECTION = '#2f5fe0';
const SELECTED_LINE = '#d5e0fc';
const RING_GAP = 3;

export const TONES: Readonly<Record<Change, string>> = {
  same: '#7d8698',
  added: '#157a41',
  removed: '#c4323d',
  changed: '#96620a',
  moved: '#0e749c',
};

export const EDGE_STYLES: Readonly<Record<FlowEdge['kind'], { colour: string; width: number; dash?: number[] }>> = {
  branch: { colour: TONES.same, width: 1.25 },
  true: { colour: TONES.added, width: 1.25 },
  false: { colour: TONES.removed, width: 1.25, dash: [7, 2.5] },
  back: { colour: '#8a4fd8', width: 2 },
  added: { colour: TONES.added, width: 2.25 },
  removed: { colour: TONES.removed, width: 1.5, dash: [4, 4] },
  merge: { colour: TONES.same, width: 1, dash: [1.5, 3] },
  continue: { colour: '#8a4fd8', width: 1, dash: [5, 2.5, 1.5, 2.5] },
};

const TOKEN_COLOURS: Readonly<Record<CodeToken['kind'], string>> = {
  result: INK,
  opcode: '#7a3cc4',
  id: '#1d5cb0',
  number: '#ad4a0e',
  string: '#37761d',
  enumerant: '#0c7475',
};

export interface Path {
  readonly data: string;
  readonly fill?: string;
  readonly stroke?: { readonly colour: string; readonly width: number; readonly dash?: readonly number[] };
}

/** One line of monospace text, from its left end and the middle of its height. */
export interface Text {
  readonly x: number;
  readonly y: number;
  readonly isBold?: boolean;
  readonly runs: readonly { readonly text: string; readonly colour: string }[];
}

/** What a sheet holds of a drawing, as SVG and a canvas both can paint it, from the back to the front. */
export function shapesOf(drawing: Drawing, { region, hasText }: Sheet, scale = 1): (Path | Text)[] {
  const { frames, edges, nodes, selection } = drawing;
  const shown = nodes.filter((node) => overlaps(node, region));
  // The ring keeps a size that can be seen at any scale.
  const unit = Math.max(1, 2 / scale - 1);
  return [
    ...frames
      .filter((frame) => overlaps(frame, region))
      .map((frame) => ({ data: boxesPath([frame]), stroke: { colour: '#d2bbf0', width: 1 } })),
    ...edges.filter(({ bounds }) => overlaps(bounds, region)).flatMap(edgeShapes),
    ...shown.flatMap((node) => (hasText ? nodeShapes(node, drawing) : silhouetteOf(node))),
    ...shown
      .filter(({ uid }) => uid === selection?.node)
      .map((node) => ({
        data: boxesPath([grown(node, RING_GAP * unit)]),
        stroke: { colour: SELECTION, width: 2 * unit },
      })),
  ].filter((shape) => hasText || !('runs' in shape));
}

/** Too small for its text. One that did not change is hollow. */
function silhouetteOf(node: DrawnNode): Path {
  const colour = TONES[node.change];
  return { data: boxesPath([node]), fill: node.change === 'same' ? PAPER : colour, stroke: { colour, width: 1 } };
}

function edgeShapes({ kind, line, head, label }: DrawnEdge): (Path | Text)[] {
  const stroke = EDGE_STYLES[kind];
  const { colour } = stroke;
  return [
    { data: line, stroke },
    ...(head ? [{ data: head, fill: colour }] : []),
    ...(label ? [{ x: label.x, y: label.y, isBold: true, runs: [{ text: label.text, colour }] }] : []),
  ];
}

function nodeShapes(node: DrawnNode, { spacing, selection }: Drawing): (Path | Text)[] {
  const { title, note, change, lines } = node;
  const x = node.x + PADDING;
  const columns = Math.floor((node.width - 2 * PADDING) / CHARACTER_WIDTH);
  const name = clipped(signedName({ name: title, change }), columns);
  const room = columns - name.length;
  const heading = [
    { text: name, colour: change === 'same' ? INK : TONES[change] },
    { text: room > 3 ? clipped(note, room - 1).padStart(room) : '', colour: FAINT },
  ];
  const code = lines.map(({ change, tokens }, index): Text => {
    const sign = change ? [{ text: CHANGE_SIGNS[change].padEnd(2), colour: TONES[change] }] : [];
    const shown = truncated(tokens, columns - 2 * sign.length);
    const runs = shown.map(({ kind, text }, at) => ({
      text: text + separatorAfter(shown, at),
      colour: change === 'removed' ? TONES.removed : TOKEN_COLOURS[kind],
    }));
    return { x, y: node.y + spacing.firstLine + index * spacing.line, runs: [...sign, ...runs] };
  });
  const band = code
    .filter((_, index) => selection?.line && lines[index].uid === selection.line)
    .map(({ y }) => ({ x: node.x + 1, y: y - spacing.line / 2, width: node.width - 2, height: spacing.line }));
  return [
    { data: boxesPath([node]), fill: PAPER, stroke: { colour: TONES[change], width: 1 } },
    ...band.map((box) => ({ data: boxesPath([box]), fill: SELECTED_LINE })),
    { x, y: node.y + spacing.title, isBold: true, runs: heading },
    ...code,
  ];
}
