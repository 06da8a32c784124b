import { cfgOf, type Cfg, type Node } from '../../analysis/cfg';
import { constructsOf, isInside } from '../../analysis/constructs';
import { hasCapability } from '../../ir/capabilities';
import { haveSameDecorations } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import type { Func, Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Effect, effectOf } from '../../semantics/effects';
import { forwardValue } from '../../semantics/inheritance';
import { mayReuse, staysWithItsUsers } from '../../semantics/obligations';
import { Capability, Op } from '../../spirv/generated/enums';
import type { Rule } from '../../ir/journal';
import { removeTrivialPhis } from '../utils/trivial-phis';
import type { Pass } from '../utils/pass';
import { KnownMemory } from './known-memory';
import { ValueTable } from '../utils/value-table';

const REPEATED: Rule = { name: 'repeated-value', reason: '{0} computes what {1} already has.' };
const COPY: Rule = { name: 'copied-value', reason: '{0} is only a copy of {1}.' };
const KNOWN_LOAD: Rule = {
  name: 'known-load',
  reason: '{0} reads what {1} stored or loaded, and nothing between can have changed it.',
};

type Reach = 'block' | 'function';

export const redundancyElimination: Pass = {
  name: 'redundancy-elimination',
  description: 'Replaces each instruction that repeats one that dominates it.',
  run({ ir, editor }) {
    for (const func of ir.definedFunctions()) new Numbering(editor, func, 'function').run();
  },
};

export const localRedundancyElimination: Pass = {
  name: 'local-redundancy-elimination',
  description: 'Replaces each instruction that repeats an earlier one of the same block.',
  run({ ir, editor }) {
    for (const func of ir.definedFunctions()) new Numbering(editor, func, 'block').run();
  },
};

/** In the dominator tree's preorder, what does not dominate this block dominates no later one, so tables need no scopes. */
class Numbering {
  private readonly ir: Module;
  private readonly cfg: Cfg;
  private readonly values: ValueTable;
  private readonly memory: KnownMemory;
  private readonly phis: Inst[] = [];
  private node: Node = 0;

  constructor(
    private readonly editor: Editor,
    func: Func,
    private readonly reach: Reach,
  ) {
    const ir = (this.ir = editor.ir);
    this.cfg = cfgOf(ir, func);
    this.values = new ValueTable(ir, ir.functionInstructions(func).length);
    this.memory = new KnownMemory(ir, this.cfg);
  }

  run(): void {
    const { ir, cfg } = this;
    for (const node of cfg.dominators.preorder) {
      this.node = node;
      this.memory.enterBlock(node);
      const exit = ir.blockExit(cfg.blocks[node]);
      for (const inst of ir.body(cfg.blocks[node])) {
        if (inst === exit) break;
        this.visit(inst);
      }
    }
    if (this.reach === 'function') removeTrivialPhis(this.editor, this.phis, cfg);
  }

  private visit(inst: Inst): void {
    const { ir, editor } = this;
    const op = ir.op(inst);
    const effect = effectOf(ir, inst);
    if (effect === Effect.Observable) return this.memory.passEffect(inst);
    if (op === Op.Load && effect === Effect.Varying) return this.visitLoad(inst);
    if (op === Op.Phi) this.phis.push(inst);
    else if (!ir.id(inst) || !mayReuse(ir, inst, effect)) return;

    const isCopy = op === Op.CopyObject && haveSameDecorations(ir, ir.id(inst), ir.arg(inst, 0));
    if (isCopy && this.reach === 'function' && ir.opOf(ir.arg(inst, 0)) !== Op.SampledImage) {
      editor.step(COPY, inst, ir.def(ir.arg(inst, 0)));
      return editor.replace(inst, ir.arg(inst, 0));
    }
    const earlier = this.values.findOrEnter(inst, this.isAvailable);
    if (!earlier) return;
    editor.step(REPEATED, inst, earlier);
    editor.replace(inst, ir.id(earlier));
  }

  private visitLoad(load: Inst): void {
    const { editor } = this;
    const witness = this.memory.findOrEnter(load, this.showsValueFor);
    if (!witness) return;
    editor.step(KNOWN_LOAD, load, witness);
    forwardValue(editor, load, this.valueOf(witness));
  }

  private valueOf(access: Inst): Id {
    return this.ir.op(access) === Op.Store ? this.ir.arg(access, 1) : this.ir.id(access);
  }

  private readonly showsValueFor = (access: Inst, load: Inst): boolean => {
    const { ir } = this;
    const value = this.valueOf(access);
    // An untyped pointer can be read as another type than it was written.
    if (ir.typeOf(value) !== ir.type(load)) return false;
    return (
      (ir.op(access) === Op.Store || haveSameDecorations(ir, value, ir.id(load))) && this.isAvailable(access, load)
    );
  };

  private readonly isAvailable = (earlier: Inst, inst: Inst): boolean => {
    const { ir, cfg, node } = this;
    if (ir.blockOf(earlier) === ir.blockOf(inst)) return true;
    const op = ir.op(inst);
    const home = cfg.node(ir.blockOf(earlier));
    if (this.reach === 'block' || op === Op.Phi || staysWithItsUsers(ir, inst) || !cfg.dominators.dominates(home, node))
      return false;
    if (effectOf(ir, inst) !== Effect.Derivative) return true;
    // After the construct that held the first, invocations that were apart then may be together again.
    const constructs = constructsOf(ir, cfg);
    const around = constructs.headedBy(home)?.kind === 'loop' ? constructs.headedBy(home) : constructs.enclosing(home);
    return around ? isInside(cfg, around, node) : hasCapability(ir, Capability.Shader);
  };
}
