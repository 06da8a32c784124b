// What a module reads and writes. Each invocation has a record of its own in each buffer, with a member for each value.
import {
  composite,
  domainOf,
  FLOAT,
  INT,
  isAggregate,
  isPlain,
  laidOut,
  layoutOf,
  shapedLike,
  typesIn,
  UINT,
  vector,
  type Type,
} from './types';
import type { Place, Value, Writer } from './writer';

export const BINDINGS = {
  inputs: 0,
  outputs: 1,
  uniforms: 2,
  combined: 3,
  image: 4,
  sampler: 5,
  counters: 6,
  images: 7,
};

const STORAGE: Partial<Record<number, [capability: string, extension?: string]>> = {
  8: ['StorageBuffer8BitAccess', 'SPV_KHR_8bit_storage'],
  16: ['StorageBuffer16BitAccess'],
};

/** No other struct has five members, so the decoration of a block reaches none. */
const UNIFORMS = laidOut(composite('struct', [vector(UINT, 4), vector(UINT, 4), UINT, UINT, UINT]));

export class Interface {
  private readonly records = { inputs: [UINT], outputs: [UINT] };
  /** Whether two variables are bound to the outputs. */
  readonly hasAlias: boolean;
  private readonly outputVariables: readonly string[];

  constructor(private readonly w: Writer) {
    this.hasAlias = w.oneIn(6);
    this.outputVariables = this.hasAlias ? ['%outputs', '%alias'] : ['%outputs'];
  }

  /** From 0, and different in each invocation. A fragment shader covers one quad. */
  invocation(): Value {
    const { w } = this;
    const { body } = w;
    if (body.invocation) return body.invocation;
    const start = body.code.length;
    if (w.isFragment) {
      const position = w.op(
        'Load',
        vector(FLOAT, 4),
        w.variable('%position', 'Input', vector(FLOAT, 4), 'BuiltIn FragCoord'),
      );
      const [x, y] = [0, 1].map((axis) =>
        w.op('BitwiseAnd', UINT, w.op('ConvertFToU', UINT, w.op('CompositeExtract', FLOAT, position, axis)), w.uint(1)),
      );
      body.invocation = w.op('IAdd', UINT, x, w.op('IAdd', UINT, y, y));
    } else body.invocation = w.op('Load', UINT, w.variable('%index', 'Input', UINT, 'BuiltIn LocalInvocationIndex'));
    body.prologue.push(...body.code.splice(start));
    return body.invocation;
  }

  canRead(type: Type) {
    const barred = ['bool', 'matrix', this.w.isExact && 'float'];
    return typesIn(type).every(({ kind }) => !barred.includes(kind));
  }

  read(type: Type): Value {
    const stored = laidOut(type);
    const known = this.records.inputs.indexOf(stored);
    const member = known >= 0 && this.w.oneIn(4) ? known : this.add('inputs', stored);
    return this.withoutLayout(this.w.op('Load', stored, this.address('%inputs', stored, member)), type);
  }

  /** The same in every invocation. */
  uniform(): Value {
    const { w } = this;
    const block = w.type(UNIFORMS);
    w.decorate(block, 'Block');
    const [variable, path] = [this.bind('uniforms', 'Uniform', block), [w.below(2), w.below(4)]];
    if (w.oneIn(6)) return w.op('CompositeExtract', UINT, w.op('Load', UNIFORMS, variable), ...path);
    const pointer = w.result(
      'AccessChain',
      w.pointer('Uniform', UINT),
      variable,
      ...path.map((index) => w.uint(index)),
    );
    return w.op('Load', UINT, pointer);
  }

  bind(name: keyof typeof BINDINGS, storage: string, type: string, id = `%${name}`) {
    return this.w.variable(id, storage, type, 'DescriptorSet 0', `Binding ${BINDINGS[name]}`);
  }

  /** Lets a value reach an output. */
  write(value: Value): void {
    const { w } = this;
    const { type } = value;
    if (!isPlain(type)) {
      for (const i of new Set([w.below(type.parts.length), w.below(type.parts.length)]))
        this.write(w.op('CompositeExtract', type.parts[i], value, i));
    } else if (domainOf(type) === 'bool') {
      const numbers = shapedLike(type, UINT);
      this.write(w.op('Select', numbers, value, w.filled(numbers, 1), w.filled(numbers, 2)));
    } else if (domainOf(type) === 'float' && w.isExact) {
      // That hides the sign of a zero, which a pass may change.
      this.write(w.op('ConvertFToS', shapedLike(type, INT), value));
    } else w.emit(`OpStore ${this.address('%outputs', type, this.add('outputs', type))} ${value.id}`);
  }

  /** A member of the outputs, which may have been written before. */
  output(wanted?: Type): Place {
    const { w } = this;
    const members = [...this.records.outputs.keys()].filter((i) => !wanted || this.records.outputs[i] === wanted);
    const member = w.pick(members);
    const type = this.records.outputs[member];
    return { id: this.address(w.pick(this.outputVariables), type, member), type, storage: 'StorageBuffer' };
  }

  /** Declares the two buffers, and gives the bytes that the larger takes. */
  finish() {
    const { w } = this;
    const sizes = (['inputs', 'outputs'] as const).map((name) => {
      const parts = this.records[name];
      const { size } = layoutOf({ kind: 'struct', parts, width: 0 });
      const record = w.global(`%${name}_record`, () => w.struct(`%${name}_record`, parts, true));
      const list = w.global(`%${name}_list`, () =>
        w.oneIn(2) ? `OpTypeRuntimeArray ${record}` : `OpTypeArray ${record} ${w.uint(w.invocations)}`,
      );
      const block = w.global(`%${name}_block`, () => `OpTypeStruct ${list}`);
      w.decorate(list, `ArrayStride ${size}`);
      w.decorate(block, 'Block');
      w.decorations.add(`OpMemberDecorate ${block} 0 Offset 0`);
      const variables = name === 'inputs' ? ['%inputs'] : this.outputVariables;
      for (const id of variables) {
        this.bind(name, 'StorageBuffer', block, id);
        if (variables.length > 1) w.decorate(id, 'Aliased');
        else if (w.oneIn(3))
          w.decorate(id, w.pick(['Volatile', 'Coherent', 'Restrict', name === 'inputs' ? 'NonWritable' : 'Aliased']));
      }
      return size * w.invocations;
    });
    return Math.max(...sizes);
  }

  private add(record: 'inputs' | 'outputs', type: Type) {
    for (const { width } of typesIn(type)) if (STORAGE[width]) this.w.require(...STORAGE[width]);
    return this.records[record].push(type) - 1;
  }

  private address(variable: string, type: Type, member: number) {
    const { w } = this;
    return w.result(
      'AccessChain',
      w.pointer('StorageBuffer', type),
      variable,
      w.uint(0),
      this.invocation(),
      w.uint(member),
    );
  }

  private withoutLayout(value: Value, type: Type): Value {
    const { w } = this;
    if (!isAggregate(type)) return value;
    if (w.minorVersion >= 4 && !w.oneIn(3)) return w.op('CopyLogical', type, value);
    const parts = type.parts.map((part, i) =>
      this.withoutLayout(w.op('CompositeExtract', value.type.parts[i], value, i), part),
    );
    return w.op('CompositeConstruct', type, ...parts);
  }
}
