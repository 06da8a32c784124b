// The text of a module as it grows, and the dice that decide it.
import { Dice } from '../../../../src/core/exec/resources/generate';
import { BOOL, FLOAT, INT, layoutOf, scalar, UINT, WIDTHS, type Domain, type Type } from './types';

export interface Value {
  readonly id: string;
  readonly type: Type;
  /** From 1 to 7 in each component, and so safe as a divisor, a shift, or under a root. */
  readonly isSmall?: boolean;
}

/** Initialized memory that no other invocation touches. `type` is what it holds. */
export interface Place extends Value {
  readonly storage: string;
  /** A variable or a parameter, as a call needs it. */
  readonly isWhole?: boolean;
}

/** A function that is being written. `values` and `places` hold just what dominates the end of `code`. */
export class Body {
  readonly variables: string[] = [];
  /** Stands at the start, so it dominates all. */
  readonly prologue: string[] = [];
  readonly code: string[] = [];
  readonly values: Value[] = [];
  readonly places: Place[] = [];
  invocation: Value | undefined;

  constructor(public label: string) {}
}

const WIDTH_CAPABILITIES: Partial<Record<string, string>> = {
  int8: 'Int8',
  int16: 'Int16',
  int64: 'Int64',
  float16: 'Float16',
  float64: 'Float64',
};

export class Writer {
  readonly capabilities = new Set(['Shader']);
  readonly extensions = new Set<string>();
  readonly decorations = new Set<string>();
  /** By id, each after those that it uses. */
  readonly globals = new Map<string, string>();
  readonly functions: string[] = [];
  readonly privates: Place[] = [];
  body = new Body('%entry');

  /** Of SPIR-V 1.x. */
  readonly minorVersion: number;
  readonly isFragment: boolean;
  readonly invocations: number;
  /** Its invocations work together, so it keeps track of where control flow is uniform. */
  readonly cooperates: boolean;
  /** Its floats are small whole numbers, so no order of operations rounds, and results compare bit for bit. */
  readonly isExact: boolean;
  /** It uses nothing that the CPU driver lacks or may do as it likes. */
  readonly suitsDriver: boolean;
  readonly hasFastMathFlags: boolean;
  /** Few, so that values meet. */
  private readonly scalars: Record<Domain, Type[]>;
  private readonly dice: Dice;
  private ids = 0;

  constructor(seed: number) {
    this.dice = new Dice(Math.imul(seed, 0x9e3779b1));
    this.minorVersion = this.pick([3, 5, 6]);
    this.isFragment = this.oneIn(3);
    this.cooperates = this.oneIn(this.isFragment ? 2 : 3);
    this.invocations = this.isFragment ? 4 : this.cooperates ? this.pick([2, 4]) : this.pick([1, 1, 2]);
    this.isExact = this.oneIn(2);
    this.suitsDriver = this.isExact && !this.oneIn(3);
    this.hasFastMathFlags = !this.suitsDriver && this.oneIn(4);
    this.scalars = {
      bool: [BOOL],
      int: [this.pick([INT, UINT]), scalar('int', this.pick(WIDTHS.int), this.oneIn(2))],
      float: [FLOAT, scalar('float', this.pick(WIDTHS.float))],
    };
  }

  below(limit: number) {
    return this.dice.between(0, limit - 1);
  }

  oneIn(count: number) {
    return this.below(count) === 0;
  }

  pick<T>(choices: readonly T[]) {
    return choices[this.below(choices.length)];
  }

  /** Does one of the actions that are not `false`. */
  oneOf<T>(...actions: (false | (() => T))[]) {
    return this.pick(actions.filter((action) => action !== false))();
  }

  scalar(domain: Domain = this.pick(['int', 'int', 'float', 'float', 'bool'])) {
    return this.pick(this.scalars[domain]);
  }

  fresh(prefix = 'v') {
    return `%${prefix}_${this.ids++}`;
  }

  require(capability: string, extension?: string) {
    this.capabilities.add(capability);
    if (extension) this.extensions.add(extension);
  }

  decorate(id: string, ...decorations: string[]) {
    for (const decoration of decorations) this.decorations.add(`OpDecorate ${id} ${decoration}`);
  }

  /** Declares a global, unless the id has been. */
  global(id: string, define: () => string) {
    if (!this.globals.has(id)) this.globals.set(id, define());
    return id;
  }

