import fc from 'fast-check';
import type { FlowGraph } from '../../../src/core/layout/flow-layout';

/** A structured program. `exit` leaves through whichever of return, break and continue is legal where it stands. */
export type Statement =
  | { kind: 'exit'; how: 'return' | 'break' | 'continue'; isConditional?: boolean }
  | { kind: 'if'; whenTrue?: Statement[]; whenFalse?: Statement[] }
  | { kind: 'loop'; body: Statement[]; testsLast?: boolean }
  | { kind: 'switch'; cases: { body: Statement[]; fallsThrough: boolean }[]; hasDefault: boolean };

export function node(successors: number[] = [], merge = -1, continueTarget = -1) {
  return { width: 100, height: 40, successors, merge, continueTarget };
}

export interface Program extends FlowGraph {
  nodes: ReturnType<typeof node>[];
  /** Each construct's header and merge block, and all its blocks, the header included. */
  constructs: { header: number; merge: number; members: number[] }[];
}

interface Targets {
  break?: number;
  continue?: number;
}

/** The graph that a compiler would emit. */
export function compile(statements: Statement[]): Program {
  const program: Program = { nodes: [], constructs: [] };
  const { nodes } = program;
  const add = () => nodes.push(node()) - 1;

  function sequence(body: Statement[], first: number, next: number | undefined, targets: Targets) {
    let at = first;
    for (const statement of body) {
      if (statement.kind !== 'exit') {
        at = construct(statement, at, targets);
        continue;
      }
      const target = statement.how === 'return' ? undefined : targets[statement.how];
      if (target === undefined) return;
      nodes[at].successors = statement.isConditional ? [target, add()] : [target];
      if (!statement.isConditional) return;
      at = nodes[at].successors[1];
    }
    if (next !== undefined) nodes[at].successors = [next];
  }

  function construct(statement: Exclude<Statement, { kind: 'exit' }>, at: number, targets: Targets) {
    const header = statement.kind === 'loop' ? add() : at;
    const merge = add();
    const arm = (body: Statement[] | undefined, next: number, inner: Targets) => {
      if (!body) return next;
      const first = add();
      sequence(body, first, next, inner);
      return first;
    };
    nodes[header].merge = merge;
    if (statement.kind === 'if') {
      nodes[header].successors = [arm(statement.whenTrue, merge, targets), arm(statement.whenFalse, merge, targets)];
    } else if (statement.kind === 'loop') {
      const latch = (nodes[header].continueTarget = add());
      const body = arm(statement.body, latch, { break: merge, continue: latch });
      nodes[at].successors = [header];
      nodes[header].successors = statement.testsLast ? [body] : [body, merge];
      nodes[latch].successors = statement.testsLast ? [header, merge] : [header];
    } else {
      const firsts = statement.cases.map(add);
      statement.cases.forEach(({ body, fallsThrough }, i) => {
        sequence(body, firsts[i], (fallsThrough ? firsts.at(i + 1) : undefined) ?? merge, { ...targets, break: merge });
      });
      nodes[header].successors = statement.hasDefault ? firsts : [merge, ...firsts];
    }
    const members = [header, ...Array.from({ length: nodes.length - merge - 1 }, (_, i) => merge + 1 + i)];
    program.constructs.push({ header, merge, members });
    return merge;
  }

  sequence(statements, add(), undefined, {});
  return program;
}

const { body } = fc.letrec<{ body: Statement[]; statement: Statement }>((tie) => ({
  body: fc.array(tie('statement'), { maxLength: 3 }),
  statement: fc.oneof(
    { maxDepth: 4 },
    fc.record({
      kind: fc.constant('exit'),
      how: fc.constantFrom('return', 'break', 'continue'),
      isConditional: fc.boolean(),
    }),
    fc.record({ kind: fc.constant('if'), whenTrue: tie('body'), whenFalse: tie('body') }, { requiredKeys: ['kind'] }),
    fc.record({ kind: fc.constant('loop'), body: tie('body'), testsLast: fc.boolean() }),
    fc.record({
      kind: fc.constant('switch'),
      cases: fc.array(fc.record({ body: tie('body'), fallsThrough: fc.boolean() }), { minLength: 1, maxLength: 4 }),
      hasDefault: fc.boolean(),
    }),
  ),
}));

const sizes = fc.array(
  fc.record({ width: fc.integer({ min: 24, max: 400 }), height: fc.integer({ min: 10, max: 200 }) }),
  {
    minLength: 1,
  },
);

export const structuredPrograms = fc.tuple(body, sizes).map(([statements, size]) => {
  const program = compile(statements);
  program.nodes.forEach((block, i) => Object.assign(block, size[i % size.length]));
  return program;
});

/** Irreducible, unreachable, with merges that make no sense and indices that name no node. */
export const brokenGraphs = fc.tuple(fc.integer({ min: 1, max: 25 }), sizes).chain(([count, size]) => {
  const index = fc.integer({ min: -1, max: count });
  const rarely = fc.oneof({ arbitrary: fc.constant(-1), weight: 3 }, index);
  const block = fc.record({ successors: fc.array(index, { maxLength: 4 }), merge: rarely, continueTarget: rarely });
  return fc
    .array(block, { minLength: count, maxLength: count })
    .map((blocks): FlowGraph => ({ nodes: blocks.map((fields, i) => ({ ...fields, ...size[i % size.length] })) }));
});
