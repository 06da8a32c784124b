// Holds two runs against each other in all that other invocations could notice.
import { InputSource, type Machine } from '../../../exec';
import { isAccess, type Access, type Deed } from '../../../exec/interpreter/state/conduct';
import { MAX_INVOCATIONS, QUAD_SIZE } from '../../../exec/interpreter/state/launch';
import { sideAt } from '../verdict/verdict';
import { AccessCheck } from './accesses';
import { breach, type Breach, type Inquiry } from './inquiry';
import { cellOf, Ledger, nameOf } from './ledger';
import { lostOrderOf, type Setting } from './ordering';

/** How many inputs are tried with more invocations. */
const CROWDS = 6;

const WORKGROUP_ID = 'WorkgroupId[0]';

function accessesOf({ conduct }: Machine): Access[] {
  const accesses: Access[] = [];
  for (const deeds of conduct!.deeds) for (const deed of deeds ?? []) if (isAccess(deed)) accesses.push(deed);
  return accesses;
}

function isSameDeed(a: Deed, b: Deed): boolean {
  if (a.reach !== b.reach) return false;
  if (!isAccess(a)) return !isAccess(b) && a.execution === b.execution && a.semantics === b.semantics;
  return (
    isAccess(b) &&
    a.offset === b.offset &&
    a.memory.place === b.memory.place &&
    a.memory.kind === b.memory.kind &&
    a.isWrite === b.isWrite &&
    a.atomicity === b.atomicity &&
    a.isVolatile === b.isVolatile &&
    (a.isInLoop === b.isInLoop || !a.reach || !a.memory.place)
  );
}

function raceAt(access: Access, rival: string, a: Machine, b: Machine): Breach {
  const text = `its ${access.isWrite ? 'write' : 'read'} races with ${rival}`;
  const invocation = b.conduct!.deeds.findIndex((deeds) => deeds?.includes(access));
  const sides = [sideAt(a, 'no such race'), sideAt(b, text, access.inst)] as const;
  return breach('race', `a race on ${nameOf(access)}`, sides, a, invocation);
}

/** Workgroup memory cannot be matched by place, so there the scalars with a race are counted. */
function newRaceOf(a: Machine, b: Machine): Breach | undefined {
  if (!b.findingOf('race')) return undefined;
  const [ofA, ofB] = [a, b].map((run) => accessesOf(run).filter(({ isRace }) => isRace));
  const known = new Set(ofA.map(cellOf));
  const unplaced = (races: readonly Access[]): Access[] => races.filter(({ memory }) => !memory.place);
  const [before, after] = [ofA, ofB].map(
    (races) => new Set(unplaced(races).map(({ region, offset }) => `${region.space} ${offset}`)).size,
  );
  const race =
    ofB.find((access) => !known.has(cellOf(access)) && (access.memory.place ?? after > before)) ??
    (after > before ? unplaced(ofB).at(-1) : undefined);
  return race && raceAt(race, 'another invocation', a, b);
}

/** The accesses of one workgroup that race with those of another, which no barrier orders. */
function conflictsOf(run: Machine, neighbour: Machine): Access[] {
  const roleOf = (isWrite: boolean, isAtomic: boolean, cell: string): string => `${isWrite} ${isAtomic} ${cell}`;
  const roles = new Set(
    accessesOf(neighbour).map((other) => roleOf(other.isWrite, other.atomicity > 0, cellOf(other))),
  );
  return accessesOf(run).filter(
    (access) =>
      access.memory.place &&
      (access.isWrite ? [true, false] : [true]).some((isWrite) =>
        (access.atomicity ? [false] : [true, false]).some((isAtomic) =>
          roles.has(roleOf(isWrite, isAtomic, cellOf(access))),
        ),
      ),
  );
}

/** The same input with the whole workgroup, or with a quad's worth of invocations where the stage has none. */
export function crowdedInputOf(run: Machine): InputSource {
  const whole = run.shader.hasWorkgroup ? run.launch.size.reduce((product, side) => product * side) : QUAD_SIZE;
  const invocations = Math.min(Math.max(whole, run.launch.count), MAX_INVOCATIONS);
  return new InputSource({ ...run.inputRead(), invocations });
}

function raceInCrowdOf(first: Machine, second: Machine, inquiry: Inquiry): Breach | undefined {
  const inputs = crowdedInputOf(first);
  const [a, b] = [first, second].map((run) => inquiry.recorded(run, inputs));
  if (!inquiry.haveEnded('the whole workgroup', a, b)) return undefined;
  const { values, ...settings } = a.inputRead();
  const race = newRaceOf(a, b);
  // A shader that never asks which workgroup it is in may be meant for only one.
  if (race || !values.some(({ at }) => at === WORKGROUP_ID)) return race;
  const moved = values.map((given) =>
    given.at === WORKGROUP_ID ? { ...given, value: Math.abs(Number(given.value) - 1) } : given,
  );
  const beside = new InputSource({ ...settings, values: moved });
  const neighbours = [a, b].map((run) => inquiry.recorded(run, beside));
  if (!inquiry.haveEnded('a neighbouring workgroup', ...neighbours)) return undefined;
  const known = new Set(conflictsOf(a, neighbours[0]).map(cellOf));
  const conflict = conflictsOf(b, neighbours[1]).find((access) => !known.has(cellOf(access)));
  return conflict && raceAt(conflict, 'another workgroup', a, b);
}

/** Whether the second touches what the first does not, and so could race with invocations that did not run. */
function reachesFurther(first: Ledger, second: Ledger, { written }: Setting): boolean {
  for (const [cell, { writes, lastTouch }] of second.accounts) {
    const [own, { place }] = [first.accounts.get(cell), second.at(lastTouch).memory];
    if (place && (writes.length > 0 ? !own?.writes.length : !own && written.has(place))) return true;
  }
  return false;
}

export function sharingBreachOf(a: Machine, b: Machine, inquiry: Inquiry): Breach | undefined {
  let setting: Setting | undefined;
  let [found, needsCrowd]: [Breach | undefined, boolean] = [undefined, false];
  for (let invocation = 0; invocation < a.launch.count && !found; invocation++) {
    const [ofA, ofB] = [a, b].map(({ conduct }) => conduct!.deeds[invocation] ?? []);
    if (ofA.length === ofB.length && ofA.every((deed, i) => isSameDeed(deed, ofB[i]))) continue;
    setting ??= settingOf(a, b);
    const [first, second] = [new Ledger(ofA), new Ledger(ofB)];
    const check = new AccessCheck(first, second, invocation, setting, inquiry);
    found = check.weakened() ?? lostOrderOf(first, second, invocation, setting) ?? check.merged();
    needsCrowd ||= reachesFurther(first, second, setting);
  }
  // Invocations that do the same can have no other races.
  if (!setting) return undefined;
  found ??= newRaceOf(a, b);
  return found ?? (needsCrowd && inquiry.mayTry('crowd', CROWDS) ? raceInCrowdOf(a, b, inquiry) : undefined);
}

function settingOf(a: Machine, b: Machine): Setting {
  const accesses = accessesOf(b);
  const written = new Set(accesses.filter(({ isWrite }) => isWrite).map(({ memory }) => memory.place));
  return { a, b, kinds: new Set(accesses.map(({ memory }) => memory.kind)), written };
}
