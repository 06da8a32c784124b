import { encodeFloat } from '../../../src/core/semantics/values/floats';

// A small notation for the functions on which rules are tried.
//
//   (IAdd x 1)         an instruction; it has the type of its first operand, and equal expressions are one value
//   (FAbs x)           GLSL.std.450 needs no prefix
//   (Phi p a b)        a selection on p, and the phi at its merge
//   x y z w, p q       parameters of the case's type T, and booleans of the same shape
//   3 -1 0.5 true      that constant in every component; [1,0,0] gives each
//   J K, undef, null   constants drawn from the edge values, and OpUndef and OpConstantNull
//   #2                 a literal operand
//   x:S (Dot:S x y)    another type: S is the scalar of T, B its booleans, U has the other sign, V is a vector of four
//                      S, or one such as bool, i8, u64, f16, v3f32, m2v3f32 (two columns), a5u32, su32 (two members)

export interface Random {
  below(limit: number): number;
  pick<T>(items: readonly T[]): T;
}

export function seeded(seed: number): Random {
  let state = seed;
  const below = (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  return { below, pick: (items) => items[below(items.length)] };
}

export function edgeInteger(random: Random, width: number) {
  const top = 1n << BigInt(width - 1);
  const any = [0, 1, 2, 3].reduce((bits) => (bits << 16n) | BigInt(random.below(0x10000)), 0n);
  const edges = [0n, 1n, 2n, 3n, 7n, 8n, 15n, -1n, -2n, top, top - 1n, top + 1n, BigInt(width - 1), BigInt(width)];
  return BigInt.asUintN(width, random.pick([...edges, any, any, any % 16n, any % 256n]));
}

export function moderateFloat(random: Random, width: number) {
  return encodeFloat(random.pick([1, -1]) * random.pick([0, 1, 2, 3, 0.5, 0.1, 0.75, 1.5, 7, 10.3]), width);
}

export function edgeFloat(random: Random, width: number) {
  if (random.below(3) > 0) return moderateFloat(random, width);
  const infinity = encodeFloat(Infinity, width);
  const sign = BigInt(random.below(2)) << BigInt(width - 1);
  return sign | random.pick([0n, 1n, infinity, infinity - 1n, encodeFloat(NaN, width), edgeInteger(random, width)]);
}

const GLSL =
  /^([FSUN](Abs|Min|Max|Clamp|Mix|Sign)|Fma|Pow|Sqrt|Floor|Ceil|Trunc|RoundEven|Length|Distance|Find\w+|Sin)$/;
const TESTS = /Equal$|Than$/;

function partsOf(type: string) {
  const match = /^(?:[vma](\d+)|s)(.+)$/.exec(type);
  return match ? { count: Number(match[1] || 2), element: match[2] } : undefined;
}

const scalarOf = (type: string): string => (partsOf(type) ? scalarOf(partsOf(type)!.element) : type);
const booleansOf = (type: string) => type.replace(/[iuf]\d+$/, 'bool');

/** Assembly for a module whose one function returns the expression. */
export function moduleFor(expression: string, caseType: string, random: Random) {
  const globals: string[] = [];
  const parameters: { id: string; type: string }[] = [];
  const code: string[] = [];
  const known = new Map<string, string>();
  let block = '%entry';

  const define = (lines: string[], text: string, key = text) => {
    if (!known.has(key)) {
      known.set(key, `%n${known.size}`);
      lines.push(`${known.get(key)!} = ${text}`);
    }
    return known.get(key)!;
  };

  const typeId = (type: string): string => {
    const parts = partsOf(type);
    if (type === 'bool') return define(globals, 'OpTypeBool');
    if (type.startsWith('f')) return define(globals, `OpTypeFloat ${type.slice(1)}`);
    if (!parts) return define(globals, `OpTypeInt ${type.slice(1)} ${type.startsWith('i') ? 1 : 0}`);
    const element = typeId(parts.element);
    if (type.startsWith('s')) return define(globals, `OpTypeStruct ${element} ${element}`, type);
    if (type.startsWith('a'))
      return define(globals, `OpTypeArray ${element} ${constant('u32', () => `${parts.count}`)}`);
    return define(globals, `${type.startsWith('v') ? 'OpTypeVector' : 'OpTypeMatrix'} ${element} ${parts.count}`);
  };

  const constant = (type: string, next: () => string): string => {
    const parts = partsOf(type);
    if (parts) {
      const ids = Array.from({ length: parts.count }, () => constant(parts.element, next));
      return define(globals, `OpConstantComposite ${typeId(type)} ${ids.join(' ')}`);
    }
    const text = next();
    if (type === 'bool') return define(globals, `OpConstant${text === 'true' ? 'True' : 'False'} ${typeId(type)}`);
    const width = Number(type.slice(1));
    const bits = type.startsWith('f') && !text.startsWith('0x') ? encodeFloat(Number(text), width) : BigInt(text);
    const extended = type.startsWith('i') ? BigInt.asIntN(width, bits) : BigInt.asUintN(width, bits);
    const words = (width > 32 ? [extended, extended >> 32n] : [extended]).map((word) => `!${BigInt.asUintN(32, word)}`);
    return define(globals, `OpConstant ${typeId(type)} ${words.join(' ')}`);
  };

  const edgeText = (scalar: string) => {
    if (scalar === 'bool') return random.pick(['true', 'false']);
    return `0x${(scalar.startsWith('f') ? edgeFloat : edgeInteger)(random, Number(scalar.slice(1))).toString(16)}`;
  };

  const resolve = (type: string) =>
    ({
      T: caseType,
      S: scalarOf(caseType),
      B: booleansOf(caseType),
      U: caseType.replace(/[iu]/, (sign) => (sign === 'i' ? 'u' : 'i')),
      V: `v4${scalarOf(caseType)}`,
    })[type] ?? type;

  const atom = (name: string, type: string) => {
    const key = `${name}:${type}`;
    if (name.startsWith('#')) return name.slice(1);
    if (name === 'undef' || name === 'null') {
      return define(globals, `${name === 'null' ? 'OpConstantNull' : 'OpUndef'} ${typeId(type)}`);
    }
    if (/^[a-z]$/.test(name)) {
      const id = `%${name}_${type}`;
      if (!parameters.some((parameter) => parameter.id === id)) parameters.push({ id, type: typeId(type) });
      return id;
    }
    if (/^[A-Z]$/.test(name)) {
      const common = random.below(2) ? edgeText(scalarOf(type)) : undefined;
      const id = known.get(key) ?? constant(type, () => common ?? edgeText(scalarOf(type)));
      known.set(key, id);
      return id;
    }
    const texts = name.replace(/[[\]]/g, '').split(',');
    let at = 0;
    return constant(type, () => texts[at++ % texts.length]);
  };

  const phi = (type: string, [condition, ifTrue, ifFalse]: string[]) => {
    const [from, then, merge] = [block, `%then${code.length}`, `%merge${code.length}`];
    code.push(`OpSelectionMerge ${merge} None`, `OpBranchConditional ${condition} ${then} ${merge}`);
    code.push(`${then} = OpLabel`, `OpBranch ${merge}`, `${merge} = OpLabel`);
    block = merge;
    return define(code, `OpPhi ${typeId(type)} ${ifTrue} ${then} ${ifFalse} ${from}`);
  };

  const tokens = expression.match(/[()]|[^\s()]+/g)!.reverse();
  const parse = (): { id: string; type: string } => {
    const token = tokens.pop()!;
    const [name, given] = (token === '(' ? tokens.pop()! : token).split(':');
    if (token !== '(') {
      const type = resolve(given || (/^(p|q|true|false)$/.test(name) ? 'B' : 'T'));
      return { id: atom(name, type), type };
    }
    const operands = [];
    while (tokens.at(-1) !== ')') operands.push(parse());
    tokens.pop();
    const { type: like } = operands[/^(Select|Phi|CompositeInsert)$/.test(name) ? 1 : 0];
    const implied = TESTS.test(name) ? booleansOf(like) : like;
    const type = given ? resolve(given) : implied;
    const ids = operands.map(({ id }) => id);
    if (name === 'Phi') return { id: phi(type, ids), type };
    const head = GLSL.test(name) ? `OpExtInst ${typeId(type)} %glsl ${name}` : `Op${name} ${typeId(type)}`;
    return { id: define(code, `${head} ${ids.join(' ')}`), type };
  };

  const result = parse();
  const signature = define(
    globals,
    `OpTypeFunction ${[typeId(result.type), ...parameters.map(({ type }) => type)].join(' ')}`,
  );
  return [
    ...['Shader', 'Linkage', 'Int8', 'Int16', 'Int64', 'Float16', 'Float64'].map((name) => `OpCapability ${name}`),
    '%glsl = OpExtInstImport "GLSL.std.450"',
    'OpMemoryModel Logical GLSL450',
    ...globals,
    `%f = OpFunction ${typeId(result.type)} None ${signature}`,
    ...parameters.map(({ id, type }) => `${id} = OpFunctionParameter ${type}`),
    '%entry = OpLabel',
    ...code,
    `OpReturnValue ${result.id}`,
    'OpFunctionEnd',
  ].join('\n');
}
