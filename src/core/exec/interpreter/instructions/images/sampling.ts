import { takesImplicitLod } from '../../../../ir/image-types';
import { Op } from '../../../../spirv/generated/enums';
import { componentOf } from '../../../shader/types';
import type { Invocation } from '../../state/invocation';
import { qualifiersOf } from '../../state/manner';
import { Question } from '../../state/outside';
import { quadScopeOf } from '../../state/quads';
import type { Collective, Execute, Site } from '../../state/site';
import { build, Handle, leavesOf, type Datum, type Scalar } from '../../state/values';
import { isBound, withResidency } from './bound';
import { Lookup } from './lookup';
import { imageOperandsOf, mannerOf, SCOPE, shapeOf, texelTypeOf } from './operands';

/** The roles of the operands that have fixed positions lie below those of the image operands. */
const roleOfPosition = (position: number): number => -1 - position;

/** The operands that an instruction asks about where the seed stands in, and how many scalars of each count. */
export function askedOperandsOf(site: Site): { role: number; position: number; count: number }[] {
  const used = shapeOf(site, site.typeAt(0)).coordinates + Number(site.name.includes('Proj'));
  const fixed = site.operands().filter((position, i) => position === i);
  const optional = [...imageOperandsOf(site).positions].filter(([role]) => role !== SCOPE);
  return [...fixed.map((position) => [roleOfPosition(position), position]), ...optional].map(([role, position]) => ({
    role,
    position,
    count: position === 1 ? used : Infinity,
  }));
}

function questioner(site: Site, topic: string): (at: Invocation, about?: string) => Question {
  const operands = askedOperandsOf(site).map((operand) => ({
    ...operand,
    slot: site.slot(operand.position),
    type: site.typeAt(operand.position),
  }));
  return (at, about = topic) =>
    operands.reduce(
      (question, { role, slot, type, count }) => question.add(role, type, at.registers[slot], count),
      new Question(about, at),
    );
}

/** Sampling and gathering, and fetching, which differs only in taking whole coordinates. */
export function sample(site: Site): Execute | Collective {
  const topic = site.name.replace('Sparse', '');
  const [image, ask] = [site.slot(0), questioner(site, topic)];
  const watch = topic === 'OpImageFetch' ? fetchWatcher(site, ask) : undefined;
  const canBeBound = site.op !== Op.FragmentFetchAMD && site.op !== Op.FragmentMaskFetchAMD;
  let known: Lookup | undefined;
  const lookupFor = (at: Invocation): Lookup | undefined =>
    canBeBound && isBound(at.registers[image], at) ? (known ??= new Lookup(site)) : undefined;
  const execute = (at: Invocation, group?: readonly Invocation[]): Datum => {
    const texel = lookupFor(at)?.run(at, group) ?? ask(at).answer(texelTypeOf(site));
    return withResidency(site, watch?.(texel, at) ?? texel, at, () => ask(at, 'residency'));
  };
  if (!takesImplicitLod(site.op)) return execute;
  return {
    scope: quadScopeOf(site),
    resolve: (group) => group.map((at) => execute(at, group)),
    alone: { waits: (at) => lookupFor(at)?.needsQuad(at) ?? false, execute },
  };
}

/** A fetch is an access to shared memory where the module says that its texels may change. */
function fetchWatcher(site: Site, ask: (at: Invocation) => Question): (texel: Datum, at: Invocation) => Datum {
  const [slot, type, manner, { ofIds }] = [site.slot(0), texelTypeOf(site), mannerOf(site), qualifiersOf(site.ir)];
  return (texel, at) => {
    const [{ conduct, memory }, image] = [at.machine, at.registers[slot]];
    if (!conduct || !(image instanceof Handle) || !(manner.reach || manner.isVolatile || ofIds.has(image.variable)))
      return texel;
    const [region, leaves] = [memory.fetched(image, ask(at).hash, componentOf(type)), leavesOf(texel)];
    return build(type, (_, i) => {
      conduct.noteAccess(region, i, false, manner, false, at);
      return typeof leaves[i] === 'bigint' ? conduct.disturbed(leaves[i], at) : leaves[i];
    });
  };
}

export function combine(site: Site): Execute {
  const [imageSlot, samplerSlot] = [site.slot(0), site.slot(1)];
  return (at) => {
    const [image, sampler] = [at.registers[imageSlot], at.registers[samplerSlot]];
    if (!(image instanceof Handle)) return image;
    const question = new Question('', at).add(1, site.type, image).add(2, site.type, sampler);
    const { place, name } = sampler instanceof Handle ? sampler : image;
    // An image can be taken back out even if the sampler is undefined.
    question.missing = undefined;
    return question.toHandle(`${image.place} with ${place}`, `${image.name} with ${name}`, image, sampler as Scalar);
  };
}

export function imageOf(site: Site): Execute {
  const slot = site.slot(0);
  return ({ registers }) => (registers[slot] instanceof Handle ? registers[slot].image : undefined) ?? registers[slot];
}
