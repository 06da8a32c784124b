import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cfgOf } from '../../../src/core/analysis/cfg';
import { DominatorTree } from '../../../src/core/analysis/dominators';
import { fixture, func, TYPES } from '../ir/support';

type Edges = number[][];

const graphs = fc
  .integer({ min: 1, max: 14 })
  .chain((size) => fc.array(fc.array(fc.nat(size - 1), { maxLength: 3 }), { minLength: size, maxLength: size }));

function cfgFrom(edges: Edges) {
  const terminator = ([first, ...rest]: number[]) =>
    `OpSwitch %one %b${first} ${rest.map((to, i) => `${i} %b${to}`).join(' ')}`;
  const blocks = edges.map(
    (targets, node) => `%b${node} = OpLabel ${targets.length ? terminator(targets) : 'OpReturn'}`,
  );
  const { ir, id } = fixture(`${TYPES} ${func('main', blocks.join('\n'))}`);
  return cfgOf(ir, id('main'));
}

function reached(edges: Edges, root: number, avoided = -1) {
  const seen = new Set(root === avoided ? [] : [root]);
  for (const node of seen) for (const next of edges[node]) if (next !== avoided) seen.add(next);
  return seen;
}

/** By the definition: a dominates b if b is reached, but not without a. */
function expectTreeOf(tree: DominatorTree, edges: Edges, root: number) {
  const nodes = [...edges.keys()];
  const all = reached(edges, root);
  const dominates = nodes.map((a) => nodes.map((b) => all.has(b) && !reached(edges, root, a).has(b)));
  const above = nodes.map((b) => nodes.filter((a) => a !== b && dominates[a][b]));
  const parents = nodes.map((b) => above[b].find((a) => above[a].length === above[b].length - 1) ?? -1);
  const children = nodes.map((a) => nodes.filter((b) => parents[b] === a));
  const preorder = (node: number): number[] => [node, ...children[node].flatMap(preorder)];
  expect({
    reaches: nodes.map((node) => tree.reaches(node)),
    dominates: nodes.map((a) => nodes.map((b) => tree.dominates(a, b))),
    parents: [...tree.parent],
    depths: [...tree.depth],
    children: nodes.map((node) => tree.children(node)),
    preorder: [...tree.preorder],
  }).toEqual({
    reaches: nodes.map((node) => all.has(node)),
    dominates,
    parents,
    depths: above.map(({ length }) => length),
    children,
    preorder: preorder(root),
  });
}

describe('dominator trees', () => {
  test('dominators follow the definition on any graph, irreducible or in pieces', () => {
    fc.assert(
      fc.property(graphs, (edges) => {
        expectTreeOf(cfgFrom(edges).dominators, edges, 0);
      }),
      { seed: 1, numRuns: 600 },
    );
  });

  test('so do post-dominators, from a virtual exit', () => {
    fc.assert(
      fc.property(graphs, (edges) => {
        const nodes = [...edges.keys()];
        const backwards = nodes.map((to) => nodes.filter((from) => edges[from].includes(to)));
        const exits = nodes.filter((node) => edges[node].length === 0);
        expectTreeOf(cfgFrom(edges).postDominators, [...backwards, exits], edges.length);
      }),
      { seed: 2, numRuns: 600 },
    );
  });

  test('a chain of 200,000 nodes with edges back to its start does not overflow the stack', () => {
    const size = 200_000;
    const tree = new DominatorTree(
      0,
      Array.from({ length: size }, (_, node) => (node === size - 1 ? [1] : [node + 1])),
    );
    expect([tree.parent[1], tree.depth[size - 1]]).toEqual([0, size - 1]);
  });
});
