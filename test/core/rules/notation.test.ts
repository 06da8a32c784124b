import { describe, expect, it } from 'vitest';
import { FUNCTIONS } from '../../../src/core/rules/notation/functions';
import { OPCODES } from '../../../src/core/rules/notation/opcodes';
import { parseLine } from '../../../src/core/rules/notation/parse';
import { printNode, printRule } from '../../../src/core/rules/notation/print';
import { nodesOf, reassociates, type Node } from '../../../src/core/rules/notation/tree';
import { typesOf } from '../../../src/core/rules/notation/types';
import { entriesFor } from '../../../src/core/rules/table';
import { LINES } from '../../../src/core/rules/table/lines';
import { FIRST_GLSL_CODE } from '../../../src/core/semantics/codes';
import { Glsl, Op } from '../../../src/core/spirv/generated/enums';

const TABLE = LINES.flatMap(parseLine);

describe('a line', () => {
  it.each([
    'xor-cancels int: (BitwiseXor y (BitwiseXor x y)) => x',
    'negated-difference float [NSZ]: (FNegate (FSub:once x y)) => (FSub y x)',
  ])('prints as it was written: %s', (line) => {
    expect(parseLine(line).map(printRule)).toEqual([line]);
    expect(parseLine(`${line} -- Since (this) is so.`)[0].reason).toBe('Since (this) is so.');
  });

  it('stands for each choice, linked or free', () => {
    const rules = parseLine('a int: (op (Not|SNegate x) unit) => x for op/unit in IAdd/0 IMul/1');
    expect(rules.map(({ pattern }) => printNode(pattern))).toEqual([
      '(IAdd (Not x) 0)',
      '(IAdd (SNegate x) 0)',
      '(IMul (Not x) 1)',
      '(IMul (SNegate x) 1)',
    ]);
  });

  it('has the most general types that both sides allow', () => {
    const typesIn = (line: string) => {
      const [rule] = parseLine(line);
      const types = typesOf(rule);
      const all = nodesOf(rule.pattern).map((node) => types.get(node)!);
      return all.map((type) => `${type.domain}${all.indexOf(type)}:${type.widths.length}`).join(' ');
    };
    expect(typesIn('a int: (UConvert (SConvert x)) => (UConvert x)')).toBe('int0:4 int1:4 int2:4');
    expect(typesIn('a i32: (UConvert (SConvert x)) => x')).toBe('int0:1 int1:4 int0:1');
    expect(typesIn('a f16,f32: (FOrdEqual x 1) => false')).toBe('bool0:0 float1:2 float1:2');
  });

  it('says whether it holds only over the reals', () => {
    const flagged = (flags: string) => reassociates(parseLine(`a float [${flags}]: (FAdd x 0) => x`)[0]);
    expect(['', 'NSZ NotNaN', 'NSZ AllowReassoc'].map(flagged)).toEqual([false, false, true]);
  });

  it.each([
    ['', 'column 1: expected a name, but found the end'],
    ['a (IAdd x 0) => x', 'column 3: expected int, float'],
    ['a float [Fast]: (FAdd x 0) => x', 'column 10: expected "]" or one of NotNaN'],
    ['a int: (Add x 0) => x', 'column 9: expected an opcode that rules know, but found "Add"'],
    ['a int: (IAdd x 0 => x', 'column 18: expected ")", but found "=>"'],
    ['a int: (IAdd x) => x', 'column 8: IAdd takes 2 operands, not 1'],
    ['a int: (IAdd x 0) => y', 'column 22: the pattern has no y'],
    ['a int: (IAdd x 0) => x x', 'column 24: expected "if"'],
    ['a int: (IAdd x 0.5) => x', 'column 16: this is of type float, where int is needed'],
    ['a float: (IAdd x 0) => x', 'column 10: nothing in this pattern is of type float'],
    ['a bool: (LogicalOr p 0) => p', 'column 22: a number is not of type bool'],
    ['a int: (IAdd x K) => x if (IEqual K 0)', 'column 27: a condition is a predicate'],
    ['a int: (IAdd x=(Not x) 0) => x', 'column 14: name an operation'],
    ['a int: (op x 0) => x for op in IAdd/0', 'column 32: expected one word for each of op'],
  ])('names the column of its fault: %s', (line, message) => {
    expect(() => parseLine(line)).toThrow(message);
  });
});

describe('the table', () => {
  it('reads back from its print', () => {
    const lines = TABLE.map(printRule);
    expect(lines.flatMap(parseLine).map(printRule)).toEqual(lines);
    expect(new Set(lines).size).toBe(lines.length);
  });

  it('gives each rule the prefilter that its pattern implies', () => {
    const entries = [...new Set(TABLE.map(({ pattern }) => pattern.opcode.code))].flatMap(entriesFor);
    const entryOf = new Map(entries.flatMap((entry) => entry.rules().map(({ line }) => [line, entry])));
    for (const rule of TABLE) {
      const { operands } = rule.pattern;
      const inner = operands.find((node) => node.kind === 'operation')?.opcode.code;
      const isConstant = (node: Node) => node.kind === 'constant' || (node.kind === 'literal' && node.text !== 'undef');
      expect(entryOf.get(printRule(rule)), printRule(rule)).toMatchObject({
        takesAnyType: rule.types === 'any',
        takesConstant: operands.some(isConstant),
        takesResultOf: inner && (expect.arrayContaining([inner < FIRST_GLSL_CODE ? inner : Op.ExtInst]) as unknown),
      });
    }
  });

  it('gives one reason for each name, on its first line', () => {
    const names = LINES.map((line) => line.split(' ')[0]);
    expect(LINES.map((line) => line.includes(' -- '))).toEqual(names.map((name, i) => name !== names[i - 1]));
    expect(new Set(names).size).toBeGreaterThanOrEqual(80);
  });

  it('uses every function', () => {
    const nodes = TABLE.flatMap(({ result, conditions }) => [result, ...conditions].flatMap(nodesOf));
    expect(new Set(nodes.flatMap((node) => (node.kind === 'call' ? node.callee : [])))).toEqual(
      new Set(FUNCTIONS.values()),
    );
  });

  it('names opcodes as the grammar does', () => {
    const renamed = [...OPCODES.values()].filter(
      ({ name, code }) => name !== (code < FIRST_GLSL_CODE ? Op[code] : Glsl[code - FIRST_GLSL_CODE]),
    );
    expect(renamed.map(({ name }) => name)).toEqual(['SignCast', 'Splat']);
  });
});
