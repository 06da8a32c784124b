import { Line } from '../../../rules/notation/parse';
import { printRule } from '../../../rules/notation/print';
import { LINES } from '../../../rules/table/lines';
import proofs from './proofs.json';
import type { RuleProof } from './record';

/** For a rule as a step records it. Undefined if it is not in today's table, as in a session of another release. */
export function proofOfRule(line: string): RuleProof | undefined {
  const [name] = line.split(' ');
  const own = LINES.filter((each) => each.startsWith(`${name} `));
  const isCurrent = own.some((each) => new Line(each).rules().some((rule) => printRule(rule) === line));
  return isCurrent ? (proofs as unknown as RuleProof[]).find((proof) => proof.name === name) : undefined;
}
