// npm run prove: proves the rules whose stored proofs are stale, or one rule that is given.
import { Command } from 'commander';
import { InputError } from '../../src/core/base/errors';
import { LINES } from '../../src/core/rules/table/lines';
import { linesByName, RuleProver } from '../../src/core/tools/prove/rules/prover';
import { describeProof, type RuleProof } from '../../src/core/tools/prove/rules/record';
import { inRange } from '../../src/main/platform/cli/common';
import { ExitCode } from '../../src/main/platform/terminal';
import { withZ3 } from '../../src/main/toolchains/z3/z3';
import { hashOf, readProofs, writeProofs } from './stored';

interface Options {
  readonly json?: boolean;
  readonly rule?: string;
  readonly again?: boolean;
  readonly retry?: readonly string[] | true;
  readonly effort: number;
}

const { json, rule, again, retry, effort } = new Command('npm run prove --')
  .description("Prove the simplifier's rules with z3, and store the results")
  .option('--rule <LINE>', "Prove this line or the table's rule of this name, and store nothing")
  .option('--again', 'Prove every rule, even if its stored proof is current')
  .option('--retry [NAME...]', 'Try the unknown widths of these rules, or of all, once more')
  .option('--effort <N>', "Millions of z3's steps for each query, about two to a second", inRange(1, 4000), 5)
  .option('--json', 'Print JSON')
  .exitOverride(({ exitCode }) => process.exit(exitCode && ExitCode.Usage))
  .parse()
  .opts<Options>();

function report(proof: RuleProof): void {
  const counterexample = Object.values(proof.widths).find((width) => width.counterexample)?.counterexample;
  const spare = Object.keys(proof.premises).filter((premise) => proof.premises[premise] === 'not needed');
  const text = `${proof.name}: ${proof.status}. ${describeProof(proof)}${spare.length > 0 ? ` It holds without ${spare.join(', or ')}.` : ''}`;
  // As a comment, so that what is printed for one rule is a module.
  console.log(counterexample ? `; ${text}\n${counterexample}` : text);
}

async function proveAll(prover: RuleProver): Promise<RuleProof[]> {
  const table = linesByName(LINES);
  const unknown = retry === true ? undefined : retry?.find((name) => !table.has(name));
  if (unknown) throw new InputError(`the table has no rule ${unknown}`);
  const stored = new Map(readProofs().map((proof) => [proof.name, proof]));
  const isGiven = rule !== undefined && !table.has(rule);
  const wanted = isGiven ? linesByName([rule]) : [...table].filter(([name]) => name === (rule ?? name));
  const proofs: RuleProof[] = [];
  for (const [name, lines] of wanted) {
    const earlier = rule !== undefined || again ? undefined : stored.get(name);
    const proof = await prover.prove(lines, earlier, retry === true || retry?.includes(name));
    proofs.push(proof);
    stored.set(name, proof);
    if (rule === undefined) writeProofs([...table.keys()].flatMap((each) => stored.get(each) ?? []));
    if (!json) report(proof);
  }
  return proofs;
}

try {
  const proofs = await withZ3((solver) => proveAll(new RuleProver(solver, effort * 1e6, hashOf)));
  const count = (test: (proof: RuleProof) => boolean): number => proofs.filter(test).length;
  const [proved, refuted] = [count(({ status }) => status === 'proved'), count(({ status }) => status === 'refuted')];
  const somewhere = count(({ widths }) => Object.values(widths).some(({ status }) => status === 'proved'));
  if (json) console.log(JSON.stringify(proofs, undefined, 2));
  else if (rule === undefined)
    console.log(
      `\nOf ${proofs.length} rules, ${somewhere} are proved at some width and ${proved} at every width; ${refuted} are refuted.`,
    );
  if (refuted > 0) process.exitCode = ExitCode.Failed;
  else if (rule !== undefined && proved === 0) process.exitCode = ExitCode.Inconclusive;
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(`error: ${error.message}`);
  // Not the status of a refuted rule.
  process.exitCode = ExitCode.Usage;
}
