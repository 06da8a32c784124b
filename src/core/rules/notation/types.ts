import { InputError } from '../../base/errors';
import { getOrAdd } from '../../base/maps';
import { nodesOf, type Literal, type Node, type PatternRule } from './tree';

/** The type of a node's components. Nodes with the same object have one type; the others vary independently. */
export interface ComponentType {
  readonly domain: 'int' | 'float' | 'bool' | 'any';
  /** Those at which the rule applies. None for `bool` and `any`. */
  readonly widths: readonly number[];
}

const WIDTHS = { int: [8, 16, 32, 64], float: [16, 32, 64], bool: [], any: [] };
const LETTERS: Readonly<Record<string, ComponentType['domain']>> = { i: 'int', j: 'int', f: 'float', g: 'float' };
const BOOL: ComponentType = { domain: 'bool', widths: [] };

export function faultAt(column: number, message: string): InputError {
  return new InputError(`column ${column}: ${message}`);
}

function fresh(domain: ComponentType['domain']): ComponentType {
  return domain === 'bool' ? BOOL : { domain, widths: WIDTHS[domain] };
}

/** `int`, `float`, `bool`, `any`, or some widths of one domain, such as `i32` or `f16,f32`. */
export function typeNamed(text: string): ComponentType | undefined {
  if (Object.hasOwn(WIDTHS, text)) return fresh(text as ComponentType['domain']);
  const { domain, widths } = fresh(text.startsWith('f') ? 'float' : 'int');
  const names = text.replaceAll('u', 'i').split(',');
  const named = widths.filter((width) => names.includes(`${domain[0]}${width}`));
  return named.length === new Set(names).size ? { domain, widths: named } : undefined;
}

function typeOfLiteral({ text }: Literal): ComponentType {
  if (text === 'true' || text === 'false') return BOOL;
  return fresh(text !== '-0' && /^(undef|-?\d+|0x[\da-f]+)$/i.test(text) ? 'any' : 'float');
}

/**
 * The most general types at which the pattern, the result and the conditions all make sense; a rule applies at no
 * others. The types in its head go to the first node of the pattern that can have them.
 */
export function typesOf(rule: PatternRule): ReadonlyMap<Node, ComponentType> {
  const merged = new Map<ComponentType, ComponentType>();
  const resolve = (type: ComponentType): ComponentType => (merged.has(type) ? resolve(merged.get(type)!) : type);
  const unify = (node: Node, found: ComponentType, wanted: ComponentType): void => {
    const [a, b] = [resolve(found), resolve(wanted)];
    if (a.domain !== b.domain && a.domain !== 'any' && b.domain !== 'any')
      throw faultAt(node.column, `this is of type ${a.domain}, where ${b.domain} is needed`);
    if (a !== b) merged.set(b.domain === 'any' ? b : a, b.domain === 'any' ? a : b);
  };

  const types = new Map<Node, ComponentType>();
  const named = new Map<string, ComponentType>();
  const visit = (node: Node, wanted: ComponentType): void => {
    types.set(node, wanted);
    if (node.name) unify(node, named.get(node.name) ?? wanted, wanted);
    if (node.name) named.set(node.name, wanted);
    if (node.kind === 'literal') unify(node, typeOfLiteral(node), wanted);
    if (!('operands' in node)) return;
    const letters = new Map([['b', BOOL]]);
    const [own, ...operands] = Array.from((node.kind === 'call' ? node.callee : node.opcode).signature, (letter) =>
      getOrAdd(letters, letter, () => fresh(LETTERS[letter] ?? 'any')),
    );
    unify(node, own, wanted);
    node.operands.forEach((operand, i) => visit(operand, operands[i]));
  };
  const root = fresh('any');
  visit(rule.pattern, root);
  visit(rule.result, root);
  for (const condition of rule.conditions) visit(condition, BOOL);

  const head = typeNamed(rule.types)!;
  const fits = (node: Node): boolean => [head.domain, 'any'].includes(resolve(types.get(node)!).domain);
  const subject = head.domain === 'any' ? rule.pattern : nodesOf(rule.pattern).find(fits);
  if (!subject) throw faultAt(rule.pattern.column, `nothing in this pattern is of type ${rule.types}`);
  unify(subject, types.get(subject)!, head);

  for (const [node, type] of types) {
    const { domain } = types.set(node, resolve(type)).get(node)!;
    const isNumber = node.kind === 'literal' && !['true', 'false', 'undef'].includes(node.text);
    if (isNumber && domain !== 'int' && domain !== 'float')
      throw faultAt(node.column, `a number is not of type ${domain}`);
  }
  return types;
}
