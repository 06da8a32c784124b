// Functions and their structured control flow.
import { Arithmetic } from './arithmetic';
import { Collective } from './collective';
import { Composites } from './composites';
import type { Interface } from './interface';
import { Memory } from './memory';
import { BOOL, FLOAT, INT, times, UINT, vector, type Type } from './types';
import { Values } from './values';
import { Body, type Value, type Writer } from './writer';

interface Context {
  readonly depth: number;
  /** All invocations are here together. */
  readonly isUniform: boolean;
  /** Each ends the block with an early exit that is allowed here. */
  readonly exits: Readonly<Partial<Record<'return' | 'kill' | 'break' | 'continue', () => void>>>;
}

interface Callee {
  readonly id: string;
  readonly result: Type | undefined;
  readonly parameters: readonly { readonly type: Type; readonly isPointer: boolean }[];
  readonly isUniform: boolean;
}

const MAX_DEPTH = 3;

export class Statements {
  private readonly values: Values;
  private readonly arithmetic: Arithmetic;
  private readonly composites: Composites;
  private readonly memory: Memory;
  private readonly collective: Collective;
  private readonly callees: Callee[] = [];
  /** How many more statements may hold others. */
  private constructs: number;

  constructor(
    private readonly w: Writer,
    private readonly io: Interface,
  ) {
    this.values = new Values(w, io);
    this.arithmetic = new Arithmetic(w, this.values);
    this.composites = new Composites(w, this.values);
    this.memory = new Memory(w, io, this.values);
    this.collective = new Collective(w, io, this.values);
    this.constructs = w.below(5);
  }

  main() {
    const { w } = this;
    this.function({ id: '%main', result: undefined, parameters: [], isUniform: w.cooperates }, 0, (context) => {
      const colour = vector(FLOAT, 4);
      const paint = () =>
        w.emit(`OpStore ${w.variable('%colour', 'Output', colour, 'Location 0')} ${this.values.any(colour).id}`);
      if (w.isFragment) paint();
      if (w.isFragment && w.oneIn(3)) w.decorate('%colour', 'Invariant');
      this.sequence(context, 3 + w.below(3));
      for (const place of [...w.body.places, ...w.privates]) if (place.isWhole) this.io.write(this.memory.load(place));
      if (w.isFragment && w.oneIn(2)) paint();
    });
  }

  private sequence(context: Context, count = 1 + this.w.below(2)) {
    const { w, values } = this;
    for (let left = count; left > 0; left--) {
      const value = this.statement(context);
      if (!value) continue;
      values.keep(value);
      if (!w.oneIn(5)) this.io.write(value);
    }
  }

  private statement(context: Context): Value | undefined {
    const { w, values } = this;
    if (this.constructs > 0 && context.depth < MAX_DEPTH && w.oneIn(2)) {
      this.constructs--;
      const inner = { ...context, depth: context.depth + 1 };
      return w.oneOf(
        () => this.selection(inner),
        () => this.selection(inner),
        () => this.loop(inner),
        () => this.loop(inner),
        () => this.switch(inner),
        () => this.call(inner),
        () => this.call(inner),
      );
    }
    if (w.oneIn(context.isUniform ? 3 : 12)) return this.collective.operation(context.isUniform);
    return w.oneOf<Value | undefined>(
      () => this.arithmetic.expression(),
      () => this.arithmetic.expression(),
      () => this.composites.chain(),
      () => this.memory.access(),
      () => this.memory.access(),
      context.depth > 0 && Object.keys(context.exits).length > 0 && (() => this.earlyExit(context)),
      w.oneIn(3) && (() => this.memory.lookUp()),
      w.oneIn(8) && (() => this.selectionOfUndef()),
      w.oneIn(4) && (() => this.arithmetic.withoutWrap(values.small(values.variable(INT)), values.smallConstant(INT))),
    );
  }

  private selectionOfUndef(): Value {
    const { w, values } = this;
    const [condition, type] = [values.variable(BOOL), w.scalar()];
    return values.unlessUndefined(condition, w.op('Select', type, condition, values.any(type), w.undef(type)));
  }

