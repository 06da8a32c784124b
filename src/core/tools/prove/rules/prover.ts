import { append, getOrAdd } from '../../../base/maps';
import { OPCODES } from '../../../rules/notation/opcodes';
import { parseLine } from '../../../rules/notation/parse';
import { printNode, printRule } from '../../../rules/notation/print';
import { ANY_MODE, nodesOf, reassociates, type PatternRule } from '../../../rules/notation/tree';
import type { Query } from '../model/query';
import { not, or } from '../model/smt';
import { ask, type Answer, type Solver } from '../model/solver';
import {
  claimsOf,
  denialOf,
  inputsOf,
  isGuard,
  narrowed,
  premisesOf,
  sharedWorkOf,
  swapsOf,
  type Claim,
} from './claims';
import { counterexampleOf } from './counterexample';
import { instancesOf, isMatrixProduct } from './instances';
import type { RuleProof, Status, WidthProof } from './record';
import { trialsOf, type Assignment } from './trials';

/** A claim, with the choice of opcodes that it comes from. */
export interface Duty {
  readonly rule: PatternRule;
  readonly claim: Claim;
  readonly query: Query;
}

type Finding = Omit<WidthProof, 'hash'>;

/** How many concrete cases a claim gets before the solver is asked, and after it has given up. */
const [QUICK_TRIALS, FULL_TRIALS] = [600, 2 ** 16];

const PROVED: Finding = { status: 'proved' };
const OUT_OF_EFFORT = 'the solver gave up';

const ASSUMPTIONS: readonly (readonly [flag: string, text: string])[] = [
  ['NotNaN', 'no NaNs'],
  ['NotInf', 'no infinities'],
  ['NSZ', 'that the sign of a zero does not count'],
];

/** The lines of a table, by the name of their rule. */
export function linesByName(lines: readonly string[]): Map<string, PatternRule[][]> {
  const byName = new Map<string, PatternRule[][]>();
  for (const choices of lines.map(parseLine)) append(byName, choices[0].name, choices);
  return byName;
}

/** By width, narrowest first. Each query is there once. */
export function dutiesOf(rules: readonly PatternRule[]): Map<string, Duty[]> {
  const byWidth = new Map<string, Map<string, Duty>>();
  for (const instance of rules.flatMap(instancesOf)) {
    const claims = claimsOf(instance);
    for (const claim of claims.length > 0 ? [...claims, ...swapsOf(instance)] : []) {
      const query = denialOf(instance.size > 1 ? narrowed(claim) : claim);
      getOrAdd(byWidth, instance.width, () => new Map<string, Duty>()).set(query.text, {
        rule: instance.rule,
        claim,
        query,
      });
    }
  }
  return new Map([...byWidth].map(([width, duties]) => [width, [...duties.values()]]));
}

/** All that a result rests on. The queries hold the meanings of the opcodes and the twins that are used. */
export function basisOf(rules: readonly PatternRule[], duties: readonly Duty[]): string {
  return [...rules.map(printRule), ...duties.map(({ query }) => query.text)].join('\n');
}

function assumptionsOf(rules: readonly PatternRule[]): string[] {
  const opcodes = rules
    .flatMap(({ pattern }) => nodesOf(pattern))
    .flatMap((node) => (node.kind === 'operation' ? node.opcode : []));
  const isReal = rules.some(reassociates);
  const flags = isReal ? [] : rules.flatMap((rule) => rule.flags);
  return [
    ...ASSUMPTIONS.filter(([flag]) => flags.includes(flag)).map(([, text]) => text),
    ...(isReal && opcodes.some(({ name }) => name === 'FDiv') ? ['that no divisor is zero'] : []),
    ...(opcodes.some(isMatrixProduct)
      ? ['2×2 matrices in products']
      : opcodes.some(({ shapes }) => shapes?.includes('m'))
        ? ['square matrices']
        : []),
  ];
}

