import { plainLine, type Drawing } from '../../widgets/export/drawing';
import { plural } from '../../ui/format';
import type { ValueBox } from './value-layout';
import { nameOf, type ValueLink } from './ValuePicture';

export function drawValues(values: readonly ValueBox[], links: readonly ValueLink[]): Drawing {
  const indices = new Map(values.map((box, index) => [box, index]));
  return {
    title: `Definitions and uses around ${nameOf(values[0])}`,
    flow: 'right',
    frames: [],
    nodes: values.map((box) => {
      const { line, type, users } = box.node;
      const code = [line.tokens.slice(1, 2), line.tokens.slice(2)].map((tokens) => ({ tokens }));
      const lines = box.uid < 0 ? [plainLine(plural(users.total, 'user'))] : code;
      return { ...box, title: nameOf(box), note: type, lines };
    }),
    edges: links.map((link) => ({ ...link, from: indices.get(link.from)!, to: indices.get(link.to)!, kind: 'branch' })),
    spacing: { title: 14, firstLine: 30, line: 15 },
  };
}
