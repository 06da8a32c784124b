import { Domain } from '../../../semantics/values/values';
import { decorationValue } from '../../../ir/decorations';
import { NO_ID, type Id } from '../../../ir/handles';
import { Decoration, Op, StorageClass } from '../../../spirv/generated/enums';
import type { Invocation } from '../state/invocation';
import { load, store } from '../state/access';
import { Question, resourceHandle } from '../state/outside';
import type { Compile, CompileTable, Execute, Site } from '../state/site';
import { isPointer, MAX_VALUE_SCALARS, type DataType } from '../../shader/types';
import { Handle, leavesOf, Undefined, type Datum } from '../state/values';
import { doNothing } from './control';
import { asOperands, effect, end, operandsOf, ownOutputsOf } from './stages';

/** After so many candidates a ray query has no more. */
const MAX_CANDIDATES = 3;

const INCOMING: ReadonlyMap<StorageClass, StorageClass> = new Map([
  [StorageClass.RayPayloadKHR, StorageClass.IncomingRayPayloadKHR],
  [StorageClass.CallableDataKHR, StorageClass.IncomingCallableDataKHR],
]);

/** All operands from `start` on, pointers apart. */
function ask(site: Site, topic: string, at: Invocation, start = 0): Question {
  const question = new Question(topic, at);
  for (const i of site.operands(start))
    if (!isPointer(site.typeAt(i))) question.add(i, site.typeAt(i), at.registers[site.slot(i)]);
  return question;
}

/** The NV instructions name their payload by its location. */
function payloadOf(site: Site, storage: StorageClass): Id {
  const { ir, program } = site;
  const last = site.count - 1;
  if (isPointer(site.typeAt(last))) return site.id(last);
  const location = program.types.numberOf(site.id(last));
  const isIt = (id: Id): boolean => decorationValue(ir, id, Decoration.Location) === location;
  const variable = program.shader.variables.find(
    (inst) => [storage, INCOMING.get(storage)].includes(ir.literal(inst, 0)) && isIt(ir.id(inst)),
  );
  return variable ? ir.id(variable) : NO_ID;
}

/** Calls other shaders: logs what they are given, and fills the payload with an answer. */
function callOut(name: string, storage: StorageClass): Compile {
  return (site) => {
    const { ir, program } = site;
    const payload = payloadOf(site, storage);
    const type = program.pointeeOf(program.types.of(ir.typeOf(payload)));
    if (type.scalars > MAX_VALUE_SCALARS) return undefined;
    const [slot, operands] = [program.shader.slots[payload], operandsOf(site)];
    return (at) => {
      const given = payload ? asOperands('payload', type, load(at.registers[slot], type, at), at) : [];
      at.logEffect(name, [...operands(at), ...given]);
      // The number of the call stands for the payload, whose unused parts are often undefined.
      if (payload) store(at.registers[slot], type, ask(site, `${name} ${at.effectCount}`, at).answer(type), at);
    };
  };
}

function reportIntersection(site: Site): Execute {
  const operands = operandsOf(site);
  return (at) => {
    at.logEffect('ReportIntersection', [...operands(at), ...ownOutputsOf(at)]);
    return ask(site, 'accepted', at).answer(site.type, 2);
  };
}

function fromAddress(site: Site): Execute {
  return (at) => {
    const words = leavesOf(at.registers[site.slot(0)]).map((leaf) => at.settle(leaf));
    const missing = words.find((word) => word instanceof Undefined);
    if (missing) return missing;
    const address = (words as bigint[]).reduceRight((high, word) => (high << 32n) | word);
    const place = `acceleration structure 0x${address.toString(16)}`;
    return resourceHandle(place, place, at);
  };
}

/** A ray query or a hit object is a digest of all that was done to it, and its place counts its candidates. */
export function compileRayState(site: Site): Execute | undefined {
  const name = site.name.replace(/^Op|(KHR|NV|EXT)$/g, '');
  if (!/^(RayQuery|HitObject)/.test(name) || site.count === 0) return undefined;
  const [slot, state] = [site.slot(0), site.pointeeAt(0)];
  const startsAnew = /Initialize|Record|Trace/.test(name);
  const onlyAsks = /^(RayQuery|HitObject)(Get|Is)/.test(name) && site.type.op !== Op.TypeVoid;
  const written = site.operands(1).filter((i) => isPointer(site.typeAt(i)));
  const operands = operandsOf(site);
  return (at) => {
    const before = startsAnew ? undefined : load(at.registers[slot], state, at);
    const question = ask(site, name, at, 1);
    if (before) question.add(0, state, before);
    if (onlyAsks) return question.answer(site.type, name.endsWith('IntersectionType') ? 2 : 4);
    for (const i of written) exchange(site, i, name, operands, question, at);
    const candidates = (before instanceof Handle ? Number(before.place) : 0) + Number(name.endsWith('Proceed'));
    store(at.registers[slot], state, question.toHandle(String(candidates), `${name}, ${candidates} candidates`), at);
    if (site.type.domain !== Domain.Boolean) return undefined;
    return candidates > MAX_CANDIDATES ? false : question.answer(site.type, 2);
  };
}

/** A payload or the attributes that a hit object's instruction reads and writes. */
function exchange(
  site: Site,
  position: number,
  name: string,
  operands: ReturnType<typeof operandsOf>,
  question: Question,
  at: Invocation,
): void {
  const [pointer, type]: [Datum, DataType] = [at.registers[site.slot(position)], site.pointeeAt(position)];
  if (type.scalars > MAX_VALUE_SCALARS) at.unsupported('a payload this large');
  if (!name.includes('GetAttributes'))
    at.logEffect(name, [...operands(at), ...asOperands('payload', type, load(pointer, type, at), at)]);
  if (!name.includes('Record')) store(pointer, type, question.answer(type), at);
}

const traceRay = callOut('TraceRay', StorageClass.RayPayloadKHR);
const executeCallable = callOut('ExecuteCallable', StorageClass.CallableDataKHR);

export const RAYS: CompileTable = [
  [Op.TraceRayKHR, traceRay],
  [Op.TraceNV, traceRay],
  [Op.TraceMotionNV, traceRay],
  [Op.TraceRayMotionNV, traceRay],
  [Op.ExecuteCallableKHR, executeCallable],
  [Op.ExecuteCallableNV, executeCallable],
  [Op.ReportIntersectionKHR, reportIntersection],
  [Op.IgnoreIntersectionKHR, effect('IgnoreIntersection', end)],
  [Op.IgnoreIntersectionNV, effect('IgnoreIntersection', end)],
  [Op.TerminateRayKHR, effect('TerminateRay', end)],
  [Op.TerminateRayNV, effect('TerminateRay', end)],
  [Op.ConvertUToAccelerationStructureKHR, fromAddress],
  ...[
    Op.ReorderThreadWithHintNV,
    Op.ReorderThreadWithHitObjectNV,
    Op.ReorderThreadWithHintEXT,
    Op.ReorderThreadWithHitObjectEXT,
  ].map((op) => [op, doNothing] as const),
];
