import type { Inst } from '../../../ir/handles';
import { visitVariables, type Code, type Variable } from '../text/code';
import { assign, type Simple } from './statement';

export interface Move {
  readonly inst: Inst;
  readonly target: Code;
  readonly value: Code;
}

/**
 * Assignments that act as if all their values were read first. Each waits for those that read its target, and of a
 * cycle one value goes into a variable that `spare` makes.
 */
export function inSequence(moves: readonly Move[], spare: (move: Move) => Code): Simple[] {
  if (moves.length === 1) return [assign(moves[0].inst, moves[0].target, moves[0].value)];
  const indexOf = new Map<Variable | undefined, number>(moves.map(({ target }, index) => [target.variable, index]));
  const readers = new Int32Array(moves.length);
  const reads = moves.map(({ value }, own) => {
    const read: number[] = [];
    visitVariables(value, (variable) => {
      const index = indexOf.get(variable);
      if (index !== undefined && index !== own) readers[read[read.push(index) - 1]]++;
    });
    return read;
  });
  const [statements, late]: Simple[][] = [[], []];
  const isDone = new Uint8Array(moves.length);
  const ready = [...moves.keys()].filter((index) => readers[index] === 0);
  for (let [done, next, stuck] = [0, 0, 0]; done < moves.length; done++) {
    while (isDone[stuck]) stuck++;
    const index = next < ready.length ? ready[next++] : stuck;
    const { inst, target, value } = moves[index];
    const first = readers[index] > 0 ? spare(moves[index]) : target;
    statements.push(assign(inst, first, value));
    if (first !== target) late.push(assign(inst, target, first));
    isDone[index] = 1;
    for (const read of reads[index]) if (--readers[read] === 0 && !isDone[read]) ready.push(read);
  }
  return statements.concat(late);
}