  /** Where invocations part, none may leave for a place where they are taken to be together. */
  private split(context: Context): Context {
    return context.isUniform && this.w.oneIn(2) ? { depth: context.depth, isUniform: false, exits: {} } : context;
  }

  private selector({ isUniform }: Context): Value {
    return isUniform ? this.values.uniform() : this.values.variable(UINT);
  }

  private condition(context: Context): Value {
    const { w, values } = this;
    if (w.oneIn(10)) return values.constant(BOOL);
    const condition = context.isUniform || w.oneIn(2) ? values.hasBit(this.selector(context)) : values.variable(BOOL);
    return w.oneIn(8) ? w.op('LogicalNot', BOOL, condition) : condition;
  }

  private earlyExit(context: Context): undefined {
    const { w } = this;
    const [then, merge] = [w.fresh('exit'), w.fresh('merge')];
    const { id } = this.condition(context);
    w.emit(`OpSelectionMerge ${merge} None`, `OpBranchConditional ${id} ${then} ${merge}`);
    w.label(then);
    w.scoped(w.pick(Object.values(context.exits)));
    w.label(merge);
  }

  /** Gives the operands that it adds to a phi at `merge`. */
  private arm(label: string, context: Context, merge: string, type: Type, mayExit: boolean): string[] {
    const { w, values } = this;
    w.label(label);
    return w.scoped(() => {
      this.sequence(context, w.below(3));
      const exits = Object.values(context.exits);
      if (mayExit && exits.length > 0 && w.oneIn(3)) {
        w.pick(exits)();
        return [];
      }
      const { id } = w.oneIn(3) ? values.constant(type) : values.any(type);
      w.emit(`OpBranch ${merge}`);
      return [id, w.body.label];
    });
  }

  private selection(outer: Context): Value {
    const { w, values } = this;
    const context = this.split(outer);
    if (!context.isUniform && w.oneIn(8)) return this.guardedClaim();
    const [then, merge, type] = [w.fresh('then'), w.fresh('merge'), values.anyType(w.oneIn(4) ? 2 : 0)];
    const otherwise = w.oneIn(2) ? w.fresh('else') : merge;
    const condition = this.condition(context);
    const { id } = condition;
    const hasUndef = otherwise === merge && type.parts.length === 0 && w.oneIn(6);
    const incoming = otherwise === merge ? [(hasUndef ? w.undef(type) : values.any(type)).id, w.body.label] : [];
    w.emit(
      `OpSelectionMerge ${merge} ${w.pick(['None', 'None', 'Flatten', 'DontFlatten'])}`,
      `OpBranchConditional ${id} ${then} ${otherwise}`,
    );
    incoming.push(...this.arm(then, context, merge, type, true));
    if (otherwise !== merge) incoming.push(...this.arm(otherwise, context, merge, type, false));
    w.label(merge);
    const phi = w.op('Phi', type, ...incoming);
    return hasUndef ? values.unlessUndefined(condition, phi) : phi;
  }

  /** An operation that does not wrap, but only where it stands. */
  private guardedClaim(): Value {
    const { w, values } = this;
    const type = w.scalar('int');
    const [then, merge, operand, header] = [w.fresh('then'), w.fresh('merge'), values.variable(type), w.body.label];
    const { id } = w.op('ULessThan', BOOL, operand, w.filled(type, 16));
    w.emit(`OpSelectionMerge ${merge} None`, `OpBranchConditional ${id} ${then} ${merge}`);
    w.label(then);
    const result = this.arithmetic.withoutWrap(operand, values.smallConstant(type));
    w.emit(`OpBranch ${merge}`);
    w.label(merge);
    return w.op('Phi', type, result, then, operand, header);
  }

