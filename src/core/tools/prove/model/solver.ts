import { encodeFloat } from '../../../semantics/values/floats';
import type { Expression } from './graph';
import type { Query } from './query';

/** Runs an SMT-LIB script in a fresh z3, and gives what it prints. Undefined if it had to be stopped. */
export type Solver = (script: string) => Promise<string | undefined>;

export interface Answer {
  readonly status: 'sat' | 'unsat' | 'unknown';
  /** For `sat`, the bits of what was asked for. A real is rounded to its type. */
  readonly model: ReadonlyMap<Expression, bigint>;
  readonly effort: number;
}

const VALUE = /\(shown(\d+)\s+(\(- [\d.?]+\)|[^\s()]+)\)/g;

function bitsOf(text: string, { type }: Expression): bigint {
  if (text.startsWith('#')) return BigInt(`0${text.slice(1)}`);
  if (text === 'true' || text === 'false') return BigInt(text === 'true');
  return encodeFloat(Number(text.replace(/[()? ]/g, '')), type.width);
}

/** `effort` is in z3's own steps, about two million to a second, so an answer does not depend on the machine or its load. */
export async function ask(
  solver: Solver,
  query: Query,
  effort: number,
  shown: readonly Expression[] = [],
): Promise<Answer> {
  const names = shown.map((expression, i) => query.name(`shown${i}`, expression));
  const output = await solver(
    [
      `(set-option :rlimit ${Math.ceil(effort)}) (set-option :pp.decimal true)`,
      query.text,
      ...names,
      '(check-sat) (get-info :rlimit)',
      shown.length > 0 ? `(get-value (${shown.map((_, i) => `shown${i}`).join(' ')}))` : '',
    ].join('\n'),
  );
  const model = new Map<Expression, bigint>();
  // The limit may also strike while the script is read.
  if (output === undefined || /^\(error .*(resource limit|canceled|out of memory)/.test(output))
    return { status: 'unknown', model, effort };
  // After any other error z3 goes on without the assertion, and its answer is to another question.
  const [, status, spent] = /^(sat|unsat|unknown)\s+\(:rlimit (\d+)\)/.exec(output) ?? [];
  if (!status) throw new Error(`z3 did not understand a query: ${output.slice(0, 300)}`);
  for (const [, index, text] of output.matchAll(VALUE))
    model.set(shown[Number(index)], bitsOf(text, shown[Number(index)]));
  return { status: status as Answer['status'], model, effort: Number(spent) };
}
