// The CPU driver's device, for the child processes of vulkan.ts and draw.ts. It frees nothing, since they end soon.
import { buffer as readAll } from 'node:stream/consumers';
import { deserialize, serialize } from 'node:v8';
import koffi from 'koffi';

const VULKAN_1_3 = (1 << 22) | (3 << 12);
export const COMPUTE = { stage: 0x20, bindPoint: 1 };
export const ALL_STAGES = 0x7fffffff;
const PUSH_CONSTANT_BYTES = 128;
/** As a source or target of copies, and as texel, uniform, storage, index or vertex buffer. */
const ANY_BUFFER_USE = 0xff;
const ALL_COMMANDS = 0x10000;
const HOST_STAGE = 0x4000;
const ANY_ACCESS = 0x18000;

/**
 * Declares a C struct from `type name` pairs, and gives what makes a pointer to one. Members that are left out are zero.
 * @param {string} name
 * @param {string} members
 * @param {number} [sType] For a struct that begins with sType and pNext.
 */
export function struct(name, members, sType) {
  const all = sType === undefined ? members : `uint32 sType, void* pNext, ${members}`;
  koffi.struct(name, Object.fromEntries(all.split(', ').map((member) => member.split(' ').reverse())));
  return (/** @type {object} */ values) => koffi.as({ sType, ...values }, `${name}*`);
}

const applicationInfo = struct(
  'ApplicationInfo',
  'str name, uint32 version, str engine, uint32 engineVersion, uint32 apiVersion',
  0,
);
const instanceInfo = struct(
  'InstanceInfo',
  'uint32 flags, void* application, uint32 layerCount, void* layers, uint32 extensionCount, void* extensions',
  1,
);
const queueInfo = struct('QueueInfo', 'uint32 flags, uint32 family, uint32 count, float* priorities', 2);
const deviceInfo = struct(
  'DeviceInfo',
  'uint32 flags, uint32 queueCount, void* queues, uint32 layerCount, void* layers, uint32 extensionCount, void* extensions, void* features',
  3,
);
const narrowTypeFeatures = struct('Float16Int8Features', 'uint32 shaderFloat16, uint32 shaderInt8', 1000082000);
const dotProductFeatures = struct('IntegerDotProductFeatures', 'uint32 shaderIntegerDotProduct', 1000280000);
const renderingFeatures = struct('DynamicRenderingFeatures', 'uint32 dynamicRendering', 1000044003);
const mirrorOnce = koffi.as(['VK_KHR_sampler_mirror_clamp_to_edge'], 'str*');
const submitInfo = struct(
  'SubmitInfo',
  'uint32 waitCount, void* waits, void* waitStages, uint32 count, uint64* commands, uint32 signalCount, void* signals',
  4,
);
const memoryInfo = struct('MemoryInfo', 'uint64 size, uint32 typeIndex', 5);
const bufferInfo = struct(
  'BufferInfo',
  'uint32 flags, uint64 size, uint32 usage, uint32 sharing, uint32 familyCount, void* families',
  12,
);
const shaderInfo = struct('ShaderInfo', 'uint32 flags, size_t size, void* code', 16);
struct('StageInfo', 'uint32 flags, uint32 stage, uint64 module, str name, void* specialization', 18);
const pipelineInfo = struct(
  'PipelineInfo',
  'uint32 flags, StageInfo stage, uint64 layout, uint64 base, int32 baseIndex',
  29,
);
const layoutInfo = struct(
  'LayoutInfo',
  'uint32 flags, uint32 count, uint64* sets, uint32 rangeCount, void* ranges',
  30,
);
struct('Binding', 'uint32 binding, uint32 type, uint32 count, uint32 stages, void* samplers');
const setLayoutInfo = struct('SetLayoutInfo', 'uint32 flags, uint32 count, Binding* bindings', 32);
const poolInfo = struct('PoolInfo', 'uint32 flags, uint32 maxSets, uint32 count, uint32* sizes', 33);
const setInfo = struct('SetInfo', 'uint64 pool, uint32 count, uint64* layouts', 34);
const descriptorWrite = struct(
  'DescriptorWrite',
  'uint64 set, uint32 binding, uint32 element, uint32 count, uint32 type, uint64* images, uint64* buffers, uint64* views',
  35,
);
const commandPoolInfo = struct('CommandPoolInfo', 'uint32 flags, uint32 family', 39);
const commandsInfo = struct('CommandsInfo', 'uint64 pool, uint32 level, uint32 count', 40);
const beginInfo = struct('BeginInfo', 'uint32 flags, void* inheritance', 42);
const memoryBarrier = struct('MemoryBarrier', 'uint32 source, uint32 destination', 46);

const loader = koffi.load('libvulkan.so.1');
const functions = new Map();

/**
 * A handle or another 64-bit value is a bigint, a 32-bit value is a number, and all else is a pointer.
 * @param {'int' | 'void'} result
 * @param {string} name
 * @param {unknown[]} args
 */
function invoke(result, name, args) {
  const types = args.map((arg) => (typeof arg === 'bigint' ? 'uint64' : typeof arg === 'number' ? 'uint32' : 'void*'));
  const key = [name, ...types].join();
  if (!functions.has(key)) functions.set(key, loader.func(`vk${name}`, result, types));
  const status = functions.get(key)(...args);
  if (status < 0) throw new Error(`vk${name} failed with ${status}`);
}

/** @type {(name: string, ...args: unknown[]) => void} */
export const call = (name, ...args) => invoke('void', name, args);
/** @type {(name: string, ...args: unknown[]) => void} */
const checked = (name, ...args) => invoke('int', name, args);