  private switch(outer: Context): Value {
    const { w, values } = this;
    const [merge, type, split] = [w.fresh('merge'), values.plainType(), this.split(outer)];
    const cases = times(1 + w.below(3), () => w.fresh('case'));
    // A break from within would need a value for the phi.
    const exits = Object.fromEntries(Object.entries(split.exits).filter(([kind]) => kind !== 'break'));
    const context = { ...split, exits };
    const { id } = w.oneIn(8)
      ? w.filled(UINT, w.below(3))
      : w.op('BitwiseAnd', UINT, this.selector(context), w.uint(3));
    w.emit(
      `OpSelectionMerge ${merge} None`,
      `OpSwitch ${id} ${cases.map((label, i) => (i > 0 ? `${i} ${label}` : label)).join(' ')}`,
    );
    const incoming = cases.flatMap((label, i) => {
      const isLast = i === cases.length - 1;
      const fallsThrough = !isLast && w.oneIn(3);
      const operands = this.arm(label, context, fallsThrough ? cases[i + 1] : merge, type, !isLast);
      return fallsThrough ? [] : operands;
    });
    w.label(merge);
    return w.op('Phi', type, ...incoming);
  }

  /** Counts up or down, in a phi or a variable, with its test before or after the body. */
  private loop(outer: Context): Value {
    const { w, values } = this;
    const split = this.split(outer);
    const [header, start, latch, merge] = ['header', 'body', 'latch', 'merge'].map((name) => w.fresh(name));
    const isCounted = !w.oneIn(3);
    const type = isCounted ? w.scalar('int') : UINT;
    const trips = isCounted ? w.filled(type, w.below(4)) : w.op('BitwiseAnd', UINT, this.selector(split), w.uint(3));
    const [isRising, testsFirst] = [!w.oneIn(3), !w.oneIn(3)];
    const [first, last] = isRising ? [w.filled(type, 0), trips] : [trips, w.filled(type, 0)];
    const comparison =
      testsFirst && w.oneIn(3) ? 'INotEqual' : isRising ? w.pick(['SLessThan', 'ULessThan']) : 'SGreaterThan';
    const test = (counter: Value, target: string) =>
      `OpBranchConditional ${w.op(comparison, BOOL, counter, last).id} ${target} ${merge}`;
    const variable = w.oneIn(3) ? w.local('counter', type) : undefined;
    if (variable) w.emit(`OpStore ${variable} ${first.id}`);
    const [initial, before] = [values.any(values.plainType()), w.body.label];
    const [nextCount, nextCarried] = [w.fresh(), w.fresh()];
    w.emit(`OpBranch ${header}`);
    w.label(header);
    const carried = values.keep(w.op('Phi', initial.type, initial, before, nextCarried, latch));
    const counter = values.keep(
      variable ? w.op('Load', type, variable) : w.op('Phi', type, first, before, nextCount, latch),
    );
    const entry = testsFirst ? test(counter, start) : `OpBranch ${start}`;
    w.emit(`OpLoopMerge ${merge} ${latch} ${w.pick(['None', 'Unroll', 'Unroll', 'Unroll', 'DontUnroll'])}`, entry);
    w.label(start);
    w.scoped(() => {
      // These come before any exit, so they dominate the latch.
      this.sequence({ ...split, depth: MAX_DEPTH, exits: {} }, w.below(2));
      w.emit(`${nextCarried} = OpCopyObject ${w.type(initial.type)} ${values.any(initial.type).id}`);
      const exits = {
        ...split.exits,
        break: () => w.emit(`OpBranch ${merge}`),
        continue: () => w.emit(`OpBranch ${latch}`),
      };
      if (w.oneIn(4)) {
        const rest = w.fresh('rest');
        w.emit(`OpBranchConditional ${this.condition(split).id} ${w.pick([merge, latch])} ${rest}`);
        w.label(rest);
      }
      this.sequence({ ...split, exits });
      w.emit(`OpBranch ${latch}`);
    });
    w.label(latch);
    if (w.oneIn(8)) w.scoped(() => this.call({ ...split, depth: MAX_DEPTH - 1 }));
    w.emit(`${nextCount} = Op${isRising ? 'IAdd' : 'ISub'} ${w.type(type)} ${counter.id} ${w.filled(type, 1).id}`);
    if (variable) w.emit(`OpStore ${variable} ${nextCount}`);
    w.emit(testsFirst ? `OpBranch ${header}` : test({ id: nextCount, type }, header));
    w.label(merge);
    return carried;
  }

