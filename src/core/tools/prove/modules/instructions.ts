// What each instruction but those of control flow does to a state. Whatever is not taken apart here is an unknown
// function of all its operands, and of the history if it may read memory; if it may have an effect, it extends the history.
import { describeInstruction, type Shader } from '../../../exec';
import { declaredBitsOf, initializerOf } from '../../../exec/shader/shader';
import { decorationValue, hasDecoration } from '../../../ir/decorations';
import { SetKind } from '../../../ir/extended-sets';
import type { Id, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { elementCountOf, elementTypeOf, pointeeOf } from '../../../ir/types';
import { MUST_HAPPEN, obligationsOfAccess } from '../../../semantics/accesses';
import { codeOf } from '../../../semantics/codes';
import { Effect, effectOf, readsTexels } from '../../../semantics/effects';
import { Obligation } from '../../../semantics/obligation';
import { Domain } from '../../../semantics/values/values';
import { Decoration, FPFastMathMode, Op, StorageClass } from '../../../spirv/generated/enums';
import { isVariable } from '../../../spirv/opcodes';
import { BOOL, FAULTS, HANDLE, HISTORY, type Expression } from '../model/graph';
import { lanesOf, type Lanes } from '../model/lanes';
import { Declarations, type Namer } from './declarations';
import { Declined } from './declined';
import { isConstant, isFalse, type FoldingGraph } from './folding';
import { choose, isLocalPointer, lanesIn, type LocalPointer, type State, type Value } from './state';
import type { Hazard, Summary } from './summary';

const { NotNaN, NotInf, NSZ, AllowRecip, AllowContract, AllowReassoc, AllowTransform } = FPFastMathMode;
const FAST_MATH = [NotNaN, NotInf, NSZ, AllowRecip, AllowContract, AllowReassoc, AllowTransform];
const [MAY_REGROUP, IS_RELAXED] = [1 << 28, 1 << 29];

const LIBERTIES = [Decoration.RelaxedPrecision, Decoration.NoContraction, Decoration.FPFastMathMode];
const CLAIMS = [Decoration.NoSignedWrap, Decoration.NoUnsignedWrap];
const MOVES = [Op.Select, Op.Bitcast, Op.Transpose];
const MAX_TARGETS = 1024;

/** These do the same whichever invocations run beside them. */
function isSolitary(op: Op): boolean {
  return (
    [Op.Store, Op.Load, Op.CopyMemory, Op.ImageWrite, Op.Kill, Op.TerminateInvocation, Op.Unreachable].includes(op) ||
    (op >= Op.AtomicLoad && op <= Op.AtomicXor)
  );
}

/** One call of a function. */
export interface Frame {
  readonly values: Map<Id, Value>;
  /** Names the control flow of the functions that are running, which decides where invocations come together again. */
  readonly structure: string;
}

export class Instructions {
  readonly declarations: Declarations;
  private readonly ir: Module;
  private readonly globals = new Map<Id, Value | Declined>();
  /** Pointers that cannot be out of range. */
  private readonly safe = new Set<Expression>();
  private meetings = 0;

  constructor(
    private readonly shader: Shader,
    private readonly graph: FoldingGraph,
    private readonly name: Namer,
    private readonly summary: Summary,
  ) {
    this.ir = shader.ir;
    this.declarations = new Declarations(shader.ir, name, shader.globals, shader.variables);
  }

  /** Sets up the constants and the global variables. One that is not modelled matters only if it is used. */
  start(): State {
    const { ir, graph, shader, declarations } = this;
    const isInitialized = (inst: Inst): boolean =>
      ir.literal(inst, 0) !== (StorageClass.Private as number) && initializerOf(ir, inst) !== undefined;
    const initialized = shader.variables.filter(isInitialized).map((inst) => declarations.keyOf(ir.id(inst)));
    const state = {
      path: graph.constant(BOOL, true),
      history: graph.unknown(`start ${initialized.sort().join()}`, HISTORY),
      locals: new Map(),
    };
    const [frame, used] = [{ values: new Map(), structure: '' }, new Set(shader.variables)];
    for (const inst of shader.globals) {
      if (!ir.type(inst) || ir.op(inst) === Op.ExtInst || (isVariable(ir.op(inst)) && !used.has(inst))) continue;
      try {
        this.globals.set(ir.id(inst), this.declared(inst, frame, state));
      } catch (error) {
        if (!(error instanceof Declined)) throw error;
        this.globals.set(ir.id(inst), error);
      }
    }
    return state;
  }

  find(id: Id, { values }: Frame): Value | undefined {
    const value = values.get(id) ?? this.globals.get(id);
    if (value instanceof Declined) throw value;
    return value;
  }

  valueOf(id: Id, frame: Frame): Value {
    const value = this.find(id, frame);
    if (!value) throw new Declined(`${describeInstruction(this.ir, this.ir.def(id))} is not modelled as a value`);
    return value;
  }

  run(inst: Inst, frame: Frame, state: State): void {
    const { ir } = this;
    const effect = effectOf(ir, inst);
    if (effect === Effect.Debug || ir.op(inst) === Op.Nop) return;
    const value =
      this.accessed(inst, frame, state) ?? (effect <= Effect.Guarded ? this.computed(inst, frame, state) : undefined);
    this.define(ir.id(inst), value ?? this.unknown(inst, frame, state), frame);
  }

  /** A decoration that is not understood must be the same in both modules, so the value is wrapped in it. */
  define(id: Id, value: Value, frame: Frame): void {
    if (!id) return;
    const stated = isLocalPointer(value) ? '' : this.otherDecorationsOf(id);
    if (!isLocalPointer(value) && hasDecoration(this.ir, id, Decoration.RelaxedPrecision))
      this.allow(this.ir.def(id), value, IS_RELAXED, -1);
    frame.values.set(
      id,
      stated ? lanesIn(value).map((lane) => this.graph.unknown(this.name(stated), lane.type, [lane])) : value,
    );
  }

  warn(kind: Hazard['kind'], inst: Inst, { path }: State, condition: Expression): void {
    const when = this.graph.all([path, condition]);
    if (!isFalse(when)) this.summary.hazards.push({ kind, inst, when });
  }

  /** Adds an instruction to the history. */
  record(inst: Inst, key: string, operands: Lanes, frame: Frame, state: State): void {
    // What depends on other invocations is no function of this one's values. It matches only its own counterpart.
    const structure = effectOf(this.ir, inst) === Effect.Derivative ? '' : frame.structure;
    const meeting = isSolitary(this.ir.op(inst)) ? '' : `${this.meetings++} ${structure}`;
    state.history = this.graph.unknown(this.name(`${key} ${meeting}`), HISTORY, [state.history, ...operands]);
    this.summary.events.set(state.history, inst);
  }

  private otherDecorationsOf(id: Id): string {
    return this.declarations.statedOn(
      id,
      (decoration) => !LIBERTIES.includes(decoration) && !CLAIMS.includes(decoration),
    );
  }

  private declared(inst: Inst, frame: Frame, state: State): Value {
    const { ir, graph, declarations } = this;
    const [op, id] = [ir.op(inst), ir.id(inst)];
    if (op === Op.Variable && ir.literal(inst, 0) === (StorageClass.Private as number))
      return this.local(inst, frame, state);
    const layout = declarations.layoutOf(ir.type(inst));
    if (isVariable(op)) {
      const pointer = graph.unknown(declarations.keyOf(id), HANDLE);
      this.safe.add(pointer);
      return [pointer];
    }
    const specId = decorationValue(ir, id, Decoration.SpecId);
    if (specId !== undefined) return [graph.unknown(`spec id ${specId}`, layout[0])];
    if (
      [
        Op.Constant,
        Op.ConstantTrue,
        Op.ConstantFalse,
        Op.SpecConstant,
        Op.SpecConstantTrue,
        Op.SpecConstantFalse,
      ].includes(op)
    )
      return [graph.constant(layout[0], declaredBitsOf(ir, inst))];
    if (op === Op.ConstantNull) return layout.map((type) => graph.constant(type, 0));
    return (
      this.computed(inst, frame, state) ??
      layout.map((type, i) => graph.unknown(`${declarations.keyOf(id)} ${i}`, type))
    );
  }

  private local(inst: Inst, frame: Frame, state: State): LocalPointer {
    const { ir, graph } = this;
    const [local, initializer] = [{ id: ir.id(inst) }, initializerOf(ir, inst)];
    const layout = this.declarations.layoutOf(pointeeOf(ir, ir.type(inst)));
    state.locals.set(
      local,
      initializer ? lanesIn(this.valueOf(initializer, frame)) : layout.map((type) => graph.undefined(type)),
    );
    return { targets: [{ local, offset: 0, when: graph.constant(BOOL, true) }] };
  }

  /** Variables, access chains, and accesses to local variables. Undefined for anything else. */
  private accessed(inst: Inst, frame: Frame, state: State): Value | undefined {
    const { ir } = this;
    const op = ir.op(inst);
    const operand = (index: number): Value => this.valueOf(ir.arg(inst, index), frame);
    if (op === Op.Variable) return this.local(inst, frame, state);
    if (op === Op.AccessChain || op === Op.InBoundsAccessChain) return this.chained(inst, frame);
    if (op !== Op.Load && op !== Op.Store) return undefined;
    const pointer = operand(0);
    if (!isLocalPointer(pointer)) return undefined;
    if (obligationsOfAccess(ir, inst) & MUST_HAPPEN)
      throw new Declined(`${describeInstruction(ir, inst)} is a volatile access to a local variable`);
    const { graph } = this;
    const { targets } = pointer;
    this.warn('fault', inst, state, graph.not(graph.any(targets.map(({ when }) => when))));
    if (op === Op.Load) {
      const missing: Value = this.declarations.layoutOf(ir.type(inst)).map((type) => graph.undefined(type));
      return targets.reduceRight<Value>(
        (rest, { local, offset, when }) =>
          choose(graph, when, state.locals.get(local)!.slice(offset, offset + missing.length), rest),
        missing,
      );
    }
    const lanes = lanesIn(operand(1));
    for (const { local, offset, when } of targets) {
      const old = state.locals.get(local)!;
      if (hasDecoration(ir, local.id, Decoration.RelaxedPrecision)) this.allow(inst, lanes, IS_RELAXED, -1);
      state.locals.set(
        local,
        old.toSpliced(offset, lanes.length, ...lanes.map((lane, i) => graph.select(when, lane, old[offset + i]))),
      );
    }
    return [];
  }

  private chained(inst: Inst, frame: Frame): Value {
    const { ir, graph, declarations } = this;
    const [base, ...indices] = ir.args(inst);
    let [pointer, type] = [this.valueOf(base, frame), pointeeOf(ir, ir.typeOf(base))];
    for (const id of indices) {
      const [index] = lanesIn(this.valueOf(id, frame));
      const count = elementCountOf(ir, type) ?? 0;
      if (isLocalPointer(pointer)) {
        const places = isConstant(index)
          ? [Number(index.bits)].filter((at) => at < count)
          : Array.from({ length: count }, (_, at) => at);
        if (places.length * pointer.targets.length > MAX_TARGETS || count > 2 ** (index.type.width - 1))
          throw new Declined(`${describeInstruction(ir, inst)} may point to too many places`);
        const isAt = (at: number): Expression => graph.test(Op.IEqual, index, graph.constant(index.type, at));
        const whole = type;
        pointer = {
          targets: pointer.targets.flatMap(({ local, offset, when }) =>
            places.map((at) => ({
              local,
              offset: offset + declarations.partOf(whole, at).offset,
              when: graph.all([when, isAt(at)]),
            })),
          ),
        };
      } else {
        const next = graph.unknown(`index ${ir.op(inst)} ${declarations.keyOf(type)}`, HANDLE, [pointer[0], index]);
        if (this.safe.has(pointer[0]) && isConstant(index) && index.bits < count) this.safe.add(next);
        pointer = [next];
      }
      type = elementTypeOf(ir, type, Number(index.bits));
    }
    return pointer;
  }

  /** Arithmetic and moves. Undefined for what is not taken apart. */
  private computed(inst: Inst, frame: Frame, state: State): Value | undefined {
    const { ir, graph, declarations } = this;
    const isSpecialized = ir.op(inst) === Op.SpecConstantOp;
    const op: Op = isSpecialized ? ir.literal(inst, 0) : ir.op(inst);
    const words = ir.args(inst, isSpecialized ? 1 : op === Op.ExtInst ? 2 : 0);
    if (op === Op.CopyObject || op === Op.CopyLogical) return this.valueOf(words[0], frame);
    const layout = declarations.layoutOf(ir.type(inst));
    const lanesAt = (index: number): Lanes => lanesIn(this.valueOf(words[index], frame));
    const offsetIn = (whole: Id, path: readonly number[]): number =>
      path.reduce(
        (outer, index) => {
          const part = declarations.partOf(outer.type, index);
          return { type: part.type, offset: outer.offset + part.offset };
        },
        { type: ir.typeOf(whole), offset: 0 },
      ).offset;
    const picks = (index: Expression): Lanes => {
      const conditions = lanesAt(0).map((_, i) => graph.test(Op.IEqual, index, graph.constant(index.type, i)));
      this.warn('fault', inst, state, graph.not(graph.any(conditions)));
      return conditions;
    };
    switch (op) {
      case Op.Undef:
        return layout.map((type) => graph.undefined(type));
      case Op.CompositeConstruct:
      case Op.ConstantComposite:
      case Op.SpecConstantComposite:
        return words.flatMap((_, i) => lanesAt(i));
      case Op.CompositeExtract: {
        const offset = offsetIn(words[0], words.slice(1));
        return lanesAt(0).slice(offset, offset + layout.length);
      }
      case Op.CompositeInsert:
        return lanesAt(1).toSpliced(offsetIn(words[1], words.slice(2)), lanesAt(0).length, ...lanesAt(0));
      case Op.VectorShuffle:
        return words.slice(2).map((pick) => [...lanesAt(0), ...lanesAt(1)].at(pick) ?? graph.undefined(layout[0]));
      case Op.VectorExtractDynamic:
        return [
          picks(lanesAt(1)[0]).reduceRight(
            (rest, holds, i) => graph.select(holds, lanesAt(0)[i], rest),
            graph.undefined(layout[0]),
          ),
        ];
      case Op.VectorInsertDynamic:
        return picks(lanesAt(2)[0]).map((holds, i) => graph.select(holds, lanesAt(1)[0], lanesAt(0)[i]));
      default:
    }
    const first = ir.argCount(inst) - words.length;
    const isOfOtherSet = op === Op.ExtInst && ir.setKind(inst) !== SetKind.Glsl;
    if (
      isOfOtherSet ||
      words.length === 0 ||
      words.some((_, i) => !ir.isIdArg(inst, first + i)) ||
      this.otherDecorationsOf(ir.id(inst))
    )
      return undefined;
    const operands = words.map((_, i) => lanesAt(i));
    const types = [...new Set([...layout, ...operands.flat().map(({ type }) => type)])];
    const floats = MOVES.includes(op) ? [] : types.filter(({ domain }) => domain === Domain.Float);
    const widths = floats.reduce((sum, { width }) => sum + width, 0);
    const controls = this.shader.catalog.floatControls;
    if (
      (types.includes(HANDLE) && op !== Op.Select) ||
      controls.flushesDenormals(widths) ||
      controls.hasDirectedRounding(widths)
    )
      return undefined;
    const column = elementTypeOf(ir, ir.typeOf(words[0]), 0);
    const form = { type: layout[0], count: layout.length, rows: elementCountOf(ir, column) ?? 1 };
    const lanes = lanesOf(graph, isSpecialized ? op : codeOf(ir, inst), form, operands);
    if (!lanes) return undefined;
    if (!MOVES.includes(op)) for (const lane of lanes) this.warn('fault', inst, state, graph.test(FAULTS, lane));
    this.noteTerms(inst, operands.flat(), MOVES.includes(op) ? [] : lanes, state);
    return lanes;
  }

  private unknown(inst: Inst, frame: Frame, state: State): Lanes {
    const { ir, graph, declarations } = this;
    const op = ir.op(inst);
    const operands: Expression[] = [];
    const words = ir.args(inst).map((word, i) => {
      if (!ir.isIdArg(inst, i)) return word;
      if (op === Op.ExtInst && i === 0) return JSON.stringify(ir.importedSet(word)?.name);
      if (ir.opOf(word) === Op.String) return JSON.stringify(ir.string(ir.def(word), 0));
      if (declarations.keyOf(word) && !ir.typeOf(word)) return declarations.keyOf(word);
      operands.push(...lanesIn(this.valueOf(word, frame)));
      return declarations.keyOf(ir.typeOf(word));
    });
    const key = this.name(
      [op, declarations.keyOf(ir.type(inst)), ...words, ir.id(inst) && this.otherDecorationsOf(ir.id(inst))].join(' '),
    );
    const effect = effectOf(ir, inst);
    const isShared = (op === Op.Load || readsTexels(op)) && (obligationsOfAccess(ir, inst) & Obligation.Coherent) !== 0;
    const isEvent =
      isShared ||
      ![Effect.None, Effect.Guarded, Effect.Varying].includes(effect) ||
      (effect === Effect.Varying && op === Op.ExtInst);
    if (isEvent) this.record(inst, key, operands, frame, state);
    else if (effect !== Effect.None && !(op === Op.Load && this.safe.has(operands[0])))
      this.warn('access', inst, state, graph.unknown(`fails ${key}`, BOOL, operands));
    const isTimeless =
      effect === Effect.None || (effect === Effect.Guarded && (op === Op.Load || op === Op.ArrayLength));
    const sources = isEvent ? [state.history] : isTimeless ? operands : [state.history, ...operands];
    const layout = ir.type(inst) ? declarations.layoutOf(ir.type(inst)) : [];
    const lanes = layout.map((type, i) => graph.unknown(`${key} ${i}`, type, sources));
    if (op === Op.Load || op === Op.ArrayLength) this.summary.reads.push({ inst, path: state.path, lanes });
    else if (effect === Effect.None) this.noteTerms(inst, operands, lanes, state);
    return lanes;
  }

  /** What an arithmetic instruction claims of its operands, and what it lets a device do. */
  private noteTerms(inst: Inst, operands: Lanes, lanes: Lanes, state: State): void {
    const { ir, graph } = this;
    const id = ir.id(inst);
    for (const claim of CLAIMS)
      if (hasDecoration(ir, id, claim))
        this.warn('claim', inst, state, graph.unknown(`breaks ${claim} ${codeOf(ir, inst)}`, BOOL, operands));
    const width = [...operands, ...lanes].find(({ type }) => type.domain === Domain.Float)?.type.width;
    if (!width) return;
    const flags = FAST_MATH.filter((flag) => this.shader.catalog.floatControls.grants(id, width, flag));
    const mask = flags.reduce(
      (sum, flag) => sum + flag,
      hasDecoration(ir, id, Decoration.NoContraction) ? 0 : MAY_REGROUP,
    );
    const relaxed = hasDecoration(ir, id, Decoration.RelaxedPrecision) ? IS_RELAXED : 0;
    this.allow(inst, lanes, mask | relaxed, mask | relaxed);
  }

  private allow(inst: Inst, lanes: Lanes, some: number, all: number): void {
    const { liberties } = this.summary;
    for (const lane of lanes) {
      const known = liberties.get(lane) ?? { inst, some: 0, all: -1 };
      if (lane.kind !== 'constant' && lane.kind !== 'undefined')
        liberties.set(lane, { inst: known.inst, some: known.some | some, all: known.all & all });
    }
  }
}
