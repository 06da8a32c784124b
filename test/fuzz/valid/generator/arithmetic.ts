// Expressions: the patterns of the simplifier's table, near misses of them, and random trees.
import { getOrAdd } from '../../../../src/core/base/maps';
import { OPCODES, type Opcode } from '../../../../src/core/rules/notation/opcodes';
import { parseLine } from '../../../../src/core/rules/notation/parse';
import { nodesOf, type Node, type Operation } from '../../../../src/core/rules/notation/tree';
import { LINES } from '../../../../src/core/rules/table/lines';
import { Glsl, Op } from '../../../../src/core/spirv/generated/enums';
import {
  BOOL,
  domainOf,
  isPlain,
  lanesOf,
  matrix,
  scalar,
  scalarOf,
  shapedLike,
  times,
  vector,
  WIDTHS,
  withSign,
  type Domain,
  type Type,
} from './types';
import type { Values } from './values';
import type { Value, Writer } from './writer';

const group = (signature: string, names: string) =>
  names.split(' ').map((name): Opcode => ({ name, signature, code: 0, commutes: false, shapes: undefined }));

/** With some that no rule names, for the constant evaluator. */
const ALL_OPCODES = [
  ...OPCODES.values(),
  ...group('ii', 'SSign BitCount FindILsb FindUMsb FindSMsb'),
  ...group('ff', 'FSign Fract Sin Cos Exp2 Log2 InverseSqrt'),
  ...group('fff', 'Step FMod FRem'),
];

const PATTERNS = LINES.map((line) => parseLine(line).map(({ pattern }) => pattern));

const UNSIGNED = /^(UDiv|UMod|UConvert|ConvertFToU)$/;
const ONLY_32_BITS = /^(BitReverse|BitCount|Find)/;
const UP_TO_32_BITS = /^(Pow|Sin|Cos|Exp2|Log2)$/;
const INEXACT = /^(FDiv|FMod|FRem|Round|Length|Distance|Sqrt|InverseSqrt|Pow|Sin|Cos|Exp2|Log2)$/;
const CONTRACTIBLE = /^(FAdd|FSub|FMul|FDiv|FNegate|Dot|OuterProduct)$|Times/;
/** For each operand, the opcodes that are undefined for some of its values. */
const NEEDS_SMALL = [/^(SRem|SMod|Sqrt|InverseSqrt|Pow|Log2|ConvertFTo.)$/, /^(Shift.*|[US]Div|[USF]Mod|[SF]Rem)$/];
const FAST_MATH = [
  'None',
  'NSZ',
  'AllowRecip',
  'AllowContract',
  'AllowReassoc|NSZ',
  'AllowContract|AllowReassoc|AllowTransform|NSZ|AllowRecip',
];
const DOMAINS: Partial<Record<string, Domain>> = { i: 'int', j: 'int', f: 'float', g: 'float', b: 'bool' };

/** What the nodes of one expression share. */
interface Choices {
  readonly names: Map<string, Value>;
  readonly smallNames: ReadonlySet<string | undefined>;
  readonly components: Record<Domain, Type>;
  /** Of a vector whose size the result does not tell. */
  readonly lanes: number;
}

export class Arithmetic {
  constructor(
    private readonly w: Writer,
    private readonly values: Values,
  ) {}

  expression(): Value {
    const { w } = this;
    const tree = w.oneIn(4) ? this.randomTree(w.pick(ALL_OPCODES), 1) : w.pick(w.pick(PATTERNS));
    const operations = nodesOf(tree).filter((node) => node.kind === 'operation');
    const has = (names: RegExp) => operations.some(({ opcode }) => names.test(opcode.name));
    if (w.isExact && has(INEXACT)) return this.expression();
    const [int, float] = [w.scalar('int'), w.scalar('float')];
    const choices: Choices = {
      names: new Map(),
      smallNames: new Set(
        operations.flatMap(({ opcode, operands }) =>
          operands.filter((_, i) => this.needsSmall(opcode, i)).map(({ name }) => name),
        ),
      ),
      components: {
        bool: BOOL,
        int: scalar('int', has(ONLY_32_BITS) ? 32 : int.width, int.isSigned && !has(UNSIGNED)),
        float: has(UP_TO_32_BITS) ? scalar('float', Math.min(float.width, 32)) : float,
      },
      lanes: 2 + w.below(3),
    };
    const inner = operations
      .map(({ opcode }) => DOMAINS[opcode.signature[0]])
      .find((domain) => domain && domain !== 'bool');
    const hasTruths = nodesOf(tree).some((node) => node.kind === 'literal' && /true|false/.test(node.text));
    const domain = DOMAINS[tree.opcode.signature[0]] ?? inner ?? (hasTruths ? 'bool' : domainOf(w.scalar()));
    const component = choices.components[domain];
    const shape = tree.opcode.shapes?.[0] ?? (has(/Splat|TimesScalar/) ? 'v' : '?');
    const lanes = shape === 's' || (shape === '?' && w.oneIn(2)) ? 1 : choices.lanes;
    const type = vector(component, lanes);
    return this.values.settled(this.operation(tree, shape === 'm' ? matrix(type, w.pick([lanes, 2])) : type, choices));
  }

