// Turns the plain forms of `if` and of loops into those that a person would write.
import { join, mentions, owned, type Code } from '../text/code';
import { choice, not } from '../text/syntax';
import {
  assign,
  BREAK,
  isJump,
  NOTHING,
  type If,
  type Loop,
  type Simple,
  type Statement,
  type Switch,
} from './statement';

const MAX_CHOICE_LENGTH = 90;
/** How many statements a counter's start or step is moved across, to stand in the head of its loop. */
const MAX_REACH = 12;

const isSimple = (statement: Statement): statement is Simple => statement.kind === 'simple';

export function polishIf(list: Statement[], index: number): void {
  const statement = list[index] as If;
  const { then, otherwise, condition, inst } = statement;
  if (then.length === 0 && otherwise.length > 0) {
    [statement.condition, statement.then, statement.otherwise] = [not(condition), otherwise, then];
  }
  if (then.length !== 1 || otherwise.length !== 1 || statement.attribute) return;
  const [a, b] = [then[0], otherwise[0]];
  if (!isSimple(a) || !isSimple(b) || !a.target?.variable || a.target.variable !== b.target?.variable) return;
  const [x, y] = [a.value!, b.value!];
  if (condition.text.length + x.text.length + y.text.length > MAX_CHOICE_LENGTH) return;
  list[index] = assign(inst, a.target, choice(condition, owned(x, a.inst), owned(y, b.inst)));
}

/** `flag` is set where a case leaves the loop around the switch. The outermost switch in that loop clears it. */
export function polishSwitch(
  statement: Switch,
  hasContinue: boolean,
  flag: Code | undefined,
  isOutermost: boolean,
): Statement {
  const { inst, cases, selector } = statement;
  let plain: Statement = statement;
  // Compilers use such a switch only to have something to break out of.
  if (cases.length === 1 && selector.kind === 'number' && cases[0].labels.at(-1)!.text === 'default:' && !hasContinue) {
    const { body } = cases[0];
    if (isJump(body.at(-1), 'break')) body.pop();
    plain = { kind: 'loop', inst, attribute: '', body, condition: join(['false']), isTestedLast: true, steps: [] };
  }
  if (!flag) return plain;
  const leave: If = {
    kind: 'if',
    inst,
    attribute: '',
    condition: flag,
    then: [{ kind: 'jump', inst, code: BREAK }],
    otherwise: [],
  };
  return {
    kind: 'sequence',
    statements: [...(isOutermost ? [assign(inst, flag, join(['false']))] : []), plain, leave],
  };
}

/** The condition under which the loop goes on, if the statement does nothing but leave it. */
function testOf(statement: Statement | undefined): Code | undefined {
  if (statement?.kind !== 'if' || statement.otherwise.length > 0 || statement.then.length !== 1) return undefined;
  if (!isJump(statement.then[0], 'break')) return undefined;
  const test = not(statement.condition);
  return owned(join([test], test.level), statement.inst);
}

export function polishLoop(
  list: Statement[],
  index: number,
  continuing: Statement[],
  hasContinue: boolean,
  flag: () => Code,
): void {
  const loop = list[index] as Loop;
  const last = continuing.at(-1);
  if (hasContinue && continuing.length === 1 && testOf(last)) {
    [loop.condition, loop.isTestedLast] = [testOf(last), true];
    return;
  }
  if (hasContinue && !continuing.every(isSimple)) {
    loop.between = { flag: flag(), statements: continuing };
    return;
  }
  if (hasContinue) loop.steps = continuing as Simple[];
  else loop.body = loop.body.concat(continuing);
  const { body } = loop;
  const presets = takePresets(body);
  if (presets.length > 0) list[index] = { kind: 'sequence', statements: [...presets, loop] };
  loop.condition = testOf(body[0]);
  if (loop.condition) {
    body.shift();
    if (!hasContinue) takeStep(loop, loop.condition);
    takeStart(loop, list, index);
  } else if (!hasContinue && (testOf(body.at(-1)) ?? isJump(body.at(-1), 'break'))) {
    [loop.condition, loop.isTestedLast] = [testOf(body.pop()) ?? join(['false']), true];
  } else takeStart(loop, list, index);
}

/** What a loop's first test sets as it leaves, if all of that can be set before the loop. */
function takePresets(body: Statement[]): Statement[] {
  const test = body.at(0);
  if (test?.kind !== 'if' || test.otherwise.length > 0 || !isJump(test.then.at(-1), 'break')) return [];
  const arePresets = test.then.slice(0, -1).every((statement) => isSimple(statement) && statement.isPreset);
  if (!arePresets) return [];
  // The statement itself may be kept for the next step.
  body[0] = { ...test, then: test.then.slice(-1), written: undefined };
  return test.then.slice(0, -1);
}

/** Moves the last assignment to a variable of the condition into the head. */
function takeStep(loop: Loop, condition: Code): void {
  const { body } = loop;
  for (let index = body.length - 1; index >= Math.max(body.length - MAX_REACH, 0); index--) {
    const statement = body[index];
    if (!isSimple(statement)) return;
    const { target, value } = statement;
    if (!target?.variable || !mentions(condition, target.variable)) continue;
    const counts = value!.left?.variable === target.variable && value!.right?.kind === 'number';
    const { variable } = target;
    const isLast = index === body.length - 1 && value!.left?.variable === variable && !value!.right?.hasVariables;
    const commutes = counts && !body.slice(index + 1).some((later) => mentions((later as Simple).code, variable));
    if (isLast || commutes) loop.steps = body.splice(index, 1) as Simple[];
    return;
  }
}

function takeStart(loop: Loop, list: Statement[], end: number): void {
  for (let index = end - 1; index >= Math.max(end - MAX_REACH, 0); index--) {
    const statement = list[index];
    if (statement.kind === 'mention') continue;
    if (!isSimple(statement)) return;
    const variable = statement.target?.variable;
    if (!variable || !loop.steps.some(({ target }) => target?.variable === variable)) continue;
    const isPassed = (later: Statement): boolean => 'code' in later && !mentions(later.code, variable);
    if (index < end - 1 && (statement.value!.kind !== 'number' || !list.slice(index + 1, end).every(isPassed))) return;
    [loop.start, list[index]] = [statement, NOTHING];
    return;
  }
}
