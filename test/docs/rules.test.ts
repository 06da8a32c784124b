import { expect, it } from 'vitest';
import { parseLine } from '../../src/core/rules/notation/parse';
import { reassociates, type Node, type PatternRule } from '../../src/core/rules/notation/tree';
import { LINES } from '../../src/core/rules/table/lines';
import { readProofs } from '../../scripts/prove/stored';
import { RULES } from '../core/rules/all-rules';

const INFIX: Record<string, string> = {
  ...{ IAdd: '+', FAdd: '+', ISub: '-', FSub: '-', IMul: '*', FMul: '*', FDiv: '/', UDiv: '/', UMod: '%' },
  ...{ BitwiseAnd: '&', BitwiseOr: '|', BitwiseXor: '^', ShiftLeftLogical: '<<', ShiftRightLogical: '>>' },
  ...{ IEqual: '==', INotEqual: '!=', LogicalEqual: '==', FOrdLessThan: '<' },
};
const PREFIX: Record<string, string> = { SNegate: '-', FNegate: '-', Not: '~', LogicalNot: '!' };

/** In C's operators, with no more names than the rule's other parts refer to. */
function formulaOf({ pattern, result, conditions }: PatternRule) {
  const labelled = new Map<string, Node>();
  const write = (node: Node, isNested = false): string => {
    if (!('operands' in node) && !('text' in node))
      return labelled.has(node.name) ? write(labelled.get(node.name)!, isNested) : node.name;
    if (node.name) labelled.set(node.name, node);
    if ('text' in node) return node.text.replace('+-', '±');
    const { name } = node.kind === 'call' ? node.callee : node.opcode;
    const operands = node.operands.map((operand) =>
      write(operand, name in INFIX || name in PREFIX || name === 'Select'),
    );
    const [first, second, third] = operands;
    const text =
      name === 'Select'
        ? `${first}?${second}:${third}`
        : name in INFIX
          ? operands.join(INFIX[name])
          : name in PREFIX && PREFIX[name] + first;
    return !text ? `${name}(${operands.join()})` : isNested ? `(${text})` : text;
  };
  const rewrite = `\`${write(pattern)}→${write(result)}\``;
  const needed = conditions.filter(({ callee }) => !('isGuard' in callee));
  return needed.length > 0 ? `${rewrite} if \`${needed.map((condition) => write(condition)).join('&&')}\`` : rewrite;
}

function headingOf(rule: PatternRule) {
  if (reassociates(rule)) return 'Floats, rounded differently';
  if (rule.types.startsWith('f'))
    return rule.flags.some((flag) => flag !== 'AnyMode') ? 'Floats, but for special values' : 'Floats, exactly';
  return rule.types === 'any' ? 'Any type' : 'Integers and booleans';
}

/** Nothing for a rule that is proved at every width. */
function shortfallOf(name: string) {
  const { status, widths } = readProofs().find((proof) => proof.name === name)!;
  const tested = Object.keys(widths).filter((width) => widths[width].status !== 'proved');
  return status === 'proved' ? '' : `†${tested.join()}`;
}

function page() {
  const firsts = LINES.filter((line) => line.includes(' -- ')).map((line) => parseLine(line)[0]);
  const sections = [...new Set(firsts.map(headingOf))].map((heading) => {
    const items = firsts
      .filter((rule) => headingOf(rule) === heading)
      .map((rule) => {
        const flags = rule.flags.filter((flag) => flag !== 'AnyMode');
        return `- ${rule.name}${shortfallOf(rule.name)}: ${formulaOf(rule)}${flags.length > 0 ? ` (${flags.join('+')})` : ''}`;
      });
    return `## ${heading}\n\n${items.join('\n')}`;
  });
  const coded = new Set(RULES.filter(({ line }) => !line).map(({ name }) => name));
  return `# The simplifier's rules

Each shows its first form, and the fast-math flags that it needs. \`J\`, \`K\` and \`L\` are constants.
[The table](../src/core/rules/table/lines.ts), from which this page is generated, has every form.

z3 has proved each under its flags, except at the widths after †, which are only tested. Those that round differently
are proved over the reals. Rules written as code are only tested.

${sections.join('\n\n')}

## Written as code

${[...coded].sort().join(',\n')}.
`;
}

it('the list of rules is that of the table', async () => {
  await expect(page()).toMatchFileSnapshot('../../docs/rules.md');
});
