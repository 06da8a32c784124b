import { uintConstant } from '../../ir/constants';
import { Marker, type Location } from '../../ir/debug-locations';
import type { Editor } from '../../ir/editor';
import { SetKind } from '../../ir/extended-sets';
import { NO_ID, type Id, type Inst } from '../../ir/handles';
import { Section } from '../../ir/sections';
import { DebugOp, Op } from '../../spirv/generated/enums';

const SCOPE_INLINED_AT = 3;
const INLINED_AT_OUTER = 4;
const DEBUG_LINE_START = 3;

/** Adds one call to the DebugInlinedAt chains of the scopes that are copied for it. */
export class InlinedScopes {
  /** For each chain of the callee's, the same chain continued with this call. NO_ID stands for the empty chain. */
  private readonly extended = new Map<Id, Id>();

  constructor(
    private readonly editor: Editor,
    private readonly callLocation: Location,
  ) {}

  /** The operands for the copy of a DebugScope. */
  argsFor(scope: Inst): Id[] {
    const { ir } = this.editor;
    const args = ir.args(scope);
    if (this.callLocation[Marker.Scope]) args[SCOPE_INLINED_AT] = this.extend(args.at(SCOPE_INLINED_AT) ?? NO_ID);
    return args;
  }

  private extend(chain: Id): Id {
    const { ir } = this.editor;
    const links: Id[] = [];
    let link = chain;
    for (; link && !this.extended.has(link); link = ir.args(ir.def(link)).at(INLINED_AT_OUTER) ?? NO_ID)
      links.push(link);
    let outer = this.extended.get(link) ?? this.describeCall();
    for (const inner of links.reverse()) {
      outer = this.declare([...ir.args(ir.def(inner)).slice(0, INLINED_AT_OUTER), outer]);
      this.extended.set(inner, outer);
    }
    return outer;
  }

  private describeCall(): Id {
    const { ir } = this.editor;
    const scope = this.callLocation[Marker.Scope];
    const call = this.declare([ir.arg(scope, 0), DebugOp.InlinedAt, this.lineOperand(scope), ...ir.args(scope, 2)]);
    this.extended.set(NO_ID, call);
    return call;
  }

  private lineOperand(scope: Inst): number {
    const { ir } = this.editor;
    const debugLine = this.callLocation[Marker.DebugLine];
    if (debugLine) return ir.arg(debugLine, DEBUG_LINE_START);
    const line = this.callLocation[Marker.Line] && ir.literal(this.callLocation[Marker.Line], 1);
    return ir.setKind(scope) === SetKind.OpenClDebugInfo ? line : uintConstant(this.editor, line);
  }

  /** Always a new one, since two calls on one line are still two calls. */
  private declare(args: readonly number[]): Id {
    const { ir } = this.editor;
    return this.editor.emit(ir.sectionEnd(Section.Globals), Op.ExtInst, ir.type(this.callLocation[Marker.Scope]), args);
  }
}
