// Runs the dispatches of vulkan.ts, from stdin to stdout. It frees nothing, since the process ends with them.
import { buffer as readAll } from 'node:stream/consumers';
import { deserialize, serialize } from 'node:v8';
import koffi from 'koffi';

const VULKAN_1_3 = (1 << 22) | (3 << 12);
const STORAGE_BUFFER = { descriptor: 7, usage: 0x20 };
const COMPUTE = { stage: 0x20, bindPoint: 1, pipelineStage: 0x800 };
const HOST_STAGE = 0x4000;
const SHADER_WRITE = 0x40;
const HOST_READ = 0x2000;

/**
 * Declares a C struct from `type name` pairs, and gives what makes a pointer to one. Members that are left out are zero.
 * @param {string} name
 * @param {string} members
 * @param {number} [sType] For a struct that begins with sType and pNext.
 */
function struct(name, members, sType) {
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
const binding = struct('Binding', 'uint32 binding, uint32 type, uint32 count, uint32 stages, void* samplers');
const setLayoutInfo = struct('SetLayoutInfo', 'uint32 flags, uint32 count, void* bindings', 32);
const poolInfo = struct('PoolInfo', 'uint32 flags, uint32 maxSets, uint32 count, uint32* sizes', 33);
const setInfo = struct('SetInfo', 'uint64 pool, uint32 count, uint64* layouts', 34);
const descriptorWrite = struct(
  'DescriptorWrite',
  'uint64 set, uint32 binding, uint32 element, uint32 count, uint32 type, void* images, uint64* buffers, void* views',
  35,
);
const commandPoolInfo = struct('CommandPoolInfo', 'uint32 flags, uint32 family', 39);
const commandsInfo = struct('CommandsInfo', 'uint64 pool, uint32 level, uint32 count', 40);
const beginInfo = struct('BeginInfo', 'uint32 flags, void* inheritance', 42);
const memoryBarrier = struct('MemoryBarrier', 'uint32 source, uint32 destination', 46);

const loader = koffi.load('libvulkan.so.1');

/**
 * A handle or another 64-bit value is a bigint, a 32-bit value is a number, and all else is a pointer.
 * @param {'int' | 'void'} result
 * @param {string} name
 * @param {unknown[]} args
 */
function invoke(result, name, args) {
  const types = args.map((arg) => (typeof arg === 'bigint' ? 'uint64' : typeof arg === 'number' ? 'uint32' : 'void*'));
  const status = loader.func(`vk${name}`, result, types)(...args);
  if (status < 0) throw new Error(`vk${name} failed with ${status}`);
}

/** @type {(name: string, ...args: unknown[]) => void} */
const call = (name, ...args) => invoke('void', name, args);
/** @type {(name: string, ...args: unknown[]) => void} */
const checked = (name, ...args) => invoke('int', name, args);

/** @type {(name: string, ...args: unknown[]) => bigint} For a function whose last parameter takes a handle. */
const obtain = (name, ...args) => {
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
const device = obtain(
  'CreateDevice',
  physicalDevice,
  deviceInfo({
    pNext: narrowTypeFeatures({
      pNext: dotProductFeatures({ shaderIntegerDotProduct: 1 }),
      shaderFloat16: 1,
      shaderInt8: 1,
    }),
    queueCount: 1,
    queues: queueInfo({ count: 1, priorities: [1] }),
    features,
  }),
  null,
);
const queues = new BigUint64Array(1);
call('GetDeviceQueue', device, 0, 0, queues);

/** @type {(kind: string, info: unknown) => bigint} */
const create = (kind, info) => obtain(`Create${kind}`, device, info, null);

const bindings = binding({ type: STORAGE_BUFFER.descriptor, count: 1, stages: COMPUTE.stage });
const setLayout = create('DescriptorSetLayout', setLayoutInfo({ count: 1, bindings }));
const layout = create('PipelineLayout', layoutInfo({ count: 1, sets: [setLayout] }));
const commandPool = create('CommandPool', commandPoolInfo({}));

/** @param {BigUint64Array} contents */
function bindBuffer(contents) {
  const size = BigInt(contents.byteLength);
  const buffer = create('Buffer', bufferInfo({ size, usage: STORAGE_BUFFER.usage }));
  const requirements = new BigUint64Array(3);
  call('GetBufferMemoryRequirements', device, buffer, requirements);
  const memory = obtain('AllocateMemory', device, memoryInfo({ size: requirements[0] }), null);
  checked('BindBufferMemory', device, buffer, memory, 0n);
  const mapped = new BigUint64Array(koffi.view(obtain('MapMemory', device, memory, 0n, size, 0), contents.byteLength));
  mapped.set(contents);

  const pool = create('DescriptorPool', poolInfo({ maxSets: 1, count: 1, sizes: [STORAGE_BUFFER.descriptor, 1] }));
  const set = obtain('AllocateDescriptorSets', device, setInfo({ pool, count: 1, layouts: [setLayout] }));
  const write = descriptorWrite({ set, count: 1, type: STORAGE_BUFFER.descriptor, buffers: [buffer, 0n, size] });
  call('UpdateDescriptorSets', device, 1, write, 0, null);
  return { set, mapped };
}

/** @param {import('./vulkan').Dispatch} dispatch */
function run({ words, buffer, workgroups }) {
  const module = create('ShaderModule', shaderInfo({ size: words.byteLength, code: words }));
  const stage = { sType: 18, stage: COMPUTE.stage, module, name: 'main' };
  const pipeline = obtain('CreateComputePipelines', device, 0n, 1, pipelineInfo({ stage, layout }), null);
  const { set, mapped } = bindBuffer(buffer);

  const commands = obtain('AllocateCommandBuffers', device, commandsInfo({ pool: commandPool, count: 1 }));
  checked('BeginCommandBuffer', commands, beginInfo({}));
  call('CmdBindPipeline', commands, COMPUTE.bindPoint, pipeline);
  call('CmdBindDescriptorSets', commands, COMPUTE.bindPoint, layout, 0, 1, BigUint64Array.of(set), 0, null);
  call('CmdDispatch', commands, workgroups, 1, 1);
  const barrier = memoryBarrier({ source: SHADER_WRITE, destination: HOST_READ });
  call('CmdPipelineBarrier', commands, COMPUTE.pipelineStage, HOST_STAGE, 0, 1, barrier, 0, null, 0, null);
  checked('EndCommandBuffer', commands);
  checked('QueueSubmit', queues[0], 1, submitInfo({ count: 1, commands: [commands] }), 0n);
  checked('QueueWaitIdle', queues[0]);
  return mapped.slice();
}

process.stdout.write(serialize(deserialize(await readAll(process.stdin)).map(run)));
