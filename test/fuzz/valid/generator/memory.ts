// Variables, access chains and variable pointers, all into memory that is the invocation's own.
import type { Interface } from './interface';
import { array, BOOL, domainOf, isPlain, type Type } from './types';
import type { Values } from './values';
import type { Place, Value, Writer } from './writer';

export class Memory {
  constructor(
    private readonly w: Writer,
    private readonly io: Interface,
    private readonly values: Values,
  ) {}

  local(type: Type): Place {
    const { w, values } = this;
    const initializer = w.oneIn(4) ? values.constant(type).id : '';
    const place = { id: w.local('local', type, initializer), type, storage: 'Function', isWhole: true };
    if (type.name.endsWith('f32') && isPlain(type) && !w.suitsDriver && w.oneIn(8))
      w.decorate(place.id, 'RelaxedPrecision');
    if (!initializer) w.emit(`OpStore ${place.id} ${values.any(type).id}`);
    w.body.places.push(place);
    return place;
  }

  /** Reads, writes or updates some place. */
  access(): Value | undefined {
    const { w, values } = this;
    const place = this.partOf(this.root());
    const { type } = place;
    const twins = w.body.places.filter((other) => other.type === type && other.id !== place.id && other.isWhole);
    return w.oneOf<Value | undefined>(
      () => this.load(place),
      () => this.store(place, values.any(type)),
      isPlain(type) &&
        domainOf(type) === 'int' &&
        (() => this.store(place, w.op(w.pick(['IAdd', 'BitwiseXor']), type, this.load(place), values.any(type)))),
      type.parts.length > 0 &&
        (() => w.op('CompositeExtract', type.parts.at(-1)!, this.load(place), type.parts.length - 1)),
      place.isWhole === true && twins.length > 0 && (() => this.copy(place, w.pick(twins))),
      () => {
        const before = this.load(place);
        if (w.oneIn(4)) this.store(place, w.undef(type));
        this.store(place, values.any(type));
        return before;
      },
    );
  }

  /** An array that is written once, as a whole. */
  lookUp(): Value {
    const { w, values } = this;
    const element = values.plainType(w.scalar('int'));
    const type = array(element, 2 + w.below(3));
    const table = w.local('table', type);
    w.emit(`OpStore ${table} ${values.variable(type).id}`);
    return w.op(
      'Load',
      element,
      w.result('AccessChain', w.pointer('Function', element), table, values.index(type.parts.length)),
    );
  }

  load({ id, type }: Place): Value {
    return this.w.op('Load', type, id, this.w.oneIn(24) ? 'Volatile' : '');
  }

  private store({ id }: Place, value: Value): undefined {
    this.w.emit(`OpStore ${id} ${value.id} ${this.w.oneIn(24) ? 'Volatile' : ''}`);
  }

  private copy(target: Place, source: Place): undefined {
    this.w.emit(`OpCopyMemory ${target.id} ${source.id}`);
  }

  private root(): Place {
    const { w, values } = this;
    const known = [...w.body.places, ...w.privates];
    if (known.length > 0 && !w.oneIn(4)) return w.pick(known);
    return w.oneOf(
      () => this.local(values.anyType()),
      () => this.local(values.anyType()),
      () => this.private(values.anyType()),
      // The stores of a helper invocation have no effect.
      !w.isFragment && (() => this.inBuffer()),
    );
  }

  private private(type: Type): Place {
    const { w } = this;
    const id = w.global(
      w.fresh('private'),
      () => `OpVariable ${w.pointer('Private', type)} Private ${this.values.constant(type).id}`,
    );
    const place = { id, type, storage: 'Private', isWhole: true };
    w.privates.push(place);
    return place;
  }

  private inBuffer(): Place {
    const { w, io } = this;
    let place = io.output();
    if (w.oneIn(2)) {
      w.require(io.hasAlias ? 'VariablePointers' : 'VariablePointersStorageBuffer');
      const id = w.result(
        'Select',
        w.pointer(place.storage, place.type),
        this.values.any(BOOL),
        place,
        io.output(place.type),
      );
      place = { ...place, id };
    }
    w.body.places.push(place);
    return place;
  }

  private partOf(place: Place): Place {
    const { w } = this;
    const { storage } = place;
    let { type } = place;
    const indices: string[] = [];
    while (type.parts.length > 0 && !w.oneIn(3)) {
      const member = w.below(type.parts.length);
      indices.push(type.kind === 'struct' ? w.uint(member) : this.values.index(type.parts.length).id);
      type = type.parts[member];
    }
    if (indices.length === 0 && !w.oneIn(12)) return place;
    const opcode =
      indices.length === 0 && w.oneIn(2) ? 'CopyObject' : w.pick(['AccessChain', 'AccessChain', 'InBoundsAccessChain']);
    const part = { id: w.result(opcode, w.pointer(storage, type), place, ...indices), type, storage };
    if (w.oneIn(2)) w.body.places.push(part);
    return part;
  }
}
