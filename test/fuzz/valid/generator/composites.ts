// Chains of moves between the parts of composites.
import { BOOL, domainOf, isPlain, lanesOf, matrix, scalarOf, shapedLike, times, vector, type Type } from './types';
import type { Values } from './values';
import type { Value, Writer } from './writer';

export class Composites {
  constructor(
    private readonly w: Writer,
    private readonly values: Values,
  ) {}

  chain(): Value {
    const { w, values } = this;
    let type = values.anyType();
    if (type.parts.length === 0) type = vector(type, 2 + w.below(3));
    let value = w.oneIn(3) ? this.filledIn(type) : values.any(type);
    for (let left = 1 + w.below(3); left > 0 && value.type.parts.length > 0; left--) {
      if (w.oneIn(4)) values.keep(value);
      value = this.moved(value);
    }
    return value;
  }

  private path(type: Type): { part: Type; indices: number[] } {
    const index = this.w.below(type.parts.length);
    const part = type.parts[index];
    const rest = part.parts.length > 0 && this.w.oneIn(2) ? this.path(part) : { part, indices: [] };
    return { part: rest.part, indices: [index, ...rest.indices] };
  }

  private filledIn(type: Type): Value {
    const { w, values } = this;
    return type.parts.reduce(
      (whole: Value, part, i) => w.op('CompositeInsert', type, values.any(part), whole, i),
      w.undef(type),
    );
  }

  private moved(value: Value): Value {
    const { w, values } = this;
    const { type } = value;
    const { part, indices } = this.path(type);
    const [isVector, lanes, component] = [type.kind === 'vector', lanesOf(type), scalarOf(type)];
    const extract = () => w.op('CompositeExtract', part, value, ...indices);
    const insert = (object: Value) => w.op('CompositeInsert', type, object, value, ...indices);
    const partAt = (i: number) => w.op('CompositeExtract', type.parts[i], value, i);
    return w.oneOf(
      extract,
      extract,
      () => insert(values.any(part)),
      () => insert(part.parts.length > 0 ? this.changed(extract()) : extract()),
      isVector && (() => w.op('Select', type, values.constant(shapedLike(type, BOOL)), value, values.any(type))),
      isVector && domainOf(type) === 'float' && (() => values.settled(w.op('Dot', component, value, this.unit(type)))),
      () => w.op('CompositeConstruct', type, ...type.parts.map((of, i) => (w.oneIn(4) ? values.any(of) : partAt(i)))),
      (isPlain(type) || w.minorVersion >= 4) &&
        (() =>
          w.op(
            'Select',
            type,
            values.any(w.minorVersion >= 4 ? BOOL : shapedLike(type, BOOL)),
            value,
            values.any(type),
          )),
      isVector && (() => this.shuffled(value)),
      isVector && (() => this.shuffled(this.shuffled(value))),
      isVector && (() => w.op('VectorExtractDynamic', component, value, values.index(lanes))),
      isVector && (() => w.op('VectorInsertDynamic', type, value, values.any(component), values.index(lanes))),
      isVector &&
        lanes < 4 &&
        (() => w.op('CompositeConstruct', vector(component, lanes + 1), value, values.any(component))),
      isVector &&
        domainOf(type) === 'int' &&
        (() => w.op(w.pick(['IAdd', 'IMul', 'BitwiseAnd']), type, value, values.any(type))),
      isVector &&
        domainOf(type) === 'float' &&
        !w.isExact &&
        (() =>
          w.op(
            'CompositeExtract',
            component,
            w.glsl('FMix', type, value, values.any(type), values.constant(type)),
            w.below(lanes),
          )),
      isVector &&
        domainOf(type) === 'int' &&
        !w.isExact &&
        (() => {
          const float = w.scalar('float');
          return w.op(
            'CompositeConstruct',
            vector(float, lanes),
            ...times(lanes, (i) => w.op('ConvertSToF', float, partAt(i))),
          );
        }),
      type.kind === 'matrix' && (() => this.transposed(value)),
    );
  }

  private unit(type: Type): Value {
    let left = this.w.below(lanesOf(type));
    return this.w.constant(type, () => Number(left-- === 0));
  }

  private changed(value: Value): Value {
    const { part, indices } = this.path(value.type);
    return this.w.op('CompositeInsert', value.type, this.values.any(part), value, ...indices);
  }

  private shuffled(value: Value): Value {
    const { w, values } = this;
    const component = scalarOf(value.type);
    const other = w.oneIn(2) ? value : values.any(vector(component, 2 + w.below(3)));
    const choices = times(2 + w.below(3), () => w.below(lanesOf(value.type) + lanesOf(other.type)));
    return w.op('VectorShuffle', vector(component, choices.length), value, other, ...choices);
  }

  private transposed(value: Value): Value {
    const { w } = this;
    const [component, columns, rows] = [scalarOf(value.type), lanesOf(value.type), lanesOf(value.type.parts[0])];
    const row = vector(component, columns);
    const rowAt = (y: number) =>
      w.op('CompositeConstruct', row, ...times(columns, (x) => w.op('CompositeExtract', component, value, x, y)));
    return w.op('CompositeConstruct', matrix(row, rows), ...times(rows, rowAt));
  }
}
