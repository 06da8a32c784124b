import type { Node, PatternRule } from './tree';

export function printNode(node: Node): string {
  if (!('operands' in node) && node.kind !== 'literal') return node.name;
  const label = node.name ? `${node.name}=` : '';
  if (node.kind === 'literal') return label + node.text;
  const head = node.kind === 'call' ? node.callee.name : node.opcode.name + (node.isOnce ? ':once' : '');
  return `${label}(${[head, ...node.operands.map(printNode)].join(' ')})`;
}

/** As a line that stands for this rule alone, without the reason. */
export function printRule({ name, types, flags, pattern, result, conditions }: PatternRule): string {
  const head = `${name} ${types}${flags.length > 0 ? ` [${flags.join(' ')}]` : ''}`;
  const tail = conditions.length > 0 ? ` if ${conditions.map(printNode).join(' ')}` : '';
  return `${head}: ${printNode(pattern)} => ${printNode(result)}${tail}`;
}
