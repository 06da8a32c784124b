// An edit can give a variable another location, binding or offset. So a value goes where its name is read.
import { describePlace, InputSource, Machine, type Input, type InputValue, type Shader } from '../../../exec';
import { anyValue, type Generate } from '../../../exec/resources/generate';
import { givenValues } from '../../../exec/resources/input';
import { fromLiteral, type Literal } from '../../../exec/resources/literals';
import type { Name } from '../../../exec/resources/source';
import type { ScalarType } from '../../../exec/shader/types';
import type { Module } from '../../../ir/module';
import { Section } from '../../../ir/sections';
import { Op } from '../../../spirv/generated/enums';

/** The seed gives another place another value. This many values of the seed are written out, to keep theirs. */
const MAX_PINNED = 4096;

/** A scalar that the earlier run read, or was given. */
interface Old extends InputValue {
  readonly isGiven: boolean;
  readonly wasRead: boolean;
}

type Place = Omit<InputValue, 'value'>;

const nameKey = (name: string | undefined, invocation: number | undefined): string => `${invocation} ${name}`;

function oldValuesOf(shader: Shader | undefined, input: Input): Old[] {
  const given = givenValues(input);
  // A name in the input is only a comment. Without it the run tells the module's.
  const values = [...given.values()].map((value) => ({ ...value, name: undefined }));
  const read = shader ? new Machine(shader, { ...input, values }, { standsIn: true }).run().inputRead().values : [];
  return [
    ...read.map((value) => ({ ...value, isGiven: given.delete(describePlace(value)), wasRead: true })),
    ...[...given.values()].map((value) => ({ ...value, isGiven: true, wasRead: false })),
  ];
}

/** Whether the module still has all that a name such as `lights[2].color.x` is made of. */
function knowerOfNames(ir: Module): (name: string) => boolean {
  const names = ir.section(Section.Names).map((inst) => ir.string(inst, ir.op(inst) === Op.MemberName ? 2 : 1));
  const words = new Set(names.flatMap(wordsOf));
  return (name) => wordsOf(name.replace(/\.[xyzw]$|\[\d+\]|\([\d, -]+\)| .*/g, '')).every((word) => words.has(word));
}

function wordsOf(name: string): string[] {
  return name.match(/[%\p{L}\d_]+/gu) ?? [];
}

/** Answers each read with the earlier value of that name, or else with the one whose name is gone from that place. */
class Recalling extends InputSource {
  /** Where each of the earlier values was read. */
  readonly found = new Map<Old, Place>();
  /** Those that came from the seed, which would now give them something else. */
  readonly reseeded: Old[] = [];
  readonly placesRead = new Set<string>();
  private readonly byName = new Map<string, Old>();
  private readonly byPlace = new Map<string, Old>();

  constructor(
    settings: Input,
    private readonly traced: number,
    olds: readonly Old[],
    isKnown: (name: string) => boolean,
  ) {
    super(settings);
    for (const old of olds) {
      const key = nameKey(old.name, old.invocation);
      if (old.name && isKnown(old.name) && !this.byName.has(key)) this.byName.set(key, old);
      else this.byPlace.set(describePlace(old), old);
    }
  }

  override scalar(at: string, type: ScalarType, name: Name, invocation?: number, generate = anyValue): bigint {
    return super.scalar(at, type, name, invocation, this.recalling({ at, type, invocation }, name, generate));
  }

  override bytes(at: string, offset: number, type: ScalarType, name: () => string, generate = anyValue): bigint {
    return super.bytes(at, offset, type, name, this.recalling({ at, offset, type }, name, generate));
  }

  override specialization(at: string, type: ScalarType, name: string, byDefault: bigint): bigint {
    return this.recall({ at, type, name }) ?? super.specialization(at, type, name, byDefault);
  }

  private recalling(place: Place, name: Name, generate: Generate): Generate {
    return (...args) => {
      const fresh = generate(...args);
      return this.recall({ ...place, name: typeof name === 'string' ? name : name() }, fresh) ?? fresh;
    };
  }