  private call(context: Context): Value | undefined {
    const { w, values } = this;
    const known = this.callees.filter(({ isUniform }) => context.isUniform || !isUniform);
    const { id, result, parameters } = known.length > 0 && w.oneIn(2) ? w.pick(known) : this.newCallee(context);
    const operands = parameters.map(({ type, isPointer }) => {
      if (!isPointer) return values.any(type);
      const locals = w.body.places.filter(
        (place) => place.type === type && place.isWhole && place.storage === 'Function',
      );
      return locals.length > 0 ? w.pick(locals) : this.memory.local(type);
    });
    const returned = w.result('FunctionCall', this.resultType(result), id, ...operands);
    return result && { id: returned, type: result };
  }

  private newCallee({ isUniform, depth }: Context): Callee {
    const { w, values } = this;
    const pointee = values.anyType();
    const callee = {
      id: w.fresh('function'),
      result: w.oneIn(4) ? undefined : values.anyType(w.oneIn(3) ? 2 : 0),
      parameters: times(w.below(4), () =>
        w.oneIn(2) ? { type: pointee, isPointer: true } : { type: values.plainType(), isPointer: false },
      ),
      isUniform: isUniform && w.oneIn(2),
    };
    this.function(callee, depth, (context) => this.sequence(context, 1 + w.below(3)));
    this.callees.push(callee);
    return callee;
  }

  /** Both of its arms leave the function, so its merge block is not reached. */
  private lastSelection(context: Context) {
    const { w } = this;
    const [then, otherwise, merge] = ['then', 'else', 'merge'].map((name) => w.fresh(name));
    const { id } = this.condition(context);
    w.emit(`OpSelectionMerge ${merge} None`, `OpBranchConditional ${id} ${then} ${otherwise}`);
    w.label(then);
    w.scoped(w.pick(Object.values(context.exits)));
    w.label(otherwise);
    w.scoped(context.exits.return!);
    w.label(merge);
    w.emit('OpUnreachable');
  }

  private resultType(type: Type | undefined) {
    return type ? this.w.type(type) : this.w.global('%void', () => 'OpTypeVoid');
  }

  private function({ id, result, parameters, isUniform }: Callee, depth: number, write: (context: Context) => void) {
    const { w, values } = this;
    const [caller, entry] = [w.body, w.fresh('entry')];
    const body = (w.body = new Body(entry));
    const types = parameters.map(({ type, isPointer }) => (isPointer ? w.pointer('Function', type) : w.type(type)));
    const mayAlias = parameters.filter(({ isPointer }) => isPointer).length > 1;
    const declared = parameters.map(({ type, isPointer }, i) => {
      const parameter = { id: w.fresh('parameter'), type };
      if (isPointer) body.places.push({ ...parameter, storage: 'Function', isWhole: true });
      else values.keep(parameter);
      if (isPointer && (mayAlias || w.oneIn(3))) w.decorate(parameter.id, mayAlias ? 'Aliased' : 'Restrict');
      return `${parameter.id} = OpFunctionParameter ${types[i]}`;
    });
    const leave = () => w.emit(result ? `OpReturnValue ${values.any(result).id}` : 'OpReturn');
    const kill = () => w.emit(w.minorVersion >= 6 ? 'OpTerminateInvocation' : 'OpKill');
    const context = { depth, isUniform, exits: { return: leave, ...(w.isFragment && !w.cooperates && { kill }) } };
    write(context);
    if (depth > 0 && w.oneIn(3)) this.lastSelection(context);
    else leave();
    if (w.oneIn(12)) w.emit(`${w.fresh('unreached')} = OpLabel`, 'OpUnreachable');
    const signature = [this.resultType(result), ...types].join(' ');
    const type = w.global(`%fn${signature.replace(/ ?%/g, '_')}`, () => `OpTypeFunction ${signature}`);
    const control = depth > 0 && w.oneIn(8) ? 'DontInline' : 'None';
    w.functions.push(
      `${id} = OpFunction ${this.resultType(result)} ${control} ${type}`,
      ...declared,
      `${entry} = OpLabel`,
    );
    w.functions.push(...body.variables, ...body.prologue, ...body.code, 'OpFunctionEnd');
    w.body = caller;
  }
}
