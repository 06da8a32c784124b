import koffi from 'koffi';
import type { Executable, Statistic } from '../../../../core/tools/gpu/measurement';
import { struct, type Handle } from './api';
import type { Device } from './device';

export interface StagedExecutable {
  /** Vulkan's bits of the stages that are in it. */
  readonly stages: number;
  readonly read: (withCode: boolean) => Executable;
}

const NAMED = 'char[256] name, char[256] description';
const pipelineInfo = struct('PipelineInfo', 'uint64 pipeline', 1000269001);
const properties = struct('ExecutableProperties', `uint32 stages, ${NAMED}, uint32 subgroupSize`, 1000269002);
const executableInfo = struct('ExecutableInfo', 'uint64 pipeline, uint32 index', 1000269003);
const statistic = struct('Statistic', `${NAMED}, uint32 format, uint64 bits`, 1000269004);
const representation = struct('Representation', `${NAMED}, uint32 isText, size_t size, void* data`, 1000269005);

enum Format {
  Boolean,
  Signed,
  Unsigned,
  Float,
}

type RawStatistic = Omit<Statistic, 'value'> & { format: Format; bits: number | bigint };
type Representation = { name: string; description: string; isText: number; size: number; data: bigint | null };

/** Drivers also show their intermediate forms. */
const MACHINE_CODE = /assembly|disasm|\bISA\b/i;

export function executablesOf(device: Device, pipeline: Handle): StagedExecutable[] {
  const list = device.calls.list<{ stages: number; name: string; subgroupSize: number }>(
    'GetPipelineExecutablePropertiesKHR',
    properties,
    [device.handle, pipelineInfo.pointer({ pipeline })],
  );
  return list.map(({ stages, name, subgroupSize }, index) => ({
    stages,
    read: (withCode) => {
      const args = [device.handle, executableInfo.pointer({ pipeline, index })];
      const statistics = device.calls
        .list<RawStatistic>('GetPipelineExecutableStatisticsKHR', statistic, args)
        .map(({ name, description, format, bits }) => ({ name, description, value: valueOf(format, BigInt(bits)) }));
      return {
        name,
        subgroupSize: subgroupSize || undefined,
        statistics,
        code: withCode ? codeOf(device, args) : undefined,
      };
    },
  }));
}

function valueOf(format: Format, bits: bigint): Statistic['value'] {
  if (format === Format.Boolean) return BigInt.asUintN(32, bits) !== 0n;
  if (format === Format.Float) {
    const float = new Float64Array(BigUint64Array.of(bits).buffer)[0];
    return Number.isFinite(float) ? float : String(float);
  }
  const integer = Number(format === Format.Signed ? BigInt.asIntN(64, bits) : bits);
  return Number.isSafeInteger(integer) ? integer : `0x${bits.toString(16).padStart(16, '0')}`;
}

function codeOf(device: Device, args: unknown[]): string | undefined {
  const all = device.calls.list<Representation>(
    'GetPipelineExecutableInternalRepresentationsKHR',
    representation,
    args,
    // The byte more ends the text.
    ({ size }) => ({ size, data: koffi.alloc('uint8', size + 1) as unknown }),
  );
  const found = all.findLast(({ name, isText }) => isText && MACHINE_CODE.test(name));
  const code = found && koffi.decode.string(found.data);
  for (const { data } of all) koffi.free(data);
  return code || undefined;
}