  private recall(place: Place, fresh?: bigint): bigint | undefined {
    // An edit may turn one invocation into a quad, or a quad into one.
    const owners = [place.invocation, place.invocation === undefined ? this.traced : undefined];
    const places = owners.map((invocation) => describePlace({ ...place, invocation }));
    for (const each of places) this.placesRead.add(each);
    const old = [
      ...owners.map((invocation) => this.byName.get(nameKey(place.name, invocation))),
      ...places.map((each) => this.byPlace.get(each)),
    ].find(Boolean);
    if (old?.type !== place.type) return undefined;
    const isForAll = old.isGiven && old.invocation === undefined;
    const now = { ...place, name: place.name || undefined, invocation: isForAll ? undefined : place.invocation };
    // The first to read it has taken it.
    if (describePlace(this.found.get(old) ?? now) !== describePlace(now)) return undefined;
    this.found.set(old, now);
    const bits = fromLiteral(old.value as Literal, old.type);
    if (!old.isGiven && bits !== fresh) this.reseeded.push(old);
    return bits;
  }
}

export interface CarriedValues {
  readonly values: readonly InputValue[];
  /** How many the later shader runs. */
  readonly invocations: number;
  readonly notes: readonly string[];
}

function listed(texts: readonly string[]): string {
  const distinct = [...new Set(texts)];
  return distinct.slice(0, 6).join(', ') + (distinct.length > 6 ? ` and ${distinct.length - 6} more` : '');
}

/** `input` is the one for `before`, which is undefined if that cannot run. What `isInScene` came from no seed. */
export function carryValues(
  before: Shader | undefined,
  after: Shader,
  input: Input,
  traced: number,
  isInScene: (place: Place) => boolean,
): CarriedValues {
  const olds = oldValuesOf(before, input);
  const source = new Recalling(
    { seed: input.seed, invocations: input.invocations },
    traced,
    olds,
    knowerOfNames(after.ir),
  );
  const invocations = new Machine(after, source, { standsIn: true }).run().launch.count;
  const { found, placesRead } = source;
  const reseeded = source.reseeded.filter((old) => !isInScene(found.get(old)!));

  const hasMoved = (old: Old): boolean => describePlace(found.get(old) ?? old) !== describePlace(old);
  const moved = olds.filter(hasMoved);
  const rearranged = new Set(moved.flatMap((old) => [old.at, found.get(old)!.at]));
  const [given, unread] = [true, false].map((isRead) => olds.filter((old) => old.isGiven && found.has(old) === isRead));
  const mayStay = (old: Old): boolean => !rearranged.has(old.at) && !placesRead.has(describePlace(old));
  const pinned = reseeded.slice(0, MAX_PINNED);
  const isRenamed = (old: Old): boolean => !/^%|^$/.test(old.name ?? '') && found.get(old)!.name !== old.name;

  const nameOf = (old: Old): string => old.name ?? describePlace(old);
  const note = (lead: string, of: readonly Old[], describe = nameOf): string[] =>
    of.length > 0 ? [`${lead}: ${listed(of.map(describe))}.`] : [];
  return {
    values: [
      ...[...given, ...pinned].map((old) => ({ ...found.get(old)!, value: old.value })),
      ...unread
        .filter(mayStay)
        .map(({ at, offset, invocation, name, type, value }) => ({ at, offset, invocation, name, type, value })),
    ],
    invocations,
    notes: [
      ...note(
        'Dropped, because the run reads nothing of that name and type',
        unread.filter((old) => !mayStay(old)),
        (old) => `${nameOf(old)} = ${String(old.value)}`,
      ),
      ...note(
        'Kept, but the run no longer reads them',
        unread.filter((old) => old.wasRead && mayStay(old)),
      ),
      ...note(
        'Taken to be renamed, and kept',
        given.filter(isRenamed),
        (old) => `${nameOf(old)} to ${found.get(old)!.name ?? describePlace(old)}`,
      ),
      ...note('Now set by hand to what the seed gave them before', pinned),
      ...note('Given other values by the seed', reseeded.slice(MAX_PINNED)),
    ],
  };
}