  /** A sum or a product that is decorated not to wrap, which holds below the limit of its operands. */
  withoutWrap(a: Value, b: Value): Value {
    const { w } = this;
    const result = w.op(w.pick(['IAdd', 'IMul']), a.type, a, b);
    if (w.minorVersion < 4) w.extensions.add('SPV_KHR_no_integer_wrap_decoration');
    w.decorate(result.id, w.pick(['NoSignedWrap', 'NoUnsignedWrap']));
    return result;
  }

  private randomTree(opcode: Opcode, depth: number): Operation {
    const { w } = this;
    const isConstant = w.oneIn(3);
    const operands = Array.from(opcode.signature.slice(1), (letter): Node => {
      const fitting = ALL_OPCODES.filter(({ signature }) => DOMAINS[signature[0]] === DOMAINS[letter]);
      if (depth > 0 && !isConstant && w.oneIn(2)) return this.randomTree(w.pick(fitting), depth - 1);
      return {
        kind: isConstant || w.oneIn(4) ? 'constant' : 'variable',
        name: `${isConstant}${w.below(4)}`,
        column: 0,
      };
    });
    return { kind: 'operation', opcode, operands, isOnce: false, column: 0 };
  }

  private needsSmall({ name }: Opcode, operand: number) {
    return NEEDS_SMALL.at(operand)?.test(name) === true || (this.w.isExact && /^Convert.ToF$/.test(name));
  }

  private node(node: Node, type: Type, choices: Choices): Value {
    const { w, values } = this;
    if (node.kind === 'operation' && this.fits(node.opcode, type)) return this.operation(node, type, choices);
    if (
      node.kind === 'literal' &&
      node.text !== 'undef' &&
      !w.oneIn(10) &&
      /true|false/.test(node.text) === (domainOf(type) === 'bool')
    )
      return w.constant(type, () => (node.text === '+-0' ? w.pick(['0', '-0.0']) : node.text));
    if (node.kind !== 'variable' && node.kind !== 'constant') return values.any(type);
    if (w.oneIn(16)) return values.any(type);
    return getOrAdd(choices.names, `${node.name} ${type.name}`, () => {
      const isSmall = choices.smallNames.has(node.name) && isPlain(type) && domainOf(type) !== 'bool';
      if (node.kind === 'variable')
        return isSmall
          ? values.small(values.variable(type))
          : w.oneIn(8)
            ? this.choiceOfConstants(type)
            : values.variable(type);
      if (type.kind !== 'matrix' || w.oneIn(2)) return isSmall ? values.smallConstant(type) : values.constant(type);
      let at = 0;
      return w.constant(type, () => Number(at++ % (lanesOf(type.parts[0]) + 1) === 0));
    });
  }

  private choiceOfConstants(type: Type): Value {
    const { w, values } = this;
    if (!isPlain(type)) return values.constant(type);
    return w.op('Select', type, values.variable(shapedLike(type, BOOL)), values.constant(type), values.constant(type));
  }

  private fits({ name, signature, shapes }: Opcode, type: Type) {
    const shape = type.kind === 'matrix' ? 'm' : type.kind === 'vector' ? 'v' : 's';
    return (
      (shapes ? shapes[0] === shape : shape !== 'm') &&
      (DOMAINS[signature[0]] ?? domainOf(type)) === domainOf(type) &&
      (type.width === 32 || !ONLY_32_BITS.test(name)) &&
      (type.width <= 32 || !UP_TO_32_BITS.test(name))
    );
  }

  private operation(node: Operation, type: Type, choices: Choices): Value {
    const { w } = this;
    const { name } = node.opcode;
    if (UNSIGNED.test(name) && type.isSigned)
      return w.op('Bitcast', type, this.operation(node, withSign(type, false), choices));
    if (name === 'Bitcast' && (domainOf(type) === 'bool' || (w.isExact && domainOf(type) === 'float')))
      return this.node(node.operands[0], type, choices);
    const operands = this.operandTypes(node.opcode, type, choices).map((of, i) =>
      this.operand(node, i, of, type.width, choices),
    );
    if (node.opcode.commutes && w.oneIn(3)) operands.unshift(...operands.splice(1, 1));
    if (name === 'Splat') return w.op('CompositeConstruct', type, ...times(lanesOf(type), () => operands[0]));
    if (name === 'SignCast') return w.op('Bitcast', type, ...operands);
    const result = name in Glsl && !(name in Op) ? w.glsl(name, type, ...operands) : w.op(name, type, ...operands);
    if (CONTRACTIBLE.test(name) && w.oneIn(w.hasFastMathFlags ? 2 : 8)) this.oblige(result);
    // Another use keeps the rules that want `:once` away.
    if (w.oneIn(8) && (domainOf(type) !== 'float' || !w.isExact)) this.values.keep(result);
    return name === 'Trunc' ? { ...result, isSmall: operands[0].isSmall } : result;
  }

