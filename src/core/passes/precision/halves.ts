import { memoized } from '../../base/maps';
import { undefinedValue } from '../../ir/constants';
import { withdrawDescription } from '../../ir/debug-variables';
import { isDecorated } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import { NO_ID, type Block, type Func, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { phisOf } from '../../ir/phis';
import { elementCountOf, elementTypeOf } from '../../ir/types';
import type { ConstantPool } from '../../semantics/constants/constant-pool';
import { declareConstant } from '../../semantics/constants/declare';
import { floatsIn } from '../../semantics/constants/folder';
import { passOnNonUniform } from '../../semantics/inheritance';
import { decodeFloat, encodeFloat } from '../../semantics/values/floats';
import { isList, type Value } from '../../semantics/values/values';
import { Op } from '../../spirv/generated/enums';
import { isVariable } from '../../spirv/opcodes';
import { removeOrphans } from '../utils/orphans';
import { isFloatShape } from './operations';

function halved(value: Value): Value {
  if (typeof value !== 'object') return encodeFloat(decodeFloat(value as bigint, 32), 16);
  return isList(value) ? value.map(halved) : { element: halved(value.element) };
}

/** Carries the values of one function between 32 and 16 bits. Each is converted once, where it is defined. */
export class Halves {
  private readonly ir: Module;
  /** By a 32-bit value, its rounding. */
  private readonly narrowed = new Map<Id, Id>();
  /** By a 32-bit value, the half that it was made from. */
  private readonly sources = new Map<Id, Id>();
  private readonly lastPhiOf = memoized((block: Block) => phisOf(this.ir, block).at(-1)!);
  /** The last variable, or else the entry's label. */
  private start: Inst | undefined;

  constructor(
    private readonly editor: Editor,
    private readonly pool: ConstantPool,
    private readonly func: Func,
  ) {
    this.ir = editor.ir;
  }

  /** Whether a value only widens an operation that `convert` has been at. */
  isConverted(id: Id): boolean {
    return this.sources.has(id);
  }

  /** The half that a 32-bit value was widened from, or NO_ID. */
  sourceOf(id: Id): Id {
    const { ir } = this;
    const operand = ir.opOf(id) === Op.FConvert && !isDecorated(ir, id) ? ir.arg(ir.def(id), 0) : NO_ID;
    return this.sources.get(id) ?? (isFloatShape(ir, ir.typeOf(operand), 16) ? operand : NO_ID);
  }

  /** The numbers of a constant; undefined for any other value. */
  numbersOf(id: Id): number[] | undefined {
    const constant = this.pool.constantOf(id);
    return constant && floatsIn({ type: this.pool.types.of(constant.type)!, value: constant.value });
  }

  /** Makes an operation take and give halves. Its users still get 32 bits, until their own turn. */
  convert(inst: Inst): void {
    const { ir, editor } = this;
    const operands: Id[] = [];
    for (let i = 0; i < ir.argCount(inst); i++) {
      if (!ir.isIdArg(inst, i) || !isFloatShape(ir, ir.typeOf(ir.arg(inst, i)), 32)) continue;
      operands.push(ir.arg(inst, i));
      editor.setArg(inst, i, this.halfOf(ir.arg(inst, i)));
    }
    if (isFloatShape(ir, ir.type(inst), 32)) this.convertResult(inst);
    const widenings = operands.filter((id) => this.isConverted(id));
    removeOrphans(editor, widenings);
  }

  private convertResult(inst: Inst): void {
    const { ir, editor } = this;
    const [id, type] = [ir.id(inst), ir.type(inst)];
    editor.setType(inst, this.halfType(type));
    // A phi has asked for it along a back edge.
    const early = this.narrowed.get(id);
    const parts = new Set(early ? this.partsOf(early, id) : []);
    const uses = ir.uses(id).filter((use) => !parts.has(ir.user(use)));
    if (early) editor.replaceUses(early, id);
    for (const part of parts) editor.remove(part);
    this.narrowed.delete(id);
    if (uses.length === 0) {
      for (const user of new Set(ir.debugUsers(id))) withdrawDescription(editor, user, id);
      return;
    }
    const wide = this.emitConversion(this.placeAfter(inst), type, id);
    this.sources.set(wide, id);
    passOnNonUniform(editor, id, wide);
    for (const use of [...uses, ...ir.debugUses(id)]) editor.setUse(use, wide);
  }

  /** The instructions that convert `source` to `result`, last first. */
  private partsOf(result: Id, source: Id): Inst[] {
    const ids = [result];
    for (const id of ids) ids.push(...this.ir.idArgs(this.ir.def(id)).filter((operand) => operand !== source));
    return ids.map((id) => this.ir.def(id));
  }

  private halfOf(id: Id): Id {
    const { ir, editor } = this;
    const known = this.sourceOf(id) || this.narrowed.get(id);
    if (known) return known;
    const type = this.halfType(ir.typeOf(id));
    const constant = this.pool.constantOf(id);
    const declared = constant && declareConstant(editor, this.pool, { type, value: halved(constant.value) });
    const half =
      ir.opOf(id) === Op.Undef
        ? undefinedValue(editor, type)
        : (declared ?? this.emitConversion(this.placeAfter(ir.def(id)), type, id));
    this.narrowed.set(id, half);
    return half;
  }

  private halfType(type: Id): Id {
    const { ir, editor } = this;
    if (ir.opOf(type) === Op.TypeFloat) return editor.declare(Op.TypeFloat, NO_ID, [16]);
    return editor.declare(ir.opOf(type), NO_ID, [this.halfType(elementTypeOf(ir, type, 0)), elementCountOf(ir, type)!]);
  }

  /** OpFConvert takes no matrix. */
  private emitConversion(before: Inst, type: Id, value: Id): Id {
    const { ir, editor } = this;
    if (ir.opOf(type) !== Op.TypeMatrix) return editor.emit(before, Op.FConvert, type, [value]);
    const columns = Array.from({ length: elementCountOf(ir, type)! }, (_, i) => {
      const column = editor.emit(before, Op.CompositeExtract, elementTypeOf(ir, ir.typeOf(value), i), [value, i]);
      return editor.emit(before, Op.FConvert, elementTypeOf(ir, type, i), [column]);
    });
    return editor.emit(before, Op.CompositeConstruct, type, columns);
  }

  private placeAfter(def: Inst): Inst {
    const { ir } = this;
    if (ir.blockOf(def)) return ir.op(def) === Op.Phi ? ir.next(this.lastPhiOf(ir.blockOf(def))) : ir.next(def);
    const entry = ir.entryBlock(this.func);
    this.start ??= ir.body(entry).findLast((inst) => isVariable(ir.op(inst))) ?? ir.def(entry);
    return ir.next(this.start);
  }
}
