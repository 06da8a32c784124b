import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cfgOf } from '../../../src/core/analysis/cfg';
import { constructsOf, isInside, type Construct } from '../../../src/core/analysis/constructs';
import { fixture, func, TYPES } from '../ir/support';

/** What the generator knows of the place where it writes a block, each construct by its header. */
interface Place {
  around: string[];
  loop?: string;
  breakable?: string;
  continuing?: string;
  /** The branches that may end a block here, besides going on. */
  exits: string[];
}

/** A structured function that the choices decide, and the place of each block. */
function generate(choices: number[]) {
  const blocks: string[] = [];
  const places = new Map<string, Place>();
  const kinds = new Map<string, Construct['kind']>();
  let labels = 0;
  const choose = (count: number) => (choices.pop() ?? 0) % count;
  const fresh = (count: number) => Array.from({ length: count }, () => `b${labels++}`);
  const write = (label: string, place: Place, code: string) => {
    blocks.push(`%${label} = OpLabel ${code}`);
    places.set(label, place);
  };
  const region = (label: string, place: Place, end: string): void => {
    const [a, b, merge] = fresh(3);
    const inner = { ...place, around: [...place.around, label] };
    const leave = `OpBranch %${merge}`;
    const shape = choose(6);
    if (shape < 2) {
      write(label, place, [end, ...place.exits][choose(place.exits.length + 1)]);
      return;
    }
    kinds.set(label, shape === 2 ? 'selection' : shape === 3 ? 'switch' : 'loop');
    if (shape === 2) {
      write(label, place, `OpSelectionMerge %${merge} None OpBranchConditional %true %${a} %${b}`);
      for (const arm of [a, b]) region(arm, inner, leave);
    } else if (shape === 3) {
      const cases = {
        ...inner,
        breakable: label,
        exits: [...place.exits.filter((exit) => exit === 'OpReturn'), leave],
      };
      write(label, place, `OpSelectionMerge %${merge} None OpSwitch %one %${merge} 1 %${a} 2 %${b}`);
      region(a, cases, `OpBranch %${b}`);
      region(b, cases, leave);
    } else if (shape === 4) {
      const loop = { ...inner, loop: label, breakable: label };
      write(label, place, `OpLoopMerge %${merge} %${b} None OpBranch %${a}`);
      region(
        a,
        { ...loop, exits: [leave, `OpBranch %${b}`, ...(place.continuing ? [] : ['OpReturn'])] },
        `OpBranch %${b}`,
      );
      region(b, { ...loop, continuing: label, exits: [] }, `OpBranchConditional %true %${label} %${merge}`);
    } else {
      write(label, place, `OpLoopMerge %${merge} %${label} None OpBranchConditional %true %${label} %${merge}`);
    }
    region(merge, place, end);
  };
  region('start', { around: [], exits: ['OpReturn'] }, 'OpReturn');
  // The order in the file must not matter.
  const text = func('main', `%entry = OpLabel OpBranch %start ${blocks.reverse().join('\n')} %dead = OpLabel OpReturn`);
  return { text: `${TYPES} ${text}`, places, kinds };
}

function forRandomFunctions(check: (analysed: ReturnType<typeof analyse>) => void) {
  fc.assert(
    fc.property(fc.array(fc.nat(59), { maxLength: 30, size: 'max' }), (choices) => {
      check(analyse([...choices]));
    }),
    { seed: 1, numRuns: 200 },
  );
}

function analyse(choices: number[]) {
  const { text, places, kinds } = generate(choices);
  const { ir, id, name } = fixture(text);
  const cfg = cfgOf(ir, id('main'));
  const header = (construct?: Construct) => construct && name(cfg.block(construct.header));
  return {
    places,
    kinds,
    cfg,
    constructs: constructsOf(ir, cfg),
    header,
    node: (label: string) => cfg.node(id(label)),
  };
}

describe('structured constructs', () => {
  test('nest as they were written', () => {
    forRandomFunctions(({ places, kinds, cfg, constructs, header, node }) => {
      for (const [label, { around, loop, breakable, continuing }] of places) {
        const enclosing = constructs.enclosing(node(label));
        expect({
          kind: constructs.headedBy(node(label))?.kind,
          enclosing: header(enclosing),
          parent: header(enclosing?.parent),
          depth: enclosing?.depth ?? 0,
          loop: header(enclosing?.loop),
          breakable: header(enclosing?.breakable),
          continuing: header(constructs.continueConstructOf(node(label))),
          inside: constructs.all.filter((construct) => isInside(cfg, construct, node(label))).map(header),
        }).toEqual({
          kind: kinds.get(label),
          enclosing: around.at(-1),
          parent: around.at(-2),
          depth: around.length,
          loop,
          breakable,
          continuing,
          inside: kinds.has(label) ? [...around, label] : around,
        });
      }
      expect(constructs.innermost(node('dead'))).toBeUndefined();
    });
  });

  test('are each one run of the structured order, with the continue construct last and the merge block after it', () => {
    forRandomFunctions(({ cfg, constructs }) => {
      const order = cfg.structuredOrder;
      for (const construct of constructs.all) {
        const members = order.filter((node) => isInside(cfg, construct, node));
        const start = order.indexOf(construct.header);
        expect(order.slice(start, start + members.length + 1)).toEqual([...members, construct.merge]);
        const continuing = members.filter((node) => cfg.structuralDominators.dominates(construct.continueTarget, node));
        expect(members.slice(members.length - continuing.length)).toEqual(continuing);
      }
    });
  });
});