  /** `width` is that of the result. */
  private operand({ opcode, operands }: Operation, index: number, type: Type, width: number, choices: Choices): Value {
    const { w, values } = this;
    const node = operands[index];
    const { name } = opcode;
    if (name.endsWith('Clamp') && index > 0)
      return getOrAdd(choices.names, `bound ${index} ${type.name}`, () => w.filled(type, 2 * index - 1 - w.below(2)));
    // Only the least integer overflows when it is divided by -1.
    const dividesByMinusOne = name === 'SDiv' && operands[1].kind === 'literal' && operands[1].text === '-1';
    if (dividesByMinusOne) return index === 0 ? values.small(values.variable(type)) : w.filled(type, -1);
    if (!this.needsSmall(opcode, index)) return this.node(node, type, choices);
    if (node.kind === 'literal') return w.filled(type, node.text);
    if (node.kind === 'constant' && index === 1 && domainOf(type) === 'int' && w.oneIn(2))
      return w.filled(
        type,
        name.startsWith('Shift') ? w.below(width) : name === 'SDiv' ? -2 - w.below(100) : 2 ** w.below(width - 1),
      );
    if (node.kind === 'operation' && node.opcode.name === 'Trunc')
      choices = { ...choices, smallNames: new Set(node.operands.map((operand) => operand.name)) };
    const value = this.node(node, type, choices);
    const isSquare =
      node.kind === 'operation' &&
      node.opcode.name === 'Dot' &&
      name === 'Sqrt' &&
      node.operands.every((operand) => operand.name === 'x');
    return isSquare ? value : values.small(value);
  }

  private operandTypes({ name, signature, shapes }: Opcode, type: Type, { components, lanes }: Choices): Type[] {
    const { w } = this;
    const component = scalarOf(type);
    const [some, rows, columns] = [vector(component, lanes), type.parts[0], vector(component, lanesOf(type))];
    if (name === 'Transpose') return [matrix(columns, lanesOf(rows))];
    if (name === 'VectorTimesMatrix') return [some, matrix(some, lanesOf(type))];
    if (name === 'MatrixTimesVector') return [matrix(type, lanes), some];
    if (name === 'MatrixTimesMatrix') return [matrix(rows, lanes), matrix(some, lanesOf(type))];
    if (name === 'OuterProduct') return [rows, columns];
    if (shapes)
      return Array.from(shapes.slice(1), (shape) => (shape === 's' ? component : shape === shapes[0] ? type : some));
    if (name === 'SignCast') return [withSign(type, !type.isSigned)];
    if (name === 'Bitcast') {
      const domain = w.isExact ? 'int' : w.pick(['int', 'float'] as const);
      const bits = type.width * lanesOf(type);
      const widths = WIDTHS[domain].filter(
        (width) => [1, 2, 3, 4].includes(bits / width) && ((bits / width) % 3 === 0) === (lanesOf(type) === 3),
      );
      const width = w.pick(widths);
      return [widths.length > 0 ? vector(scalar(domain, width, w.oneIn(2)), bits / width) : type];
    }
    if (name.endsWith('Convert')) {
      const domain = domainOf(type);
      return [
        shapedLike(
          type,
          scalar(domain, w.pick(WIDTHS[domain].filter((width) => width !== type.width)), name === 'SConvert'),
        ),
      ];
    }
    return Array.from(signature.slice(1), (letter) => {
      if (letter === signature[0]) return type;
      return name === 'Select' && w.minorVersion >= 4 && w.oneIn(2)
        ? BOOL
        : shapedLike(type, components[DOMAINS[letter]!]);
    });
  }

  private oblige({ id, type }: Value) {
    const { w } = this;
    if (w.hasFastMathFlags) {
      w.require('FloatControls2', 'SPV_KHR_float_controls2');
      // Only exact floats are sure to be finite.
      w.decorate(id, `FPFastMathMode ${w.pick(FAST_MATH)}${w.isExact && w.oneIn(2) ? '|NotNaN|NotInf' : ''}`);
    } else w.decorate(id, type.width === 32 && !w.suitsDriver && w.oneIn(2) ? 'RelaxedPrecision' : 'NoContraction');
  }
}
