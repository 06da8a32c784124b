// The types and shapes at which a rule can apply.
import { getOrAdd } from '../../../base/maps';
import type { Opcode } from '../../../rules/notation/opcodes';
import { nodesOf, type Node, type Operation, type PatternRule } from '../../../rules/notation/tree';
import { faultAt, typeNamed, typesOf, type ComponentType } from '../../../rules/notation/types';
import { Domain, type ValueType } from '../../../semantics/values/values';
import { BOOL, scalarType } from '../model/graph';

export interface Instance {
  readonly rule: PatternRule;
  /** The type that the rule's head speaks of, such as `i32`. */
  readonly width: string;
  /** The components of a vector, and the rows and columns of a matrix. */
  readonly size: number;
  readonly typeOf: (node: Node) => ValueType;
  /** How many scalars a node of the pattern has. */
  readonly countOf: (node: Node) => number;
}

const INTEGERS = [8, 16, 32, 64].map((width) => scalarType(Domain.Integer, width));
const FLOATS = [16, 32, 64].map((width) => scalarType(Domain.Float, width));

export function nameOfType({ domain, width }: ValueType): string {
  return domain === Domain.Boolean ? 'bool' : `${domain === Domain.Float ? 'f' : 'i'}${width}`;
}

function choicesOf({ domain, widths }: ComponentType): readonly ValueType[] {
  if (domain === 'any') return [BOOL, ...INTEGERS, ...FLOATS];
  return domain === 'bool'
    ? [BOOL]
    : (domain === 'int' ? INTEGERS : FLOATS).filter(({ width }) => widths.includes(width));
}

export function isMatrixProduct({ shapes = '' }: Opcode): boolean {
  return shapes.length === 3 && shapes.includes('m') && !shapes.includes('s');
}

export function countFor(shape: string, size: number): number {
  return shape === 's' ? 1 : shape === 'm' ? size * size : size;
}

/** The shapes that the pattern's opcodes force on its nodes, as in `Opcode.shapes`. A name stands for all its nodes. */
function shapesOf(pattern: Node): Map<Node | string, string> {
  const shapes = new Map<Node | string, string>();
  const learn = (node: Node, shape: string | undefined): void => {
    const known = shapes.get(node.name ?? node) ?? '?';
    if (shape && known === '?') shapes.set(node.name ?? node, shape);
    else if (shape && shape !== '?' && shape !== known) throw faultAt(node.column, 'the shapes here do not agree');
  };
  const operations = nodesOf(pattern).filter((node) => node.kind === 'operation');
  for (let round = 0; round <= operations.length; round++) {
    for (const node of operations) {
      const all = [node, ...node.operands];
      // Its condition may be one for all.
      const alike =
        node.opcode.name === 'Select' && shapes.get(all[1].name ?? all[1]) !== 'v' ? all.toSpliced(1, 1) : all;
      if (node.opcode.shapes) all.forEach((each, i) => learn(each, node.opcode.shapes![i]));
      else for (const from of alike) for (const to of alike) learn(to, shapes.get(from.name ?? from));
    }
  }
  return shapes;
}

/** A cast keeps the number of bits, so its narrower side has more components. Undefined if no numbers fit the pattern. */
function lanesOfCasts(
  nodes: readonly Node[],
  casts: readonly Operation[],
  typeOf: Instance['typeOf'],
): Instance['countOf'] | undefined {
  const counts = new Map<Node | string, number>([[nodes[0].name ?? nodes[0], 1]]);
  const countOf = (node: Node): number => counts.get(node.name ?? node)!;
  for (const node of nodes.filter((each) => each.kind === 'operation')) {
    for (const operand of node.operands) {
      const count = countOf(node) * (casts.includes(node) ? typeOf(node).width / typeOf(operand).width : 1);
      if (getOrAdd(counts, operand.name ?? operand, () => count) !== count) return undefined;
    }
  }
  const least = Math.min(...counts.values());
  return (node) => countOf(node) / least;
}

/** Where each component stands alone, a scalar speaks for all shapes. Matrices are square, and in products 2×2. */
export function instancesOf(rule: PatternRule): Instance[] {
  const types = typesOf(rule);
  const nodes = nodesOf(rule.pattern);
  const operations = [...nodes, ...nodesOf(rule.result)].filter((node) => node.kind === 'operation');
  const head = typeNamed(rule.types)!.domain;
  const subject = nodes.find((node) => types.get(node)!.domain === head) ?? rule.pattern;
  const shapes = shapesOf(rule.pattern);
  const letters = new Set(shapes.values());
  const multipliesMatrices = operations.some(({ opcode }) => isMatrixProduct(opcode));
  const sizes = multipliesMatrices
    ? [2]
    : letters.has('v') || letters.has('m')
      ? [2, 3, 4]
      : letters.has('?')
        ? [1, 2, 3, 4]
        : [1];
  const casts = operations.filter(({ opcode }) => opcode.name === 'Bitcast');

  let assignments = [new Map<ComponentType, ValueType>()];
  for (const type of new Set([subject, ...types.keys()].map((node) => types.get(node)!)))
    assignments = assignments.flatMap((known) => choicesOf(type).map((choice) => new Map(known).set(type, choice)));
  return assignments.flatMap((assignment) => {
    const typeOf = (node: Node): ValueType => assignment.get(types.get(node)!)!;
    const resizes = nodes
      .filter((node) => node.kind === 'operation')
      .filter(({ opcode }) => /^[USF]Convert$/.test(opcode.name));
    const castTypes = casts.flatMap((node) => [typeOf(node), typeOf(node.operands[0])]);
    if (castTypes.includes(BOOL) || resizes.some((node) => typeOf(node) === typeOf(node.operands[0]))) return [];
    const lanes = lanesOfCasts(nodes, casts, typeOf);
    if (!lanes) return [];
    return sizes.map((size) => ({
      rule,
      width: nameOfType(typeOf(subject)),
      size,
      typeOf,
      countOf: (node) => lanes(node) * countFor(shapes.get(node.name ?? node) ?? 's', size),
    }));
  });
}
