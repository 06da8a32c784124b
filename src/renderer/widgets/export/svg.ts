import { boxesPath } from '../graph/geometry';
import { printable, type Drawing, type Sheet } from './drawing';
import { FONT_FAMILY, FONT_SIZE, PAPER, shapesOf, type Path, type Text } from './shapes';

/** Text from a shader goes between tags, and never into an attribute. */
function escaped(text: string): string {
  return printable(text).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function pathElement({ data, fill = 'none', stroke }: Path): string {
  const dash = stroke?.dash ? ` stroke-dasharray="${stroke.dash.join(' ')}"` : '';
  const line = stroke ? ` stroke="${stroke.colour}" stroke-width="${stroke.width}"${dash}` : '';
  return `<path d="${data}" fill="${fill}"${line}/>`;
}

function textElement({ x, y, isBold, runs }: Text): string {
  const spans = runs.map(({ text, colour }) => `<tspan fill="${colour}">${escaped(text)}</tspan>`).join('');
  const weight = isBold ? ' font-weight="bold"' : '';
  // Not every viewer knows dominant-baseline.
  return `<text x="${x}" y="${y + FONT_SIZE / 3}"${weight} xml:space="preserve">${spans}</text>`;
}

/** It needs no style sheet, script or other file. */
export function toSvg(drawing: Drawing, sheet: Sheet): string {
  const { x, y, width, height } = sheet.region;
  const size = `width="${width}" height="${height}" viewBox="${x} ${y} ${width} ${height}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="${FONT_FAMILY}" font-size="${FONT_SIZE}">`,
    `<title>${escaped(drawing.title)}</title>`,
    pathElement({ data: boxesPath([sheet.region]), fill: PAPER }),
    ...shapesOf(drawing, sheet).map((shape) => ('runs' in shape ? textElement(shape) : pathElement(shape))),
    '</svg>\n',
  ].join('\n');
}
