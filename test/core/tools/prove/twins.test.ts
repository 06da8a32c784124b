import { expect, it } from 'vitest';
import { assemble } from '../../../../src/core';
import { parseModule } from '../../../../src/core/ir/parse';
import type { Id, Inst } from '../../../../src/core/ir/handles';
import { FUNCTIONS, type Argument } from '../../../../src/core/rules/notation/functions';
import { Matcher } from '../../../../src/core/rules/matcher';
import { ConstantFolder } from '../../../../src/core/semantics/constants/folder';
import { Domain, type ValueType } from '../../../../src/core/semantics/values/values';
import { Op } from '../../../../src/core/spirv/generated/enums';
import { edgeValuesOf } from '../../../../src/core/tools/prove/model/evaluate';
import { scalarType, type Expression } from '../../../../src/core/tools/prove/model/graph';
import { FoldingGraph } from '../../../../src/core/tools/prove/modules/folding';
import { TWINS } from '../../../../src/core/tools/prove/rules/twins';

const TYPES = [
  ...[8, 32, 64].map((width) => scalarType(Domain.Integer, width)),
  ...[16, 32, 64].map((width) => scalarType(Domain.Float, width)),
];
const BOUNDING = ['BitwiseAnd', 'ShiftRightLogical', 'ShiftLeftLogical', 'UMod'] as const;

const ir = parseModule(
  new Uint32Array(
    assemble(`
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      ${TYPES.map(({ domain, width }, i) => `%t${i} = ${domain === Domain.Float ? `OpTypeFloat ${width}` : `OpTypeInt ${width} 0`}`).join('\n')}
      %column = OpTypeVector %t4 2
      %matrix = OpTypeMatrix %column 2
      %five = OpConstant %t0 5
      %signature = OpTypeFunction %t0
      %f = OpFunction %t0 None %signature
      %entry = OpLabel
      ${TYPES.map((_, i) => `%x${i} = OpUndef %t${i}`).join('\n')}
      %m = OpUndef %matrix
      ${BOUNDING.map((op) => `%${op} = Op${op} %t0 %x0 %five`).join('\n')}
      OpReturnValue %x0
      OpFunctionEnd`).slice().buffer,
  ),
);
const m = new Matcher(ir, new ConstantFolder(ir));
const roots = ir.instructions().filter((inst) => ir.op(inst) === Op.Undef);
const rootOf = (type: ValueType): Inst => roots[TYPES.indexOf(type)];
const graph = new FoldingGraph();

/** Undefined where the rule does not apply. */
function twinOf(name: string, width: number, [a, b]: Expression[], lane = 0) {
  const required: Expression[] = [];
  const result = TWINS[name]!(
    { graph, width, lane, rows: 2, isReal: false, require: (each) => required.push(each) },
    a,
    b,
  );
  return required.every(({ bits }) => bits) ? result.bits : undefined;
}

const modelled = [...FUNCTIONS.values()].filter((each) => !('isGuard' in each));

it('has a twin for each function that a proof may use, and no other', () => {
  expect(Object.keys(TWINS).sort()).toEqual(modelled.map(({ name }) => name).sort());
});

it.each(modelled.filter(({ name }) => name !== 'identity'))('$name claims no more than its twin', (named) => {
  const letters = named.signature.slice(1);
  const fits = (letter: string) =>
    TYPES.filter(({ domain }) => 'ac'.includes(letter) || 'ij'.includes(letter) === (domain === Domain.Integer));
  let agreed = 0;
  for (const first of fits(letters[0])) {
    for (const second of letters[0] === letters.at(-1) ? [first] : fits(letters[1])) {
      const values = (type: ValueType) => (letters === 'ac' ? [0n] : edgeValuesOf(type));
      for (const pair of values(first).flatMap((x) =>
        values(second).map((y) => [graph.constant(first, x), graph.constant(second, y)]),
      )) {
        const [a, b] = pair.map(({ type, bits }): Argument => ({ type: ir.type(rootOf(type)), value: bits }));
        const found =
          'holds' in named
            ? named.holds(m, rootOf(first), a, b)
              ? 1n
              : undefined
            : named.compute(m, rootOf(first), a, b)?.value;
        if (found === undefined) continue;
        expect(twinOf(named.name, first.width, pair), pair.map(({ bits }) => bits).join()).toBe(found);
        agreed++;
      }
    }
  }
  expect(agreed).toBeGreaterThan(0);
});

it('knows of the bits of a result only what holds for every operand', () => {
  const [byte] = TYPES;
  let agreed = 0;
  for (const op of BOUNDING) {
    const id: Id = ir.id(ir.instructions().find((inst) => ir.op(inst) === Op[op])!);
    const results = new Set(
      Array.from({ length: 256 }, (_, x) => graph.compute(Op[op], graph.constant(byte, x), graph.constant(byte, 5))),
    );
    for (const named of modelled.filter(({ signature }) => signature === 'bii')) {
      for (const bits of edgeValuesOf(byte)) {
        if (!('holds' in named) || !named.holds(m, roots[0], id, { type: ir.type(roots[0]), value: bits })) continue;
        expect(
          [...results].every((x) => twinOf(named.name, 8, [x, graph.constant(byte, bits)])),
          `${named.name} ${op} ${bits}`,
        ).toBe(true);
        agreed++;
      }
    }
  }
  expect(agreed).toBeGreaterThan(50);
});

it.each([
  [1, 0, -0, 1],
  [1, 0, 0, -1],
  [1, 1, 0, 1],
  [0, 1, 1, 0],
])('takes %d %d %d %d for the identity as its twin does', (...numbers) => {
  const [named, lanes] = [FUNCTIONS.get('identity')!, numbers.map((x) => graph.float(TYPES[4], x))];
  const matrix = {
    type: ir.type(roots.at(-1)!),
    value: [0, 2].map((at) => lanes.slice(at, at + 2).map(({ bits }) => bits)),
  };
  expect('holds' in named && named.holds(m, roots[4], matrix, matrix)).toBe(
    lanes.every((lane, i) => twinOf('identity', 32, [lane], i)),
  );
});