/** Each gives a rule without one of its flags or conditions. The flags that allow other rounding go together. */
function weakeningsOf(rule: PatternRule): [premise: string, weaker: PatternRule][] {
  const liberties = rule.flags.filter((flag) => flag.startsWith('Allow'));
  const groups = [
    liberties,
    ...rule.flags.filter((flag) => flag !== ANY_MODE && !liberties.includes(flag)).map((flag) => [flag]),
  ];
  return [
    ...groups
      .filter(({ length }) => length > 0)
      .map((group): [string, PatternRule] => [
        group.join(' '),
        { ...rule, flags: rule.flags.filter((flag) => !group.includes(flag)) },
      ]),
    ...rule.conditions
      .filter((call) => !isGuard(call))
      .map((call): [string, PatternRule] => [
        printNode(call),
        { ...rule, conditions: rule.conditions.filter((other) => other !== call) },
      ]),
  ];
}

function overallStatus(findings: readonly Finding[]): Status {
  if (findings.some(({ status }) => status === 'refuted')) return 'refuted';
  return findings.length > 0 && findings.every(({ status }) => status === 'proved') ? 'proved' : 'unknown';
}

export class RuleProver {
  private readonly answers = new Map<string, Promise<Answer>>();

  /** `effort` is for each query. */
  constructor(
    private readonly solver: Solver,
    private readonly effort: number,
    private readonly hash: (text: string) => string,
  ) {}

  /** `lines` are all of one name. The widths in `earlier` whose hash still fits are not proved again, unless it `retries` the unknown. */
  async prove(lines: readonly (readonly PatternRule[])[], earlier?: RuleProof, retries = false): Promise<RuleProof> {
    const rules = lines.flat();
    const widths: Record<string, WidthProof> = {};
    let isStale = false;
    let vacuity: Promise<Finding | undefined> | undefined;
    for (const [width, duties] of dutiesOf(rules)) {
      const hash = this.hash(basisOf(rules, duties));
      const kept = earlier?.widths[width]?.hash === hash ? earlier.widths[width] : undefined;
      isStale ||= !kept;
      if (kept && !(retries && kept.status === 'unknown')) {
        widths[width] = kept;
        continue;
      }
      // What was too hard at one width is so at a greater.
      const isHopeless = Object.entries(widths).some(
        ([other, { reason }]) => other[0] === width[0] && reason === OUT_OF_EFFORT,
      );
      let finding = await this.discharge(duties, isHopeless);
      if (finding.status === 'proved') finding = (await (vacuity ??= this.vacuityOf(rules))) ?? finding;
      widths[width] = { ...finding, hash };
    }
    if (Object.keys(widths).length === 0) widths[rules[0].types] = { ...(await this.vacuityOf(rules))!, hash: '' };
    const status = overallStatus(Object.values(widths));
    const premises =
      !isStale && earlier ? earlier.premises : status === 'refuted' ? {} : await this.premisesOf(lines, status);
    return {
      name: rules[0].name,
      status,
      widths,
      overReals: rules.some(reassociates),
      assumes: assumptionsOf(rules),
      premises,
    };
  }

  private async statusOf(query: Query): Promise<Answer['status']> {
    return (await getOrAdd(this.answers, query.text, () => ask(this.solver, query, this.effort))).status;
  }

  private async discharge(duties: readonly Duty[], isHopeless = false): Promise<Finding> {
    let finding = this.tried(duties, QUICK_TRIALS);
    if (finding.status === 'refuted') return finding;
    finding = isHopeless ? { status: 'unknown', reason: OUT_OF_EFFORT } : PROVED;
    for (const duty of duties) if (finding.status === 'proved') finding = await this.solved(duty);
    return finding.status === 'unknown'
      ? { ...finding, ...this.tried(duties, FULL_TRIALS / Math.ceil(duties.length / 4)) }
      : finding;
  }