/** @type {(name: string, ...args: unknown[]) => bigint} For a function whose last parameter takes a handle. */
export const obtain = (name, ...args) => {
  const handle = new BigUint64Array(1);
  checked(name, ...args, handle);
  return handle[0];
};

const instance = obtain(
  'CreateInstance',
  instanceInfo({ application: applicationInfo({ apiVersion: VULKAN_1_3 }) }),
  null,
);
const physicalDevice = obtain('EnumeratePhysicalDevices', instance, Uint32Array.of(1));
const features = new Uint32Array(55);
call('GetPhysicalDeviceFeatures', physicalDevice, features);
// Lavapipe has one queue family and one memory type, which is visible to the host and coherent.
export const device = obtain(
  'CreateDevice',
  physicalDevice,
  deviceInfo({
    pNext: narrowTypeFeatures({
      pNext: dotProductFeatures({ pNext: renderingFeatures({ dynamicRendering: 1 }), shaderIntegerDotProduct: 1 }),
      shaderFloat16: 1,
      shaderInt8: 1,
    }),
    queueCount: 1,
    queues: queueInfo({ count: 1, priorities: [1] }),
    extensionCount: 1,
    extensions: mirrorOnce,
    features,
  }),
  null,
);
const queues = new BigUint64Array(1);
call('GetDeviceQueue', device, 0, 0, queues);

/** @type {(kind: string, info: unknown) => bigint} */
export const create = (kind, info) => obtain(`Create${kind}`, device, info, null);

const commandPool = create('CommandPool', commandPoolInfo({}));

/** @type {(kind: 'Buffer' | 'Image', handle: bigint) => bigint} */
export function giveMemory(kind, handle) {
  const requirements = new BigUint64Array(3);
  call(`Get${kind}MemoryRequirements`, device, handle, requirements);
  const memory = obtain('AllocateMemory', device, memoryInfo({ size: requirements[0] }), null);
  checked(`Bind${kind}Memory`, device, handle, memory, 0n);
  return memory;
}

/** @param {ArrayBufferView} contents */
export function makeBuffer({ buffer, byteOffset, byteLength }) {
  const size = BigInt(byteLength);
  const handle = create('Buffer', bufferInfo({ size, usage: ANY_BUFFER_USE }));
  const bytes = new Uint8Array(
    koffi.view(obtain('MapMemory', device, giveMemory('Buffer', handle), 0n, size, 0), byteLength),
  );
  bytes.set(new Uint8Array(buffer, byteOffset, byteLength));
  return { handle, size, read: () => bytes.slice().buffer };
}

/** @typedef {{ binding: number, element: number, type: number, images?: bigint[], buffers?: bigint[], views?: bigint[] }} Descriptor */

/**
 * Makes set 0, and a pipeline layout of it and the push constants.
 * @param {Descriptor[]} descriptors
 */
export function makeSet(descriptors) {
  const bindings = [...new Map(descriptors.map(({ binding, type }) => [binding, type]))].map(([binding, type]) => {
    return {
      binding,
      type,
      count: descriptors.filter((other) => other.binding === binding).length,
      stages: ALL_STAGES,
    };
  });
  const layouts = [create('DescriptorSetLayout', setLayoutInfo({ count: bindings.length, bindings }))];
  const sizes = bindings.flatMap(({ type, count }) => [type, count]);
  const pool = create('DescriptorPool', poolInfo({ maxSets: 1, count: bindings.length, sizes }));
  const set = obtain('AllocateDescriptorSets', device, setInfo({ pool, count: 1, layouts }));
  for (const descriptor of descriptors)
    call('UpdateDescriptorSets', device, 1, descriptorWrite({ set, count: 1, ...descriptor }), 0, null);
  const ranges = Uint32Array.of(ALL_STAGES, 0, PUSH_CONSTANT_BYTES);
  const layout = create('PipelineLayout', layoutInfo({ count: 1, sets: layouts, rangeCount: 1, ranges }));
  return { sets: BigUint64Array.of(set), layout };
}

/** @type {(stage: number, words: Uint32Array) => object} */
export function stageOf(stage, words) {
  const module = create('ShaderModule', shaderInfo({ size: words.byteLength, code: words }));
  return { sType: 18, stage, module, name: 'main' };
}

/** @type {(words: Uint32Array, layout: bigint) => bigint} */
export function makeComputePipeline(words, layout) {
  const info = pipelineInfo({ stage: stageOf(COMPUTE.stage, words), layout });
  return obtain('CreateComputePipelines', device, 0n, 1, info, null);
}

/**
 * Runs the commands that `record` gives, to their end.
 * @param {(command: (name: string, ...args: unknown[]) => void) => void} record
 */
export function submit(record) {
  const commands = obtain('AllocateCommandBuffers', device, commandsInfo({ pool: commandPool, count: 1 }));
  checked('BeginCommandBuffer', commands, beginInfo({}));
  record((name, ...args) => call(`Cmd${name}`, commands, ...args));
  const barrier = memoryBarrier({ source: ANY_ACCESS, destination: ANY_ACCESS });
  call('CmdPipelineBarrier', commands, ALL_COMMANDS, ALL_COMMANDS | HOST_STAGE, 0, 1, barrier, 0, null, 0, null);
  checked('EndCommandBuffer', commands);
  checked('QueueSubmit', queues[0], 1, submitInfo({ count: 1, commands: [commands] }), 0n);
  checked('QueueWaitIdle', queues[0]);
}

/**
 * Does each job of stdin, and writes the results to stdout.
 * @param {(job: any) => unknown} run
 */
export async function serve(run) {
  process.stdout.write(serialize(deserialize(await readAll(process.stdin)).map(run)));
}
