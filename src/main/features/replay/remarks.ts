import { cfgOf } from '../../../core/analysis/cfg';
import { constructsOf, type Construct } from '../../../core/analysis/constructs';
import { instructionArguments } from '../../../core/session/pass-steps';
import type { Stage } from '../../../core/session/stage';
import { namedAsIn } from './life';
import type { Concern, RelatedRemark, RemarkView } from './models';
import { sentenceOf } from '../../../core/session/naming';
import type { OpenSession } from '../../sessions/open-session';

const CONCERNS: readonly Concern[] = ['subject', 'obstacle', 'selection', 'loop', 'origin'];

/** A pass may come to the same refusal more than once. */
export function remarksOfPass(replay: OpenSession, pass: number): RemarkView[] {
  const { rules, remarks } = replay.remarks(pass);
  if (remarks.length === 0) return [];
  const naming = replay.passNaming(pass);
  const stage = replay.stageAfter(pass);
  const distinct = new Map(remarks.map((remark) => [`${remark.rule} ${remark.args.join()}`, remark]));
  return [...distinct.values()].map(({ rule, args }) => ({
    rule: rules[rule].name,
    subject: args[0],
    reason: sentenceOf(rules[rule], args, (uid) => namedAsIn(stage, naming.mention(uid))),
  }));
}

/** The instructions that any pass declined to rewrite. */
export function remarkedUids(replay: OpenSession): number[] {
  return [...new Set(replay.passNumbers.flatMap((pass) => replay.remarks(pass).remarks.map(({ args }) => args[0])))];
}

/** All remarks of the session that concern an instruction, as it stands around one pass. The nearest come first. */
export function remarksAbout(replay: OpenSession, uid: number, shownPass: number): RelatedRemark[] {
  const shown = replay.stageAfter(shownPass);
  const subjects = new Map<number, Concern>([
    ...replay.provenance.lineageOf(uid).map((origin) => [origin, 'origin'] as const),
    ...constructsAround(shown.inst(uid) ? shown : replay.stageAfter(Math.max(0, shownPass - 1)), uid),
    [uid, 'subject'],
  ]);
  const found = new Map<string, RelatedRemark & { passes: number[] }>();
  for (const pass of replay.passNumbers) {
    const { rules, remarks } = replay.remarks(pass);
    for (const { rule: index, args } of remarks) {
      const rule = rules[index];
      const isObstacle = args[0] !== uid && args.includes(uid) && instructionArguments(rule, args).includes(uid);
      const concern = isObstacle ? 'obstacle' : subjects.get(args[0]);
      if (!concern) continue;
      const key = `${rule.reason} ${args.join()}`;
      if (!found.has(key)) {
        const naming = replay.namingAfter(pass);
        const reason = sentenceOf(rule, args, (named) =>
          namedAsIn(shown, naming.mention(named, replay.provenance.wordsAt(named, pass))),
        );
        found.set(key, { rule: rule.name, subject: args[0], reason, concern, passes: [] });
      }
      const { passes } = found.get(key)!;
      if (passes.at(-1) !== pass) passes.push(pass);
    }
  }
  return [...found.values()].sort((a, b) => CONCERNS.indexOf(a.concern) - CONCERNS.indexOf(b.concern));
}

/** The merge instruction and the branch of the innermost construct around an instruction, and of the innermost loop. */
function constructsAround(stage: Stage, uid: number): [number, Concern][] {
  const { ir } = stage;
  const inst = stage.inst(uid);
  if (!ir.blockOf(inst) || !ir.functionOf(inst)) return [];
  const cfg = cfgOf(ir, ir.functionOf(inst));
  const innermost = constructsOf(ir, cfg).innermost(cfg.node(ir.blockOf(inst)));
  const declaring = ({ header, kind }: Construct): [number, Concern][] =>
    [ir.mergeInst(cfg.blocks[header]), ir.terminator(cfg.blocks[header])].map((part) => [
      part,
      kind === 'loop' ? 'loop' : 'selection',
    ]);
  return [innermost, innermost?.loop].flatMap((construct) => (construct ? declaring(construct) : []));
}