  /** Over the reals, a difference in rounding refutes nothing. Nor is the rule then called tested. */
  private tried(duties: readonly Duty[], limit: number): Finding {
    let tested = 0;
    for (const duty of duties) {
      const { count, counterexample } = trialsOf(duty.claim, limit);
      if (counterexample)
        return duty.claim.arithmetic === 'reals' ? { status: 'unknown' } : refutation(duty, counterexample);
      tested += count;
    }
    return { status: 'unknown', tested };
  }

  private async solved(duty: Duty): Promise<Finding> {
    const { claim, query } = duty;
    if (claim.before === claim.after && claim.owed.length === 0) return PROVED;
    const shared = sharedWorkOf(claim);
    if (shared.size > 0 && (await this.statusOf(denialOf(claim, shared))) === 'unsat') return PROVED;
    const status = await this.statusOf(query);
    if (status !== 'sat') return status === 'unsat' ? PROVED : { status, reason: OUT_OF_EFFORT };
    const unmodelled = [...query.unmodelled].at(0);
    if (unmodelled) {
      const name = [...OPCODES.values()].find(({ code }) => code === unmodelled.code)?.name ?? 'a part of it';
      return {
        status: 'unknown',
        reason: `the solver has no meaning for ${name}${claim.arithmetic === 'reals' ? ' over the reals' : ''}`,
      };
    }
    // Where the old side is partly undefined, another of its values might have matched.
    const whole = denialOf(claim);
    whole.assert(or(not(whole.isOpen(claim.before)), ...claim.owed.map((promise) => not(whole.value(promise)))));
    const { status: found, model } = await ask(this.solver, whole, this.effort, inputsOf([claim.before, claim.after]));
    return found === 'sat'
      ? refutation(duty, model)
      : { status: 'unknown', reason: 'it rests on what a device makes of an undefined result' };
  }

  /** Undefined if each choice of opcodes applies to something. */
  private async vacuityOf(rules: readonly PatternRule[]): Promise<Finding | undefined> {
    for (const rule of rules) {
      const claims = instancesOf(rule).flatMap((instance) => claimsOf(instance).slice(0, 1));
      let applies = claims.some((claim) => claim.arithmetic !== 'reals' && trialsOf(claim, QUICK_TRIALS).count > 0);
      for (const query of applies ? [] : claims.map((claim) => premisesOf(claim)))
        applies ||= (await this.statusOf(query)) === 'sat';
      if (!applies) return { status: 'unknown', reason: 'no case was found in which its conditions hold' };
    }
    return undefined;
  }

  private async premisesOf(lines: readonly (readonly PatternRule[])[], status: Status): Promise<RuleProof['premises']> {
    const premises: Record<string, RuleProof['premises'][string]> = {};
    for (const [index, choices] of lines.entries()) {
      for (const [i, [premise]] of weakeningsOf(choices[0]).entries()) {
        const weaker = choices.map((rule) => weakeningsOf(rule)[i][1]);
        const key = lines.length > 1 ? `${premise} in line ${index + 1}` : premise;
        // The reals have no NaN, infinity or negative zero to show what these flags are for.
        const isUnseen = reassociates(weaker[0]) && weaker[0].flags.length < choices[0].flags.length;
        premises[key] = isUnseen ? 'unknown' : await this.needOf([...dutiesOf(weaker).values()].flat(), status);
      }
    }
    return premises;
  }

  private async needOf(duties: readonly Duty[], status: Status): Promise<RuleProof['premises'][string]> {
    if (this.tried(duties, 20 * QUICK_TRIALS).status === 'refuted') return 'needed';
    let finding: Finding = status === 'proved' ? PROVED : { status };
    for (const duty of duties) if (finding.status === 'proved') finding = await this.solved(duty);
    return finding.status === 'proved' ? 'not needed' : finding.status === 'refuted' ? 'needed' : 'unknown';
  }
}

function refutation({ rule, claim }: Duty, inputs: Assignment): Finding {
  const mode =
    claim.arithmetic === 'flushing' ? ', where denormals are flushed and results are rounded toward zero' : '';
  return { status: 'refuted', counterexample: counterexampleOf(printRule(rule) + mode, claim, inputs) };
}
