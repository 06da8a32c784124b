import { getOrAdd, memoized } from '../../../../base/maps';
import type { Id } from '../../../../ir/handles';
import { Shape } from '../../../../semantics/values/values';
import { Op } from '../../../../spirv/generated/enums';
import type { Program } from '../../../interpreter/state/program';
import type { Site } from '../../../interpreter/state/site';
import { leavesOf } from '../../../interpreter/state/values';
import { Packing, type Layout } from '../../../shader/layout';
import { partOf, type DataType } from '../../../shader/types';
import type { StorageImage } from '../../../textures/storage-image';
import type { Lanes } from '../../lanes';
import type { Stage } from '../../stage';
import { inFrame, NotCompiled, type Atom, type Code, type Kind } from '../code/code';
import { wordOfFloat } from '../runtime/float-words';
import type { Host } from '../runtime/host';
import { fromScalar, type Form, type Leaf } from '../runtime/leaves';
import type { PagedBuffer } from '../runtime/paged-buffer';
import type { Meeting } from '../runtime/scheduler';
import type { SeededImage } from '../runtime/seeded-image';
import { Residence } from './residence';

const MAX_LEAVES = 2 ** 15;

/** Its scalars, in order. None is assigned again while the value is in use. */
export type Value = readonly Atom[];

/** Gives undefined, having written nothing, for an instruction that it leaves to the interpreter. */
export type Translate = (site: Site, cx: Context) => Value | undefined;
export type TranslateTable = readonly (readonly [code: number, translate: Translate])[];

/** What a pointer leads into. */
export type Home =
  | { readonly kind: 'names'; readonly names: readonly Atom[] }
  | { readonly kind: 'frame' | 'words' }
  | { readonly kind: 'buffer'; readonly buffer: Atom }
  | { readonly kind: 'descriptors'; readonly element: (index: number) => PagedBuffer };

/** A pointer into memory that compiled code holds. */
export interface Address {
  readonly home: Home;
  readonly layout: Layout;
  readonly offset: number;
  /** What is added to the offset at run time. It is negative once an index is out of range. */
  readonly shift?: Atom;
}

/** What the translations of instructions share. */
export abstract class Context {
  readonly program: Program;
  readonly residence: Residence;
  /** By place, the storage images that compiled code reads and writes. */
  readonly images = new Map<string, StorageImage | SeededImage>();
  readonly addresses = new Map<Id, Address>();
  /** What the names of variables are known to hold at this point. */
  readonly contents = new Map<Atom, Atom>();
  readonly formOf = memoized((type: DataType): Form => {
    if (type.scalars > MAX_LEAVES) throw new NotCompiled(`it has a value of more than ${MAX_LEAVES} scalars`);
    if (type.op === Op.TypeVoid) return { type, leaves: [] };
    if (type.shape === Shape.Scalar) return { type, leaves: [{ type, kind: this.kindOf(type) }] };
    const parts = Array.from({ length: type.count! }, (_, i): readonly Leaf[] => this.formOf(partOf(type, i)).leaves);
    return { type, leaves: parts.flat() };
  });
  private readonly values = new Map<Id, Value>();

  constructor(
    readonly host: Host,
    readonly code: Code,
    readonly stage: Stage,
    readonly lanes: Lanes,
  ) {
    this.program = host.program;
    this.residence = new Residence(host.program);
  }

  /** Makes the lanes that come here wait for each other: all, or those for which a condition holds. */
  abstract meet(meeting: Meeting, condition?: string): void;

  kindOf(scalar: DataType): Kind {
    const { name } = scalar;
    if (name === 'f32') return 'f';
    return name === 'i32' || name === 'u32' || name === 'bool' || this.residence.of(scalar) === 'words' ? 'i' : 'o';
  }

  /** Whether it holds only booleans and numbers of 32 bits. */
  isPlain(type: DataType): boolean {
    return this.formOf(type).leaves.every(({ kind }) => kind !== 'o');
  }

  typeOf(id: Id): DataType {
    return this.program.types.of(this.program.ir.typeOf(id));
  }

  slotsOf(type: DataType): Layout {
    return this.program.layouts.of(type, Packing.Slots);
  }

  namesFor(type: DataType): Atom[] {
    return this.formOf(type).leaves.map(({ kind }) => this.code.name(kind));
  }

  define(id: Id, value: Value): void {
    this.values.set(id, value);
  }

  valueOf(id: Id): Value {
    const { code } = this;
    const address = this.addresses.get(id);
    if (address) {
      const { home, offset, shift } = address;
      const fixed = home.kind === 'frame' ? inFrame(offset) : offset;
      return [code.let('i', shift ? `${shift}<0?-1:${shift}+${fixed}` : `${fixed}`)];
    }
    return getOrAdd(this.values, id, () => {
      const scalars = leavesOf(this.program.constantOf(id));
      return this.formOf(this.typeOf(id)).leaves.map((leaf, i) => this.literal(fromScalar(leaf, scalars[i])));
    });
  }

  /** No literal has the payload of a NaN. */
  literal(held: unknown): Atom {
    return Number.isNaN(held) ? `floatOfWord(${wordOfFloat(held as number)})` : this.code.constant(held);
  }

  operand(site: Site, position: number): Value {
    return this.valueOf(site.id(position));
  }

  operands(site: Site): Value[] {
    return site.operands().map((position) => this.operand(site, position));
  }

  /** An integer of any width as an index: signed, and out of every range if 32 bits do not hold it. */
  indexAt(site: Site, position: number): Atom {
    const [[atom], { width }] = [this.operand(site, position), site.typeAt(position)];
    if (width === 32) return atom;
    const narrow = (bits: bigint): number => {
      const index = Number(BigInt.asIntN(width, bits));
      return index === (index | 0) ? index : -1;
    };
    const known = this.code.valueOf(atom);
    return typeof known === 'bigint'
      ? this.code.constant(narrow(known))
      : this.code.let('i', `${this.code.constant(narrow)}(${atom})`);
  }
}
