import { MemorySemantics, Op } from '../../../spirv/generated/enums';
import { hasVulkanModel, Reach, reachAt, semanticsAt, type Fence } from '../state/manner';
import type { Compile, CompileTable, Execute } from '../state/site';

const { Acquire, Release, MakeAvailable, MakeVisible, UniformMemory, ImageMemory, OutputMemory } = MemorySemantics;
export const ACQUIRING = Acquire | MakeVisible;
export const RELEASING = Release | MakeAvailable;

function passing(fence: Fence): Execute {
  return (at) => at.pass(fence);
}

const controlBarrier: Compile = (site) => {
  const execution = reachAt(site, 0);
  const fences: Fence[] = [{ execution, reach: reachAt(site, 1), semantics: semanticsAt(site, 2) }];
  if (!hasVulkanModel(site.ir))
    fences.push({ execution: Reach.None, reach: execution, semantics: ACQUIRING | RELEASING | OutputMemory });
  return {
    scope: execution >= Reach.Workgroup ? 'workgroup' : 'subgroup',
    resolve(group) {
      group[0].machine.epoch++;
      for (const at of group) for (const fence of fences) at.pass(fence);
      return [];
    },
  };
};

const memoryBarrier: Compile = (site) =>
  passing({ execution: Reach.None, reach: reachAt(site, 0), semantics: semanticsAt(site, 1) });

/** A critical section waits for other fragments, which no barrier does. */
function interlock(half: number): Compile {
  const semantics = half | UniformMemory | ImageMemory;
  return () => passing({ execution: Reach.CrossDevice, reach: Reach.QueueFamily, semantics });
}

export const BARRIERS: CompileTable = [
  [Op.ControlBarrier, controlBarrier],
  [Op.MemoryBarrier, memoryBarrier],
  [Op.BeginInvocationInterlockEXT, interlock(ACQUIRING)],
  [Op.EndInvocationInterlockEXT, interlock(RELEASING)],
];
