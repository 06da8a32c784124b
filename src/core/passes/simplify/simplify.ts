import { grown } from '../../base/columns';
import type { Editor } from '../../ir/editor';
import { fewUsersOf } from '../../ir/few-users';
import type { Func, Id, Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { Matcher } from '../../rules/matcher';
import type { Obstacle, Simplification } from '../../rules/simplification';
import { rulesFor } from '../../rules/table/candidates';
import { ConstantFolder } from '../../semantics/constants/folder';
import { Op } from '../../spirv/generated/enums';
import type { Pass } from '../utils/pass';
import { obstacleTo } from './obstacles';
import { Rewriter } from './rewriter';

/** Rules ask whether a value has a single user, which may name it once for each component of a vector. */
const FEW_USES = 4;

class Simplifier {
  private readonly ir: Module;
  private readonly folder: ConstantFolder;
  private readonly rewriter: Rewriter;
  /** A stack, so that what a rewrite touches is settled before the sweep moves on to its users. */
  private readonly pending: Inst[] = [];
  private isPending: Uint8Array;
  /** The latest reason for which each instruction was left as it is. */
  private readonly declined = new Map<Inst, readonly [Simplification, Obstacle]>();

  constructor(private readonly editor: Editor) {
    this.ir = editor.ir;
    this.folder = new ConstantFolder(editor.ir);
    this.rewriter = new Rewriter(editor, this.folder);
    this.isPending = new Uint8Array(this.ir.instLimit);
  }

  run(): void {
    const { editor, ir, rewriter } = this;
    editor.onChange = (inst) => this.enqueueWithUsers(inst);
    rewriter.onFewerUses = (id) => this.enqueueLastUsers(id);
    for (const func of ir.definedFunctions()) this.simplifyFunction(func);
    editor.onChange = undefined;
    rewriter.removeOrphanedConstants();
    this.leaveRemarks();
  }

  private simplifyFunction(func: Func): void {
    const { ir, pending } = this;
    const matcher = new Matcher(ir, this.folder);
    for (let inst = ir.functionEnd(func), start = ir.def(func); inst !== start; inst = ir.previous(inst)) {
      this.enqueue(inst);
    }
    while (pending.length > 0) {
      const inst = pending.pop()!;
      this.isPending[inst] = 0;
      if (ir.isAttached(inst)) this.simplify(matcher, inst);
    }
  }

  private simplify(m: Matcher, inst: Inst): void {
    const rules = rulesFor(m, inst);
    if (!rules) return;
    if (this.declined.size > 0) this.declined.delete(inst);
    for (let i = 0; i < rules.length; i++) {
      const rule = rules[i];
      while (m.lookedThrough.length > 0) m.lookedThrough.pop();
      const outcome = rule.match(m, inst);
      if (!outcome) continue;
      const isObstacle = typeof outcome === 'object' && 'because' in outcome;
      const obstacle = isObstacle ? outcome : obstacleTo(m, rule, inst, outcome);
      if (obstacle) {
        this.declined.set(inst, [rule, obstacle]);
      } else if (!isObstacle) {
        this.editor.step(rule, inst);
        this.rewriter.apply(inst, outcome, m.lookedThrough);
        return;
      }
    }
  }

  private enqueue(inst: Inst): void {
    if (inst >= this.isPending.length) this.isPending = grown(this.isPending, inst * 2);
    if (this.isPending[inst] || !this.ir.blockOf(inst)) return;
    this.isPending[inst] = 1;
    this.pending.push(inst);
  }

  /** The users of a pending instruction were told when it became so, or lie ahead of the sweep. */
  private enqueueWithUsers(inst: Inst): void {
    const { ir } = this;
    if (this.isPending[inst] || !ir.blockOf(inst)) return;
    // A phi may change once for each of its many entries, and only a sole user looks through it.
    if (ir.op(inst) === Op.Phi) this.enqueueLastUsers(ir.id(inst));
    else if (ir.id(inst)) for (const user of ir.users(ir.id(inst))) this.enqueue(user);
    this.enqueue(inst);
  }

  private enqueueLastUsers(id: Id): void {
    for (const user of fewUsersOf(this.ir, id, FEW_USES) ?? []) this.enqueue(user);
  }

  private leaveRemarks(): void {
    const remarks = new Map<string, Rule>();
    for (const [inst, [rule, { name, because }]] of this.declined) {
      if (!this.ir.isAttached(inst)) continue;
      const reason = `The rule ${rule.name} fits {0}, but ${because}.`;
      if (!remarks.has(reason)) remarks.set(reason, { name, reason });
      this.editor.remark(remarks.get(reason)!, inst);
    }
  }
}

export const simplifyInstructions: Pass = {
  name: 'simplify-instructions',
  aliases: ['eliminate-insert-extract'],
  description: 'Folds constants and applies algebraic and composite rules until none fits.',
  run: ({ editor }) => new Simplifier(editor).run(),
};
