import { describe, expect, test } from 'vitest';
import { CallGraph } from '../../../src/core/analysis/call-graph';
import { fixture, func, TYPES } from '../ir/support';

function graphOf(header: string, calls: Record<string, string[]>) {
  const functions = Object.entries(calls).map(([caller, callees]) => {
    const code = callees.map((callee, i) => `%${caller}_${i} = OpFunctionCall %void %${callee}`).join('\n');
    return func(caller, `%${caller}_entry = OpLabel ${code} OpReturn`);
  });
  const parsed = fixture(`OpEntryPoint GLCompute %main "main" ${header} ${TYPES} ${functions.join('')}`);
  return { ...parsed, graph: new CallGraph(parsed.ir) };
}

describe('CallGraph', () => {
  test('is rooted in entry points and exports, not in what is only named or imported', () => {
    const { graph, name } = graphOf(
      'OpName %named "n" OpDecorate %exported LinkageAttributes "e" Export OpDecorate %imported LinkageAttributes "i" Import',
      { named: [], imported: [], exported: [], main: [] },
    );
    expect(graph.roots.map(name)).toEqual(['exported', 'main']);
  });

  test('orders what the roots reach once each, callees first', () => {
    const { graph, id, name } = graphOf('', {
      main: ['leaf', 'middle', 'leaf'],
      middle: ['leaf'],
      leaf: [],
      unused: ['middle'],
    });
    expect([...graph.callees(id('main'))].map(name).sort()).toEqual(['leaf', 'middle']);
    expect(graph.bottomUp().map(name)).toEqual(['leaf', 'middle', 'main']);
    expect(graph.bottomUp([id('unused'), id('leaf')]).map(name)).toEqual(['leaf', 'middle', 'unused']);
  });

  test('ends on recursion', () => {
    const { graph, name } = graphOf('', { main: ['a'], a: ['b', 'a'], b: ['a'] });
    expect(graph.bottomUp().map(name)).toEqual(['b', 'a', 'main']);
  });

  test('follows a chain of 20,000 calls', () => {
    const chain = Array.from({ length: 20_000 }, (_, i) => [`f${i + 1}`, [`f${i}`]] as [string, string[]]);
    const { graph, name } = graphOf('', { main: ['f20000'], f0: [], ...Object.fromEntries(chain) });
    const order = graph.bottomUp();
    expect([order.length, name(order[0])]).toEqual([20_002, 'f0']);
  });
});
