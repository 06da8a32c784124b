import { shader } from './passes';

/** A seeded source of integers below a limit. */
export function randomSource(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (state >>> 8) % limit;
  };
}

/** The blocks that code may leave for, where it stands. */
interface Exits {
  readonly depth: number;
  readonly loopMerge?: string;
  readonly loopContinue?: string;
  readonly switchMerge?: string;
  /** Only from the selection's own level. */
  readonly selectionMerge?: string;
  readonly isInContinue?: boolean;
}

const FUNCTIONS = 3;

/**
 * A shader with every shape of structured control flow, also those that GLSL compilers never write: exits without a
 * merge instruction, loops of one block, calls in loop headers and continue constructs, unreachable merge blocks.
 * It reads `%in_int`, and every store to `%out_int` counts as output.
 */
export function randomProgram(seed: number) {
  const below = randomSource(seed);
  const pick = <T>(choices: readonly T[]) => choices[below(choices.length)];
  let ids = 0;
  const fresh = () => `%t${ids++}`;
  let code: string[] = [];
  let variables: string[] = [];
  let current = 0;

  const emit = (...lines: string[]) => code.push(...lines);
  const label = (name: string) => emit(`${name} = OpLabel`);
  const value = (definition: string) => {
    const id = fresh();
    emit(`${id} = ${definition}`);
    return id;
  };
  const variable = () => `%f${current}_${pick(['a', 'b', 'c'])}`;
  const operand = () => (below(4) ? value(`OpLoad %int ${variable()}`) : `%int_${below(5)}`);
  const condition = () =>
    below(5)
      ? value(`OpINotEqual %bool ${value(`OpBitwiseAnd %int ${operand()} %int_${1 + below(3)}`)} %int_0`)
      : pick(['%true', '%false']);
  const eitherWay = (test: string, a: string, b: string) =>
    `OpBranchConditional ${test} ${below(2) ? `${a} ${b}` : `${b} ${a}`}`;
  const leaveFunction = () => (current === 0 ? 'OpReturn' : `OpReturnValue ${operand()}`);

  function straightCode() {
    const kind = below(5);
    if (kind === 0) return emit(`OpStore %out_int ${operand()}`);
    const callee = current + 1 + below(2);
    const result =
      kind === 1 && callee < FUNCTIONS
        ? value(`OpFunctionCall %int %f${callee} ${operand()}`)
        : value(`${pick(['OpIAdd', 'OpISub', 'OpIMul', 'OpBitwiseXor'])} %int ${operand()} ${operand()}`);
    return emit(`OpStore ${variable()} ${result}`);
  }

  const breaksOf = (exits: Exits) =>
    [exits.loopMerge, exits.loopContinue, exits.switchMerge, exits.selectionMerge].filter((exit) => exit !== undefined);

  /** Statements, and then a jump to `next` or somewhere else. */
  function region(exits: Exits, next: string) {
    statements(exits);
    const breaks = breaksOf(exits);
    const kind = below(12);
    if (kind < 2 && breaks.length > 0) emit(`OpBranch ${pick(breaks)}`);
    else if (kind < 4 && !exits.isInContinue) emit(below(8) ? leaveFunction() : 'OpKill');
    else emit(`OpBranch ${next}`);
  }

  function statements(exits: Exits) {
    for (let count = below(4) + (exits.depth ? 0 : 2); count > 0; count--) {
      pick(
        exits.depth < 3
          ? [straightCode, straightCode, selection, selection, switchOn, loop, bareExit]
          : [straightCode, bareExit],
      )(exits);
    }
  }

  function bareExit(exits: Exits) {
    const breaks = breaksOf(exits);
    if (breaks.length === 0) return;
    const rest = fresh();
    emit(eitherWay(condition(), pick(breaks), rest));
    label(rest);
  }

  function selection(exits: Exits) {
    const merge = fresh();
    const arms = below(2) ? [fresh()] : [fresh(), fresh()];
    const direct = pick([merge, merge, ...breaksOf({ ...exits, selectionMerge: undefined })]);
    const branch = eitherWay(condition(), arms[0], arms.at(1) ?? direct);
    emit(`OpSelectionMerge ${merge} None`, branch);
    for (const arm of arms) {
      label(arm);
      region({ ...exits, depth: exits.depth + 1, selectionMerge: merge }, merge);
    }
    label(merge);
  }

  function switchOn(exits: Exits) {
    const merge = fresh();
    const cases = Array.from({ length: 1 + below(3) }, fresh);
    const selector = below(3) ? value(`OpBitwiseAnd %int ${operand()} %int_3`) : `%int_${below(3)}`;
    const [otherwise, ...numbered] = below(2) ? cases : [merge, ...cases];
    emit(
      `OpSelectionMerge ${merge} None`,
      `OpSwitch ${selector} ${otherwise} ${numbered.map((name, i) => `${i} ${name}`).join(' ')}`,
    );
    cases.forEach((name, i) => {
      label(name);
      const next = below(3) === 0 ? (cases.at(i + 1) ?? merge) : merge;
      region({ ...exits, depth: exits.depth + 1, switchMerge: merge, selectionMerge: undefined }, next);
    });
    label(merge);
  }

  function loop({ depth, isInContinue }: Exits) {
    const [counter, header, body, latch, merge] = Array.from({ length: 5 }, fresh);
    variables.push(counter);
    const limit = `%int_${below(4)}`;
    const count = () => {
      const old = value(`OpLoad %int ${counter}`);
      emit(`OpStore ${counter} ${value(`OpIAdd %int ${old} %int_1`)}`);
      return value(`OpSLessThan %bool ${old} ${limit}`);
    };
    const control = pick(['None', 'Unroll']);
    const shape = pick(['while', 'while', 'do-while', 'once', 'one-block']);
    emit(`OpStore ${counter} %int_0`, `OpBranch ${header}`);
    label(header);
    if (below(2)) straightCode();
    if (shape === 'one-block') {
      const more = count();
      emit(`OpLoopMerge ${merge} ${header} ${control}`, `OpBranchConditional ${more} ${header} ${merge}`);
      return label(merge);
    }
    const enter = shape === 'while' ? `OpBranchConditional ${count()} ${body} ${merge}` : `OpBranch ${body}`;
    emit(`OpLoopMerge ${merge} ${latch} ${control}`, enter);
    label(body);
    region({ depth: depth + 1, loopMerge: merge, loopContinue: latch, isInContinue }, latch);
    label(latch);
    if (below(3) === 0) statements({ depth: depth + 2, isInContinue: true });
    emit(
      shape === 'while'
        ? `OpBranch ${header}`
        : `OpBranchConditional ${shape === 'once' ? '%false' : count()} ${header} ${merge}`,
    );
    return label(merge);
  }

  const bodies = Array.from({ length: FUNCTIONS }, (_, index) => {
    current = index;
    code = [];
    variables = ['a', 'b', 'c'].map((name) => `%f${index}_${name}`);
    const input = index === 0 ? value('OpLoad %int %in_int') : `%f${index}_x`;
    emit(
      `OpStore ${variables[0]} ${input}`,
      `OpStore ${variables[1]} ${value(`OpShiftRightLogical %int ${input} %int_2`)}`,
      `OpStore ${variables[2]} %int_1`,
    );
    statements({ depth: 0 });
    emit(`OpStore %out_int ${operand()}`);
    emit(leaveFunction());
    return [...variables.map((name) => `${name} = OpVariable %local_int Function`), ...code].join('\n');
  });
  return shader({
    globals: '%fn_int = OpTypeFunction %int %int',
    main: bodies[0],
    functions: bodies
      .map(
        (body, i) =>
          `%f${i} = OpFunction %int None %fn_int\n%f${i}_x = OpFunctionParameter %int\n%f${i}_start = OpLabel\n${body}\nOpFunctionEnd`,
      )
      .slice(1)
      .join('\n'),
  });
}
