// Each invocation runs until it needs others. Those that then stand at the same point of the same iteration of the
// same call go on together, the earliest first: this is maximal reconvergence.
import type { InputSource } from '../resources/source';
import { State, type Invocation } from './state/invocation';
import { SUBGROUP_SIZE } from './state/launch';
import type { MachineState } from './state/machine-state';
import type { Collective } from './state/site';

/** With some seeds the last goes first, which shows a missing barrier that the usual order hides. */
export function runsBackwards({ seed }: InputSource): boolean {
  return seed % 4 === 3;
}

/** Positions compare as lists, in the order in which one invocation would pass them. */
export function positionOf(at: Invocation): number[] {
  const { program } = at.machine;
  const position: number[] = [];
  for (const place of [...at.frames, at]) {
    const { loops, block, next } = place;
    for (const { header, iteration } of loops) position.push(program.rankOf(header), iteration);
    // A caller goes on after the call, but until then it stands at the call.
    position.push(program.rankOf(block), place === at ? next : next - 1);
  }
  return position;
}

function compare(a: readonly number[], b: readonly number[]): number {
  const index = a.findIndex((number, i) => number !== b[i]);
  return index < 0 ? a.length - b.length : a[index] - (b.at(index) ?? -Infinity);
}

function earliest(waiting: readonly Invocation[]): Invocation[] {
  const positions = waiting.map(positionOf);
  const first = positions.reduce((least, position) => (compare(position, least) < 0 ? position : least));
  return waiting.filter((_, i) => compare(positions[i], first) === 0);
}

function collectiveOf(at: Invocation): Collective {
  return at.steps[at.next].collective!;
}

function release(group: readonly Invocation[]): void {
  for (const at of group) at.inst = at.steps[at.next].inst;
  const results = collectiveOf(group[0]).resolve(group);
  const peers = group.map(({ index }) => index);
  group.forEach((at, i) => {
    at.peers = peers;
    at.received = results[i];
    at.state = State.Ready;
  });
}

/** Lets the next invocations go on, once none can by itself. Empty when all are done. */
export function releaseNext(machine: MachineState): readonly Invocation[] {
  const { invocations, launch } = machine;
  const isAtSubgroupStep = (at: Invocation): boolean =>
    at.state === State.Waiting && collectiveOf(at).scope === 'subgroup';
  const leader = invocations.find(isAtSubgroupStep);
  if (leader) {
    const start = leader.index - ((launch.first + leader.index) % SUBGROUP_SIZE);
    const waiting = invocations.slice(leader.index, start + SUBGROUP_SIZE).filter(isAtSubgroupStep);
    const group = earliest(waiting);
    machine.exchanges++;
    machine.charge(waiting.length - group.length);
    release(group);
    return group;
  }
  const waiting = invocations.filter(({ state }) => state === State.Waiting);
  if (waiting.length === 0) return waiting;
  const group = earliest(waiting);
  machine.charge(waiting.length - group.length);
  release(group);
  if (group.length < waiting.length)
    group[0].report('divergent-barrier', () => 'some invocations wait at this barrier while others wait at another');
  return group;
}
