// Finds what a name such as `lights[2].colour` or `0.3` stands for.
import { InputError } from '../../base/errors';
import { nearest } from '../../base/nearest';
import { Shape } from '../../semantics/values/values';
import type { Declaration } from './declarations';
import { labelOf, memberNamesOf, partAt, placeOf, typeNameOf, wholeOf, type Target } from './targets';

/** A name that a path can start with. Of several that match, those of the lowest rank count. */
interface Start {
  readonly name: string;
  readonly target: Target;
  readonly rank: number;
}

/** What source calls so comes first, then a block's type or a member without its block, then another entry point's. */
const [IN_SOURCE, SHORTENED, FOREIGN] = [0, 1, 2];

const COLOUR_COMPONENTS = ['r', 'g', 'b', 'a'];

function startsOf(declaration: Declaration): Start[] {
  const { name, blockName, address, place, layout, isForeign, kind } = declaration;
  const [target, base] = [wholeOf(declaration), isForeign ? FOREIGN : 0];
  const members = layout.type.shape === Shape.Struct && (kind !== 'uniform' || !name) ? memberNamesOf(target) : [];
  return [
    ...[name, address, place].map((start) => ({ name: start, target, rank: base + IN_SOURCE })),
    { name: blockName, target, rank: base + (name ? SHORTENED : IN_SOURCE) },
    ...members.map((member, index) => ({
      name: member,
      target: partAt(target, index, member),
      rank: base + (name ? SHORTENED : IN_SOURCE),
    })),
  ].filter((start) => start.name);
}

/** Names from HLSL have dots of their own, so a path cannot be split beforehand. */
function restAfter(start: string, path: string): string | undefined {
  return path.startsWith(start) && /^($|[.[])/.test(path.slice(start.length)) ? path.slice(start.length) : undefined;
}

/** The target, or why there is none. */
function follow(start: Target, path: string): Target | string {
  let [target, rest] = [start, path];
  while (rest) {
    const { type } = target.layout;
    const [selector, digits] = /^\[\s*(\d+)\s*\]/.exec(rest) ?? [];
    if (selector && type.shape !== Shape.Scalar && type.shape !== Shape.Struct) {
      const last = (type.count ?? 2 ** 32) - 1;
      if (Number(digits) > last) return `${labelOf(target)} ends at [${last}]`;
      [target, rest] = [partAt(target, Number(digits)), rest.slice(selector.length)];
      continue;
    }
    const members = memberNamesOf(target);
    const selects = (member: string): boolean => restAfter(`.${member}`, rest) !== undefined;
    let index = members.findIndex(selects);
    if (index < 0 && type.shape === Shape.Vector) index = COLOUR_COMPONENTS.slice(0, type.count).findIndex(selects);
    if (index < 0) {
      const guess = nearest(rest.slice(1).split(/[.[]/)[0], members);
      if (guess) return `did you mean ${partAt(target, members.indexOf(guess), guess).path}?`;
      const hint = type.shape === Shape.Scalar ? 'has no parts' : `takes an index, as in ${partAt(target, 0).path}`;
      return `${labelOf(target)} is ${typeNameOf(type)}, which ${hint}`;
    }
    [target, rest] = [partAt(target, index, members[index]), rest.slice(members[index].length + 1)];
  }
  return target;
}

/** Descriptors and push constants are common to the stages of a draw. Constants and inputs belong to one. */
function identityOf(target: Target): string {
  const { kind, place } = target.declaration;
  if (kind === 'constant' || kind === 'input') return kind;
  return `${target.buffer ?? place} ${target.offset}`;
}

/** The names of one stage, or of both stages of a draw. */
export class Names {
  private readonly starts: readonly Start[];

  constructor(readonly declarations: readonly Declaration[]) {
    this.starts = declarations.flatMap(startsOf);
  }

  /** All that a name may stand for, even if it is ambiguous. */
  findAll(name: string): Target[] {
    const found = this.attempts(name).flatMap(({ rank, result }) =>
      typeof result === 'string' ? [] : { rank, result },
    );
    const best = Math.min(...found.map(({ rank }) => rank));
    return found.filter(({ rank }) => rank === best).map(({ result }) => result);
  }

  /** All that a name stands for, which may be nothing. Variables that share a binding are one thing. */
  find(name: string): Target[] {
    const targets = this.findAll(name);
    const isRival = (a: Target, b: Target): boolean =>
      identityOf(a) !== identityOf(b) ||
      (a.declaration.ir === b.declaration.ir && a.declaration.place !== b.declaration.place);
    if (!targets.some((target) => isRival(targets[0], target))) return targets;
    const choices = new Set(targets.map((target) => this.describeChoice(target, targets)));
    throw new InputError(`${name} is ambiguous: write ${[...choices].join(' or ')}`);
  }

  /** At least one. */
  get(name: string): Target[] {
    const targets = this.find(name);
    if (targets.length > 0) return targets;
    throw new InputError(`the shader has nothing named ${name}; ${this.hintFor(name)}`);
  }

  /** The place of a buffer or an image. */
  placeOf(name: string): string {
    return placeOf(this.get(name)[0]);
  }

  /** The plainest name that stands for a target and nothing else. */
  nameOf(target: Target): string {
    const { address, blockName, place } = target.declaration;
    const isSafe = (name: string): boolean => {
      const found = this.findAll(name);
      return (
        found.length > 0 && found.every((other) => other.declaration.place === place && other.offset === target.offset)
      );
    };
    return (
      [target.path, blockName && blockName + target.selectors].find(isSafe) ??
      (/^\d+$/.test(address) ? place : address) + target.selectors
    );
  }

  private describeChoice(target: Target, rivals: readonly Target[]): string {
    const name = this.nameOf(target);
    const isOwn = rivals.every((rival) => rival === target || this.nameOf(rival) !== name);
    return isOwn ? name : target.declaration.address + target.selectors;
  }

  private attempts(name: string): { rank: number; result: Target | string }[] {
    return this.starts.flatMap(({ name: start, target, rank }) => {
      const rest = restAfter(start, name.trim());
      // `0.1` is a binding, and no part of the constant 0.
      const isBinding = rest && target.declaration.kind === 'constant' && /^\d+$/.test(start);
      return rest === undefined || isBinding ? [] : { rank, result: follow(target, rest) };
    });
  }

  private hintFor(name: string): string {
    const begun = this.attempts(name).at(0)?.result;
    if (typeof begun === 'string') return begun;
    const isAddress = /^\d/.test(name);
    const known = this.starts.map((start) => start.name);
    const alike = known.filter((start) => /^\d/.test(start) === isAddress && !/ |^_\d+$/.test(start));
    const head = isAddress ? name : name.split(/[.[]/)[0];
    const guess = nearest(head, alike);
    if (guess) return `did you mean ${guess}?`;
    const addresses = [...new Set(this.declarations.map(({ address }) => address))];
    return addresses.length > 0 ? `it has ${addresses.join(', ')}` : 'it takes no input';
  }
}