  type(type: Type): string {
    const id = `%${type.name}`;
    return this.global(id, () => {
      const { kind, width, parts } = type;
      const capability = WIDTH_CAPABILITIES[`${kind}${width}`];
      if (capability) this.require(capability);
      if (kind === 'bool') return 'OpTypeBool';
      if (kind === 'int') return `OpTypeInt ${width} ${Number(type.isSigned)}`;
      if (kind === 'float') return `OpTypeFloat ${width}`;
      if (kind === 'struct') return this.struct(id, parts, type.isLaidOut);
      if (kind !== 'array')
        return `OpType${kind === 'vector' ? 'Vector' : 'Matrix'} ${this.type(parts[0])} ${parts.length}`;
      if (type.isLaidOut) this.decorate(id, `ArrayStride ${layoutOf(type).size / parts.length}`);
      return `OpTypeArray ${this.type(parts[0])} ${this.uint(parts.length)}`;
    });
  }

  struct(id: string, parts: readonly Type[], isLaidOut: boolean) {
    const offsets = isLaidOut ? layoutOf({ kind: 'struct', parts, width: 0 }).offsets : [];
    offsets.forEach((offset, i) => this.decorations.add(`OpMemberDecorate ${id} ${i} Offset ${offset}`));
    return `OpTypeStruct ${parts.map((part) => this.type(part)).join(' ')}`;
  }

  pointer(storage: string, pointee: Type | string) {
    const id = typeof pointee === 'string' ? pointee : this.type(pointee);
    return this.global(`%${storage}_${id.slice(1)}`, () => `OpTypePointer ${storage} ${id}`);
  }

  /** A global variable, which is declared on its first use. */
  variable(id: string, storage: string, pointee: Type | string, ...decorations: string[]) {
    this.decorate(id, ...decorations);
    return this.global(id, () => `OpVariable ${this.pointer(storage, pointee)} ${storage}`);
  }

  local(prefix: string, type: Type, initializer = '') {
    const id = this.fresh(prefix);
    this.body.variables.push(`${id} = OpVariable ${this.pointer('Function', type)} Function ${initializer}`);
    return id;
  }

  /** It must be overwritten or passed over before it can reach an output. */
  undef(type: Type): Value {
    return { type, id: this.global(`%undef_${type.name}`, () => `OpUndef ${this.type(type)}`) };
  }

  /** `component` gives the literal of each scalar. An integer wraps to its width. A `suffix` declares a scalar anew. */
  constant(type: Type, component: (scalar: Type) => string | number | bigint, suffix = ''): Value {
    if (type.parts.length > 0) {
      const ids = type.parts.map((part) => this.constant(part, component).id).join(' ');
      const id = `%${type.name}${ids.replace(/ ?%/g, '_')}`;
      return { type, id: this.global(id, () => `OpConstantComposite ${this.type(type)} ${ids}`) };
    }
    let text = component(type);
    if (type.kind === 'int') text = BigInt[type.isSigned ? 'asIntN' : 'asUintN'](type.width, BigInt(text));
    const id = `%${type.name}_${String(text).replaceAll('-', 'm').replace('.', 'p')}${suffix}`;
    const define = () =>
      type === BOOL
        ? `OpConstant${text === 'true' ? 'True' : 'False'} ${this.type(type)}`
        : `OpConstant ${this.type(type)} ${text}`;
    return { type, id: this.global(id, define) };
  }

  filled(type: Type, literal: string | number) {
    return this.constant(type, () => literal);
  }

  uint(value: number) {
    return this.filled(UINT, value).id;
  }

  emit(...lines: string[]) {
    this.body.code.push(...lines);
  }

  /** For a result that is no value, such as a pointer. */
  result(opcode: string, type: string, ...operands: (Value | string | number)[]) {
    const id = this.fresh();
    const texts = operands.map((operand) => (typeof operand === 'object' ? operand.id : operand));
    this.emit(`${id} = Op${opcode} ${type} ${texts.join(' ')}`);
    return id;
  }

  op(opcode: string, type: Type, ...operands: (Value | string | number)[]): Value {
    return { type, id: this.result(opcode, this.type(type), ...operands) };
  }

  glsl(name: string, type: Type, ...operands: Value[]) {
    return this.op('ExtInst', type, '%glsl', name, ...operands);
  }

  label(id: string) {
    this.emit(`${id} = OpLabel`);
    this.body.label = id;
  }

  /** What `write` defines is not used after it. */
  scoped<T>(write: () => T) {
    const { values, places } = this.body;
    const counts = [values.length, places.length];
    const result = write();
    [values.length, places.length] = counts;
    return result;
  }
}
