import { describe, expect, it } from 'vitest';
import { Dice } from '../../../../src/core/exec/resources/generate';
import { OPCODES } from '../../../../src/core/rules/notation/opcodes';
import { glsl } from '../../../../src/core/semantics/codes';
import { decodeFloat } from '../../../../src/core/semantics/values/floats';
import { Domain, Shape, scalarsOf, type ValueType } from '../../../../src/core/semantics/values/values';
import { Glsl, Op } from '../../../../src/core/spirv/generated/enums';
import { edgeValuesOf, evaluate, operationOf } from '../../../../src/core/tools/prove/model/evaluate';
import { BOOL, Graph, IS_UNDEFINED, scalarType, type Expression } from '../../../../src/core/tools/prove/model/graph';
import { lanesOf } from '../../../../src/core/tools/prove/model/lanes';
import { MEANINGS } from '../../../../src/core/tools/prove/model/meanings';
import { Query } from '../../../../src/core/tools/prove/model/query';
import { FoldingGraph } from '../../../../src/core/tools/prove/modules/folding';
import { ask, type Solver } from '../../../../src/core/tools/prove/model/solver';

/** For each opcode and width. Every edge value of the first operand is among them. */
const CASES = 23;

const MORE_SIGNATURES: [string, number[]][] = [
  ['ii', [Op.BitCount, ...[Glsl.FindILsb, Glsl.FindUMsb, Glsl.FindSMsb, Glsl.SSign].map(glsl)]],
  ['iijj', [Op.BitFieldUExtract, Op.BitFieldSExtract]],
  ['iiijj', [Op.BitFieldInsert]],
  ['bf', [Op.IsNormal]],
  ['fff', [glsl(Glsl.Step)]],
  [
    'ff',
    [Glsl.Fract, Glsl.FSign, Glsl.InverseSqrt, Glsl.Log, Glsl.Log2, Glsl.Asin, Glsl.Acos, Glsl.Acosh, Glsl.Atanh].map(
      glsl,
    ),
  ],
];

const signatureOf = (code: number) =>
  [...OPCODES.values()].find((opcode) => opcode.code === code)?.signature ??
  MORE_SIGNATURES.find(([, codes]) => codes.includes(code))![0];

const integers = [8, 16, 32, 64].map((width) => scalarType(Domain.Integer, width));
const floats = [16, 32, 64].map((width) => scalarType(Domain.Float, width));

/** All NaNs are one. */
const shown = (bits: bigint | undefined, { domain, width }: ValueType) =>
  bits !== undefined && domain === Domain.Float ? decodeFloat(bits, width) : bits;

export function describeMeanings(solver: Solver) {
  describe("the solver's meanings", () => {
    it('agree with the constant evaluator on edge values', async () => {
      const [graph, dice] = [new Graph(), new Dice(1)];
      const cases = new Set<Expression>();
      for (const code of MEANINGS.keys()) {
        const signature = signatureOf(code);
        for (let at = 0; at < (signature.includes('i') ? 4 : 3); at++) {
          for (let i = 0; i < CASES; i++) {
            const letters = {
              b: BOOL,
              i: integers[at],
              j: dice.pick(integers),
              f: signature.includes('i') ? dice.pick(floats) : floats[at],
              g: dice.pick(floats),
            };
            const [type, ...types] = Array.from(signature, (letter) => letters[letter as 'b']);
            const edges = types.map(edgeValuesOf);
            const values = edges.map((each, k) => (k === 0 ? each[i % each.length] : dice.pick(each)));
            cases.add(graph.apply(code, type, ...types.map((operand, k) => graph.constant(operand, values[k]))));
          }
        }
      }
      const { model } = await ask(
        solver,
        new Query(),
        1e9,
        [...cases].flatMap((each) => [each, graph.test(IS_UNDEFINED, each)]),
      );
      const wrong = [...cases].flatMap((each) => {
        const values = each.operands.map(({ bits }) => bits);
        const expected = evaluate(each, values);
        const value = MEANINGS.get(each.code)!.value ? model.get(each) : expected;
        const found = model.get(graph.test(IS_UNDEFINED, each)) === 0n ? value : undefined;
        return Object.is(shown(found, each.type), shown(expected, each.type))
          ? []
          : { code: each.code, width: each.type.width, values, found, expected };
      });
      expect(wrong.slice(0, 20)).toEqual([]);
    }, 120_000);

    it('take vectors and matrices apart as the evaluator does', () => {
      const [graph, dice, scalar] = [new FoldingGraph(), new Dice(2), floats[1]];
      const composite = (shape: Shape, part: ValueType, count: number) => ({ ...scalar, shape, count, parts: [part] });
      const [v2, v3] = [2, 3].map((count) => composite(Shape.Vector, scalar, count));
      const [m23, m32, m33] = [
        composite(Shape.Matrix, v3, 2),
        composite(Shape.Matrix, v2, 3),
        composite(Shape.Matrix, v3, 3),
      ];
      const valueOf = (type: ValueType): never =>
        (type.count
          ? Array.from({ length: type.count }, () => valueOf(type.parts[0]))
          : graph.float(scalar, dice.fraction() * 9).bits) as never;
      const cases: [number, ValueType, ...ValueType[]][] = [
        [Op.Dot, scalar, v3, v3],
        [Op.Transpose, m32, m23],
        [Op.OuterProduct, m23, v3, v2],
        [Op.MatrixTimesScalar, m23, m23, scalar],
        [Op.MatrixTimesVector, v3, m23, v2],
        [Op.VectorTimesMatrix, v2, v3, m23],
        [Op.MatrixTimesMatrix, m33, m23, m32],
        [Op.Bitcast, integers[3], v2],
        [Op.Bitcast, { ...composite(Shape.Vector, integers[0], 4), width: 8 }, scalar],
        [glsl(Glsl.Length), scalar, v3],
        [glsl(Glsl.Distance), scalar, v3, v3],
        [glsl(Glsl.FMix), v2, v2, v2, v2],
        [glsl(Glsl.Fma), v2, v2, v2, v2],
      ];
      for (const [code, type, ...types] of cases) {
        const operands = types.map((each) => ({ type: each, value: valueOf(each) }));
        const expected = scalarsOf(operationOf(code)!.compute(type, operands, [])!);
        const form = {
          type: type.width === 32 ? scalar : scalarType(Domain.Integer, type.width),
          count: expected.length,
          rows: types[0].parts.at(0)?.count ?? 1,
        };
        const lanes = operands.map(({ value }) =>
          scalarsOf(value).map((bits) => graph.constant(scalar, bits as bigint)),
        );
        expect(
          lanesOf(graph, code, form, lanes)!.map(({ bits }) => bits),
          `code ${code}`,
        ).toEqual(expected);
      }
    });
  });
}
