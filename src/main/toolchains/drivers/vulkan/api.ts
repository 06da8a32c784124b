// The part of Vulkan's C interface that compiling needs. Only a driver's process loads this.
import { join } from 'node:path';
import { promisify } from 'node:util';
import koffi from 'koffi';
import { InputError } from '../../../../core/base/errors';

export type Handle = bigint;
type Members = Readonly<Record<string, unknown>>;

export interface Struct {
  readonly name: string;
  readonly size: number;
  /** Its members with their `sType`. Those that are left out are zero. */
  readonly with: (members?: Members) => Members;
  /** Likewise, for a parameter or a `pNext`. */
  readonly pointer: (members?: Members) => unknown;
  readonly sType?: number;
}

const LOADERS: Partial<Record<NodeJS.Platform, readonly string[]>> = {
  win32: ['vulkan-1.dll'],
  // dlopen no longer looks in these folders by itself.
  darwin: [process.env.VULKAN_SDK ?? '/usr/local', '/opt/homebrew'].map((root) =>
    join(root, 'lib', 'libvulkan.1.dylib'),
  ),
};
const RESULTS: Readonly<Record<number, string>> = {
  [-1]: 'VK_ERROR_OUT_OF_HOST_MEMORY',
  [-2]: 'VK_ERROR_OUT_OF_DEVICE_MEMORY',
  [-3]: 'VK_ERROR_INITIALIZATION_FAILED',
  [-4]: 'VK_ERROR_DEVICE_LOST',
  [-7]: 'VK_ERROR_EXTENSION_NOT_PRESENT',
  [-8]: 'VK_ERROR_FEATURE_NOT_PRESENT',
  [-9]: 'VK_ERROR_INCOMPATIBLE_DRIVER',
  [-13]: 'VK_ERROR_UNKNOWN',
  [-1000012000]: 'VK_ERROR_INVALID_SHADER_NV',
};

// A driver's compiler expects a thread's usual stack, and koffi gives it one of its own.
koffi.config({ ...koffi.config(), async_stack_size: 16 << 20, resident_async_pools: 1 });

/** From `type name` pairs. With an `sType`, it begins with that and `pNext`. */
export function struct(name: string, members: string, sType?: number): Struct {
  const all = sType === undefined ? members : `uint32 sType, void* pNext, ${members}`;
  const pairs = all.split(', ').map((member) => member.split(' ').reverse() as [string, string]);
  const size = koffi.sizeof(koffi.struct(name, Object.fromEntries(pairs)));
  const complete = (own: Members = {}): Members => ({ sType, ...own });
  return { name, size, sType, with: complete, pointer: (own) => koffi.as(complete(own), `${name}*`) };
}

function loadLoader(): ReturnType<typeof koffi.load> {
  for (const name of LOADERS[process.platform] ?? ['libvulkan.so.1']) {
    try {
      return koffi.load(name);
    } catch {
      // The next may be there.
    }
  }
  throw new InputError('the Vulkan loader is not installed');
}

type NativeFunction = ReturnType<ReturnType<typeof koffi.load>['func']>;

/** Calls functions by their names without `vk`. A handle is a bigint, a 32-bit value a number, and all else a pointer. */
export class Calls {
  private readonly functions = new Map<string, NativeFunction>();

  private constructor(private readonly find: (name: string, result: string, parameters: string[]) => NativeFunction) {}

  static ofLoader(): Calls {
    const loader = loadLoader();
    return new Calls((name, result, parameters) => loader.func(name, result, parameters));
  }

  /** The loader does not export the functions of extensions. */
  of(owner: 'Instance' | 'Device', handle: Handle): Calls {
    return new Calls((name, result, parameters) => {
      const address: unknown = this.find(`vkGet${owner}ProcAddr`, 'void*', ['uint64', 'str'])(handle, name);
      if (!address) throw new InputError(`the driver lacks ${name}`);
      return koffi.decode(address, koffi.proto(result, parameters)) as NativeFunction;
    });
  }

  /** For a function without a result. */
  run(name: string, ...args: unknown[]): void {
    this.functionFor(name, 'void', args)(...args);
  }

  check(name: string, ...args: unknown[]): void {
    checkResult(name, this.functionFor(name, 'int', args)(...args) as number);
  }

  /** For a function whose last parameter takes a handle. */
  obtain(name: string, ...args: unknown[]): Handle {
    const handle = new BigUint64Array(1);
    this.check(name, ...args, handle);
    return handle[0];
  }

  /** Likewise on another thread, so that this one notices if the parent ends while the driver hangs. */
  async obtainAside(name: string, ...args: unknown[]): Promise<Handle> {
    const handle = new BigUint64Array(new ArrayBuffer(BigUint64Array.BYTES_PER_ELEMENT));
    const call = promisify(this.functionFor(name, 'int', [...args, handle]).async) as (
      ...all: unknown[]
    ) => Promise<number>;
    checkResult(name, await call(...args, handle));
    return handle[0];
  }

  /** For a function whose last two parameters take a count and an array. `prepare` may ask it to fill the array again. */
  list<Element>(name: string, element: Struct, args: unknown[], prepare?: (element: Element) => Members): Element[] {
    const count = new Uint32Array(1);
    this.check(name, ...args, count, null);
    const offsets = Array.from({ length: count[0] }, (_, index) => index * element.size);
    if (offsets.length === 0) return [];
    const array = Buffer.alloc(offsets.length * element.size);
    const fill = (): Element[] => {
      this.check(name, ...args, count, array);
      return offsets.slice(0, count[0]).map((offset) => koffi.decode(array, offset, element.name) as Element);
    };
    for (const offset of offsets) array.writeUInt32LE(element.sType ?? 0, offset);
    const elements = fill();
    if (!prepare) return elements;
    elements.forEach((each, index) => koffi.encode(array, offsets[index], element.name, element.with(prepare(each))));
    return fill();
  }

  private functionFor(name: string, result: string, args: readonly unknown[]): NativeFunction {
    const typeOf = (arg: unknown): string =>
      typeof arg === 'bigint' ? 'uint64' : typeof arg === 'number' ? 'uint32' : 'void*';
    if (!this.functions.has(name)) this.functions.set(name, this.find(`vk${name}`, result, args.map(typeOf)));
    return this.functions.get(name)!;
  }
}

function checkResult(name: string, result: number): void {
  if (result < 0) throw new InputError(`the driver answered vk${name} with ${RESULTS[result] ?? result}`);
}

/** Lends memory to a function that fills one struct. */
export function filled(type: Struct, fill: (memory: Buffer) => void): unknown {
  const memory = Buffer.alloc(type.size);
  memory.writeUInt32LE(type.sType ?? 0);
  fill(memory);
  return koffi.decode(memory, type.name);
}
